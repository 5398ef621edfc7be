// What is said of the whole photo: attributes, tags and subject.

import { studio, t } from "../../api.js";
import { el, fill } from "../../dom.js";
import { commandButton } from "./buttons.js";

// Values that the project no longer lists stay on show while the photo has them.
function choices(name, { values, multiple }, chosen, choose, suggested) {
  const toggled = (value) => (chosen.includes(value)
    ? chosen.filter((other) => other !== value)
    : [...(multiple ? chosen : []), value]);
  return el("div.choices", { role: "group", "aria-label": name },
    el("small.faint", {}, name),
    [...new Set([...values, ...chosen])].map((value) =>
      el(value === suggested ? "button.suggested" : "button", { ariaPressed: chosen.includes(value), onclick: () => choose(toggled(value)) }, value)));
}

export function fieldPanel(editor) {
  const [flags, groups] = [el("div.row"), el("div")];
  const subject = el("input", {
    maxLength: 200,
    oninput: () => editor.doc.edit({ subject: subject.value.trim() }, { gesture: "subject" }),
    onkeydown: ({ key }) => { if (key === "Enter" || key === "Escape") editor.stage.element.focus(); },
  });
  editor.on("photo shapes", () => {
    const { doc } = editor;
    const { attributes, tags } = doc.annotation;
    const suggested = new Map(doc.suggestions);
    if (subject.value.trim() !== doc.annotation.subject) subject.value = doc.annotation.subject;
    fill(flags, ["unsure", "unusable", "history"].map((name) => commandButton(editor, name)));
    fill(groups,
      suggested.size > 0 && el("p", {}, commandButton(editor, "accept_answers")),
      Object.entries(studio.settings.attributes).map(([name, attribute]) => {
        const { [name]: chosen, ...others } = attributes;
        return choices(name, attribute, Array.isArray(chosen) ? chosen : [], (values) =>
          doc.edit({ attributes: values.length ? { ...others, [name]: values } : others }), suggested.get(name));
      }),
      choices(t("annotate.tags"), { values: studio.settings.tags, multiple: true }, tags, (values) =>
        doc.edit({ tags: values })));
  });
  return el("section", {}, flags, groups, el("label.field", {}, t("annotate.subject"), subject));
}
