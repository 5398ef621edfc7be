// Small parts that several panels use.

import { post, t } from "../api.js";
import { el, fill } from "../dom.js";

export const notice = el("p.notice", { role: "alert", onclick: () => fill(notice) });

// A handler whose failure is shown to the user.
export const attempt = (action) => async (...given) => {
  fill(notice);
  try {
    await action(...given);
  } catch (error) {
    fill(notice, error.message);
  }
};

export const button = (text, action, properties = {}) =>
  el("button", { type: "button", onclick: attempt(action), ...properties }, text);

// Buttons of which one is pressed. Each choice is `{ text, action, id }`.
export function choices(list) {
  const buttons = list.map(({ text, action, ...properties }, place) =>
    button(text, () => {
      buttons.forEach((each, index) => each.setAttribute("aria-pressed", index === place));
      return action();
    }, { "aria-pressed": place === 0, ...properties }));
  return el("div.row.choices", {}, buttons);
}

export const table = (headings, rows) =>
  el("div.scrolls", {}, el("table", {},
    el("thead", {}, el("tr", {}, headings.map((heading) => el("th", {}, heading)))),
    el("tbody", {}, rows)));

export const cells = (values) => values.map((value) => el("td", {}, value));

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const tableButtons = (shots, classes, prefix = "") =>
  ["results.csv", "cracks.csv", "results.json"].map((name) =>
    button(t(`demo.${name}`), async () => {
      const records = shots.map((shot) => shot.record);
      download(await post(`demo/tables/${name}`, { records, classes }), prefix + name);
    }));

export function dialog(root, ...children) {
  const element = el("dialog.card", { onclose: () => element.remove() }, children);
  root.append(element);
  element.showModal();
  return element;
}
