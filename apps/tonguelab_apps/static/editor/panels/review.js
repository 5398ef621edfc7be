// The photo's place in review, its comments and a reviewer's buttons.

import { isAtLeast, studio, t } from "../../api.js";
import { el, fill } from "../../dom.js";
import { commandButton } from "./buttons.js";

export function reviewPanel(editor) {
  const section = el("section.review", { hidden: true });
  editor.on("photo shapes saving tool", () => {
    if (!editor.doc) return;
    const { entry, comments } = editor.doc;
    section.hidden = !studio.team && !comments.length && editor.tool.name !== "pin";
    fill(section,
      el("p", {}, t(`annotate.review_${entry.blind ? "blind" : entry.review}`)),
      el("ol", {}, comments.map(({ author, text, x, y }) =>
        el("li", { onclick: () => x !== null && editor.stage.centreOn([x, y]) }, el("b", {}, author), `: ${text}`))),
      isAtLeast("reviewer") && !entry.blind && el("div.row", {},
        ["approve", "pin", "next_to_review"].map((name) => commandButton(editor, name))));
  });
  return section;
}
