// The active label, what is done, and the button that finishes a photo.

import { post, studio, t } from "../../api.js";
import { el, fill } from "../../dom.js";
import { colourOf } from "../drawing.js";
import { labelsToFinish } from "../reviewing.js";
import { commandButton } from "./buttons.js";
import { doneWithNone, labelStatus } from "./status.js";

export const swatch = (label) => el("span.swatch", { style: `background: ${colourOf(label)}` });

const countOf = (doc, label) => doc.shapes.filter((shape) => shape.label === label).length;

function labelRow(editor, label, index) {
  const { doc } = editor;
  const isDone = doc.annotation.done.includes(label);
  const [tone, status] = labelStatus({ label, isDone, count: countOf(doc, label) });
  const others = doc.annotation.done.filter((name) => name !== label);
  return el("div.label", { "data-label": label },
    el("button.grow", { ariaPressed: label === editor.label, onclick: () => editor.useLabel(label) },
      swatch(label), el("span.grow", {}, label), el(`small.${tone}`, {}, status), index < 9 && el("kbd", {}, index + 1)),
    el("input", {
      type: "checkbox", checked: isDone, title: t("annotate.label_done", { label }),
      "aria-label": t("annotate.label_done", { label }),
      onchange: () => doc.edit({ done: isDone ? others : [...others, label] }),
    }));
}

// Says exactly what will be vouched for.
function doneText(editor) {
  const { doc, label } = editor;
  if (doc.annotation.unusable) return t("annotate.done_unusable");
  const drawn = labelsToFinish(editor).filter((name) => countOf(doc, name));
  const summary = drawn.map((name) => `${countOf(doc, name)} ${name}`).join(", ");
  if (drawn.includes(label)) return t("annotate.done_with", { summary });
  return doneWithNone(label) + (summary && ` (${summary})`);
}

export function labelPanel(editor) {
  const [title, rows] = [el("h3.name"), el("div")];
  const done = commandButton(editor, "done", "");
  done.classList.add("primary", "grow");
  const next = commandButton(editor, "next");
  const name = el("input", { placeholder: t("annotate.new_label"), "aria-label": t("annotate.new_label"), maxLength: 100 });
  const add = (event) => {
    event.preventDefault();
    const label = name.value.trim();
    if (label) editor.attempt(async () => {
      studio.settings = await post("labels", { label });
      name.value = "";
      editor.stage.element.focus();
      if (studio.settings.labels.includes(label)) editor.useLabel(label);
    });
  };
  editor.on("photo shapes label", () => {
    if (!editor.doc) return;
    title.textContent = editor.doc.entry.name;
    fill(rows, studio.settings.labels.map((label, index) => labelRow(editor, label, index)));
    done.textContent = doneText(editor);
    [done, next].forEach((button) => button.refresh());
  });
  return el("section", {}, title, el("div.row.finish", {}, done, next), rows, el("form", { onsubmit: add }, name));
}
