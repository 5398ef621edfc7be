// Finishing a photo: handing it in, approving it, returning it.

import { post, studio, t } from "../api.js";
import { el } from "../dom.js";
import { ask } from "./panels/dialog.js";

// What "Done" vouches for: the active label, and every label that has shapes.
export const labelsToFinish = ({ doc, label }) => studio.settings.labels
  .filter((name) => name === label || doc.shapes.some((shape) => shape.label === name));

// Sends a decision once every edit is safe. Returns whether it was sent.
async function decide(editor, doc, route, body = () => ({})) {
  await doc.inTurn(() => {});
  if (!await doc.saver.settled()) return editor.say(t("annotate.save_first"), "bad");
  doc.entry = await post(`${doc.path}/${route}`, body());
  editor.emit("saving", doc);
  return true;
}

export async function finishPhoto(editor) {
  const { doc, label } = editor;
  editor.tool.finish();
  await doc.offering;
  await doc.inTurn(() => {});
  // Otherwise cracks that are plain to see on screen would be saved as "no cracks".
  const labels = labelsToFinish({ doc, label });
  const undecided = doc.second || doc.annotation.unusable
    ? []
    : doc.proposals.filter((shape) => labels.includes(shape.label));
  if (undecided.length) {
    const answer = await ask(editor, {
      title: t("annotate.undecided", { count: undecided.length }),
      answers: [["accept", t("annotate.accept_and_finish")], ["reject", t("annotate.reject_and_finish")]],
    });
    if (!answer) return;
    doc.edit(answer === "accept" ? { shapes: [...doc.shapes, ...undecided] } : {}, { dismiss: undecided });
  }
  if (!doc.annotation.unusable) doc.edit({ done: [...new Set([...doc.annotation.done, ...labels])] });
  if (await decide(editor, doc, "submit") && doc === editor.doc) await editor.navigation.next();
}

export async function nextToReview(editor) {
  const entry = await post("next-to-review", { after: editor.doc?.entry.id });
  if (entry) await editor.navigation.open(entry);
  else editor.say(t("annotate.nothing_to_review"), "good");
}

export async function approve(editor) {
  const { doc } = editor;
  editor.tool.finish();
  if (await decide(editor, doc, "approve", () => ({ revision: doc.saver.revision }))) await nextToReview(editor);
}

export async function sendBack(editor, spot) {
  const { doc } = editor;
  const field = el("textarea", { rows: 3, maxLength: 2000, required: true, autofocus: true });
  const answer = await ask(editor, {
    title: t("annotate.return_title"),
    body: el("label.field", {}, t("annotate.comment"), field),
    answers: [["return", t("annotate.return_photo")]],
  });
  if (!answer || !await decide(editor, doc, "return", () => ({ comment: field.value, spot }))) return;
  doc.comments.push({ author: studio.person.name, text: field.value, x: spot[0], y: spot[1] });
  editor.useTool("select");
  editor.emit("shapes");
}

export function takeSecondOpinion({ doc }) {
  const { shapes, done, attributes } = doc.second.annotation;
  const others = doc.shapes.filter((shape) => !done.includes(shape.label));
  doc.edit({
    shapes: [...others, ...shapes.filter((shape) => !others.includes(shape))],
    done: [...new Set([...doc.annotation.done, ...done])],
    attributes: { ...doc.annotation.attributes, ...attributes },
  }, { dismiss: shapes });
}
