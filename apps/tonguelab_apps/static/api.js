// Talking to the studio, and its catalogue of interface text.

export const studio = await (await fetch("/api/studio")).json();

export function t(key, values = {}) {
  return studio.text[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const isAtLeast = (role) => {
  const roles = ["annotator", "reviewer", "admin"];
  return roles.indexOf(studio.person.role) >= roles.indexOf(role);
};

// Every address names the project that the page was opened on.
export const address = (path, query = {}) =>
  `/api/${path}?${new URLSearchParams({ project: studio.project, ...query })}`;

// Rejects with an Error that a user can read; its `status` is 0 when the studio did not answer.
export async function call(method, path, { query, body } = {}) {
  const options = { method, body };
  if (body && !(body instanceof Blob)) {
    options.body = JSON.stringify(body);
    options.headers = { "Content-Type": "application/json" };
  }
  let response;
  try {
    response = await fetch(address(path, query), options);
    if (response.ok) {
      const isJson = response.headers.get("Content-Type")?.includes("json");
      return await (isJson ? response.json() : response.blob());
    }
  } catch {
    throw Object.assign(new Error(t("common.unreachable")), { status: 0 });
  }
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? t("common.unexpected")), { status: response.status });
}

export const get = (path, query) => call("GET", path, { query });
export const post = (path, body = {}) => call("POST", path, { body });
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
