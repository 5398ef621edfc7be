// The proposals on offer, the selection's commands and the list of shapes.

import { studio, t } from "../../api.js";
import { el, fill, option } from "../../dom.js";
import { IGNORE, isLine } from "../geometry.js";
import { takeSecondOpinion } from "../reviewing.js";
import { relabel } from "../shaping.js";
import { commandButton } from "./buttons.js";
import { swatch } from "./labels.js";

const labelName = (label) => (label === IGNORE ? t("annotate.button_ignore") : label);

function proposalBox(editor) {
  const { doc, selectedProposals } = editor;
  if (!doc.proposals.length) return doc.unaided && el("p.faint", {}, t("annotate.unaided"));
  const count = doc.proposals.length;
  const which = selectedProposals.length ? "selected" : "all";
  return el("div.proposals", {},
    el("p", {}, doc.second
      ? t("annotate.second_opinion", { count, author: doc.second.author })
      : t("annotate.proposals", { count })),
    el("div.row", {},
      commandButton(editor, "accept", t(`annotate.accept_${which}`)),
      commandButton(editor, "reject", t(`annotate.reject_${which}`))));
}

function secondOpinionBox(editor) {
  const { second } = editor.doc;
  if (!second) return null;
  const answers = Object.entries(second.annotation.attributes).map(([name, values]) => `${name}: ${values.join(", ")}`);
  return el("div.proposals", {},
    el("p", {}, t("annotate.second_summary", {
      author: second.author, count: second.annotation.shapes.length, answers: answers.join("; "),
    })),
    el("button", { onclick: () => takeSecondOpinion(editor) }, t("annotate.take_second", second)));
}

function selectionBox(editor) {
  const shapes = editor.selectedShapes;
  if (!shapes.length) return null;
  const lines = shapes.filter(isLine);
  const names = [
    ...(lines.length ? ["narrower", "wider", "snap", lines.length > 1 ? "join" : "split"] : []),
    ...(shapes.some((shape) => shape.shape_type === "mask") ? ["editable"] : []),
    "remove",
  ];
  return el("div.row", {},
    el("select", { "aria-label": t("annotate.gesture_relabel"), onchange: ({ target }) => relabel(editor, target.value) },
      [...studio.settings.labels, IGNORE].map((label) => option(label, labelName(label), label === shapes[0].label))),
    names.map((name) => commandButton(editor, name)));
}

function shapeRow(editor, shape) {
  const kind = shape.width ? t("annotate.width", { width: Math.round(shape.width * 2) / 2 }) : t(`annotate.kind_${shape.shape_type}`);
  return el("button.shape", {
    title: shape.author ?? "",
    onclick: ({ shiftKey }) => {
      const others = shiftKey ? editor.selection : [];
      editor.useTool("select");
      editor.select([...new Set([...others, shape])]);
      editor.stage.element.focus();
    },
  }, swatch(shape.label), el("span.grow", {}, labelName(shape.label)), el("small.faint", {}, kind));
}

export function shapePanel(editor) {
  const [boxes, list] = [el("div.boxes"), el("div.shapes")];
  const rows = new WeakMap();
  editor.on("photo shapes selection", () => {
    if (!editor.doc) return;
    fill(boxes, proposalBox(editor), secondOpinionBox(editor), selectionBox(editor));
    fill(list, editor.doc.shapes.map((shape) => {
      if (!rows.has(shape)) rows.set(shape, shapeRow(editor, shape));
      return Object.assign(rows.get(shape), { ariaPressed: editor.selection.includes(shape) });
    }));
  });
  return el("section", {}, boxes, list);
}
