// Commands that change the selected shapes.

import { post, t } from "../api.js";
import { isLine, joined, moved, nearestEdge, splitAt, withVertexOn, withoutVertex } from "./geometry.js";
import { shapeAt } from "./picking.js";

export function remove(editor) {
  const { doc, selectedShapes: [shape], vertex } = editor;
  const fewer = shape && vertex >= 0 && withoutVertex(shape, vertex);
  if (fewer) return editor.replaceAndSelect([shape], [fewer]);
  editor.tool.finish();
  // Pointing is enough for a line, so that a wrong one goes without a change of tool.
  const lines = [...doc.shapes, ...doc.proposals].filter(isLine);
  const pointedAt = !editor.selection.length && editor.cursor && shapeAt(lines, editor.cursor, editor.reach);
  if (pointedAt) editor.select([pointedAt]);
  const [gone, dismiss] = [editor.targets, editor.selectedProposals];
  if (gone.length || dismiss.length) doc.replace(gone, [], { dismiss });
}

export function nudge(editor, dx, dy) {
  const shapes = editor.selectedShapes;
  editor.replaceAndSelect(shapes, shapes.map((shape) => moved(shape, dx, dy)), { gesture: "nudge" });
}

export function relabel(editor, label) {
  editor.tool.finish();
  const shapes = editor.targets;
  if (shapes.length) editor.replaceAndSelect(shapes, shapes.map((shape) => ({ ...shape, label })));
}

export function selectNeighbour(editor, step) {
  const shapes = [...editor.doc.proposals, ...editor.doc.shapes];
  const now = shapes.indexOf(editor.selection[0]);
  if (shapes.length) editor.select([shapes.at((now < 0 && step < 0 ? -1 : now + step) % shapes.length)]);
}

// Splits at the selected vertex, or else under the cursor.
export function split(editor) {
  const { cursor, doc } = editor;
  editor.tool.finish();
  let { selectedShapes: [line], vertex } = editor;
  if (vertex < 0) line = cursor && shapeAt(doc.shapes.filter(isLine), cursor, editor.reach);
  if (!line || !isLine(line)) return editor.say(t("annotate.split_how"));
  let cut = line;
  if (vertex < 0) {
    const edge = nearestEdge(line, cursor);
    const onVertex = edge.share === 0 || edge.share === 1;
    [cut, vertex] = onVertex ? [line, edge.index + edge.share] : [withVertexOn(line, edge), edge.index + 1];
  }
  if (vertex === 0 || vertex === cut.points.length - 1) return editor.say(t("annotate.split_how"));
  editor.replaceAndSelect([line], splitAt(cut, vertex));
}

export function join(editor) {
  const lines = editor.selectedShapes.filter(isLine);
  if (lines.length < 2 || lines.some(({ label }) => label !== lines[0].label)) {
    return editor.say(t("annotate.join_how"));
  }
  editor.replaceAndSelect(lines, [lines.reduce(joined)]);
}

// Has the studio remake those of the targets that `suits`.
function remake(editor, route, suits, hint) {
  const { doc } = editor;
  editor.tool.finish();
  return doc.inTurn(async () => {
    const old = editor.targets.filter(suits);
    if (!old.length) return editor.say(t(hint));
    const shapes = await post(`${doc.path}/${route}`, { shapes: old });
    if (!doc.holds(old)) return; // deleted or changed meanwhile, and the later edit stands
    doc.replace(old, shapes);
    if (doc === editor.doc) editor.select(shapes);
  });
}

export const snap = (editor) => remake(editor, "snap", isLine, "annotate.snap_how");
export const makeEditable = (editor) =>
  remake(editor, "editable", (shape) => shape.shape_type === "mask", "annotate.editable_how");

// Accepts or rejects the selected proposals, or all where none is selected.
export function decide(editor, { accept }) {
  const { doc } = editor;
  const single = editor.selectedProposals.length > 0;
  const chosen = single ? editor.selectedProposals : doc.proposals;
  if (!chosen.length) return;
  editor.tool.finish();
  const place = doc.proposals.indexOf(chosen[0]);
  doc.edit(accept ? { shapes: [...doc.shapes, ...chosen] } : {}, { dismiss: chosen });
  const following = single && (doc.proposals[place] ?? doc.proposals[0]);
  editor.select(following ? [following] : []);
}
