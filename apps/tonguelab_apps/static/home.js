// The first page: add photos, see how far the labelling is, export.

import { address, call, get, pause, post, t } from "./api.js";
import { byId, el, fill } from "./dom.js";

const UPLOADS_AT_ONCE = 4;

async function showProgress() {
  const { photos, done } = await get("progress");
  for (const id of ["overview", "export"]) byId(id)?.toggleAttribute("hidden", !photos);
  byId("photo-count").textContent = t("home.photo_count", { count: photos });
  fill(byId("label-progress"), Object.entries(done).map(([label, count]) =>
    el("tr", {},
      el("td", {}, label),
      el("td", {}, el("progress", { max: photos, value: count, "aria-label": label })),
      el("td", {}, t("home.done_count", { count, photos })))));
}

function showBusy(output, message, value, max) {
  fill(output, el("p", {}, message), el("progress", max ? { value, max } : {}));
}

async function resultOf(task, output, message) {
  while (!task.finished) {
    showBusy(output, message, task.done, task.total);
    await pause(200);
    task = await get(`tasks/${task.id}`);
  }
  if (task.error) throw new Error(task.error);
  return task.result;
}

const problemList = (problems) => problems.length > 0 && [
  el("p.warn", {}, t("home.problems", { count: problems.length })),
  el("ul.problems", {}, problems.map(([file, cause]) => el("li", {}, el("b", {}, file), `: ${cause}`))),
];

const noteList = (notes) => Object.entries(notes).map(([remark, files]) => el("details.faint", {},
  el("summary", {}, t("home.note", { count: files.length, remark })),
  el("p.problems", {}, files.join(", "))));

// `files` holds [path within what was chosen, File].
async function importFiles(files) {
  const output = byId("import-result");
  const batch = [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const waiting = [...files];
  const refused = [];
  let sent = 0;
  async function uploadWaiting() {
    while (waiting.length) {
      const [path, body] = waiting.pop();
      await call("PUT", `uploads/${batch}`, { query: { path }, body })
        .catch((error) => refused.push([path, error.message]));
      showBusy(output, t("home.copying"), ++sent, files.length);
    }
  }
  try {
    showBusy(output, t("home.copying"));
    await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, uploadWaiting));
    const task = await post(`imports/${batch}`, { label: byId("mask-label").value });
    const report = await resultOf(task, output, t("home.importing"));
    fill(output,
      el("p.good", {}, t("home.imported", report)),
      report.replaced > 0 && el("p", {}, t("home.replaced", report)),
      noteList(report.notes),
      problemList([...refused, ...report.problems]));
    await showProgress();
  } catch (error) {
    fill(output, el("p.bad", {}, error.message), problemList(refused));
  }
}

async function filesUnder(entry) {
  if (entry.isFile) {
    return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) { // a reader hands out at most a hundred entries at a time
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return files;
    for (const child of entries) files.push(...await filesUnder(child));
  }
}

function acceptFiles() {
  const zone = byId("drop");
  addEventListener("dragover", (event) => { event.preventDefault(); zone.classList.add("over"); });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesUnder(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    if (found.length) importFiles((await Promise.all(found)).flat());
  });
  for (const kind of ["files", "folder"]) {
    const input = byId(`${kind}-input`);
    byId(`choose-${kind}`).onclick = () => input.click();
    input.onchange = () => {
      importFiles([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }
}

async function exportAs(format) {
  const output = byId("export-result");
  try {
    const task = await post("exports", { format });
    const report = await resultOf(task, output, t("home.exporting"));
    el("a", { href: address(`exports/${task.id}`), download: `tonguelab-${format}.zip` }).click();
    fill(output,
      el("p.good", {}, t("home.exported", report)), noteList(report.notes), problemList(report.problems));
  } catch (error) {
    fill(output, el("p.bad", {}, error.message));
  }
}

if (byId("drop")) acceptFiles();
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => exportAs(button.dataset.format);
}
byId("open-sample")?.addEventListener("click", ({ target }) => {
  target.textContent = t("home.rendering_sample");
});
showProgress();
