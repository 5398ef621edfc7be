// Earlier states of the open photo. Restoring one is an edit like any other.

import { get, t } from "../../api.js";
import { el } from "../../dom.js";
import { ask } from "./dialog.js";

export async function showHistory(editor) {
  const { doc } = editor;
  editor.tool.finish();
  await doc.saver.settled();
  const revisions = await get(`${doc.path}/revisions`);
  const rows = revisions.map(([number, author, time], index) => el("tr", {},
    el("td", {}, number),
    el("td", {}, author),
    el("td", {}, new Date(time * 1000).toLocaleString()),
    el("td", {}, index ? el("button", { value: number }, t("annotate.restore")) : t("annotate.current"))));
  const body = rows.length ? el("table", {}, rows) : el("p", {}, t("annotate.no_history"));
  const number = await ask(editor, { title: t("annotate.history_of", { name: doc.entry.name }), body });
  if (!number) return;
  doc.edit(await get(`${doc.path}/revisions/${number}`));
  editor.say(t("annotate.restored", { number }));
}
