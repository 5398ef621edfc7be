// Someone else saved the photo first. Nothing is overwritten until the user has chosen.

import { get, post, t } from "../api.js";
import { el } from "../dom.js";
import { ask } from "./panels/dialog.js";

const identity = ({ label, shape_type, points, mask, widths }) =>
  JSON.stringify([label, shape_type, points, mask ?? null, widths ?? null]);

// Theirs, plus what I added, less what I removed.
function mergedList(base, mine, theirs, key = (item) => item) {
  const [inBase, inMine, inTheirs] = [base, mine, theirs].map((list) => new Set(list.map(key)));
  return [
    ...theirs.filter((item) => inMine.has(key(item)) || !inBase.has(key(item))),
    ...mine.filter((item) => !inBase.has(key(item)) && !inTheirs.has(key(item))),
  ];
}

function mergedFields(base, mine, theirs) {
  const changed = Object.keys({ ...base, ...mine })
    .filter((key) => JSON.stringify(mine[key]) !== JSON.stringify(base[key]));
  const fields = { ...theirs, ...Object.fromEntries(changed.map((key) => [key, mine[key]])) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

const merged = (base, mine, theirs) => ({
  ...mergedFields(base, mine, theirs),
  attributes: mergedFields(base.attributes, mine.attributes, theirs.attributes),
  shapes: mergedList(base.shapes, mine.shapes, theirs.shapes, identity),
  done: mergedList(base.done, mine.done, theirs.done),
  tags: mergedList(base.tags, mine.tags, theirs.tags),
});

export async function settleConflict(editor, doc) {
  const opened = await post(`${doc.path}/open`);
  const theirs = opened.revision.annotation;
  const sameLayer = opened.layer === doc.saver.layer;
  let choice = "mine"; // where the work has become the second opinion, it overwrites nobody's
  if (sameLayer || opened.layer === "main") {
    choice = await ask(editor, {
      title: t("annotate.conflict_title"),
      body: el("p", {}, t("annotate.conflict", { name: doc.entry.name, author: opened.revision.author })),
      answers: ["both", "theirs", "mine"].map((answer) => [answer, t(`annotate.keep_${answer}`)]),
    });
  }
  if (!choice) return;
  const base = await get(`${doc.path}/revisions/${sameLayer ? doc.saver.revision : 0}`);
  const kept = { both: merged(base, doc.annotation, theirs), theirs, mine: doc.annotation }[choice];
  if (doc === editor.doc) editor.tool.finish();
  doc.saver.rebase(opened);
  doc.edit(kept);
  doc.forgetUndo(); // every earlier state lacks their work, so an undo would overwrite it unasked
}
