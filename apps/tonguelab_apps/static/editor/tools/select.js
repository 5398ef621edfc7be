// Selecting and moving shapes, and moving, inserting and deleting their vertices.

import { drawDots, drawShape } from "../drawing.js";
import {
  between, distance, edgesOf, isFreeform, moved, nearestEdge, withVertexAt, withVertexOn, withoutVertex,
} from "../geometry.js";
import { nearestIndex, shapeAt } from "../picking.js";
import { Tool } from "./tool.js";

export class SelectTool extends Tool {
  #lifted = []; // the shapes being dragged
  #dragged = []; // and how they look now

  // The one selected shape, if its vertices can be edited.
  get #shape() {
    const [shape, other] = this.editor.selectedShapes;
    return !other && shape?.shape_type !== "mask" ? shape : undefined;
  }

  #vertexAt(point) { return nearestIndex(this.#shape?.points ?? [], point, this.editor.reach); }

  // The middle of each edge that is long enough on screen to hold a handle for inserting.
  #middles(shape) {
    if (!shape || !isFreeform(shape)) return [];
    const shortest = 28 / this.editor.stage.scale;
    return edgesOf(shape)
      .map((edge, index) => distance(...edge) > shortest && { index, share: 0.5, point: between(...edge, 0.5) })
      .filter(Boolean);
  }

  #middleAt(point) {
    return this.#middles(this.#shape).find((middle) => distance(middle.point, point) <= this.editor.reach);
  }

  click(point, { secondary, shift, alt }) {
    const { editor } = this;
    const vertex = this.#vertexAt(point);
    if (vertex >= 0 && !shift) {
      const fewer = (secondary || alt) && withoutVertex(this.#shape, vertex);
      return fewer ? editor.replaceAndSelect([this.#shape], [fewer]) : editor.select(editor.selection, vertex);
    }
    const shape = shapeAt([...editor.doc.shapes, ...editor.doc.proposals], point, editor.reach);
    const others = shift ? editor.selection.filter((selected) => selected !== shape) : [];
    editor.select(shape && !(shift && editor.selection.includes(shape)) ? [...others, shape] : others);
  }

  doubleClick(point) {
    const shape = this.#shape;
    if (!shape || !isFreeform(shape) || this.#vertexAt(point) >= 0) return;
    const edge = nearestEdge(shape, point);
    if (edge.gap > this.editor.reach + (shape.width ?? 0) / 2) return;
    this.editor.replaceAndSelect([shape], [withVertexOn(shape, edge)], { vertex: edge.index + 1 });
  }

  drag(start) {
    const { editor } = this;
    let [shape, vertex] = [this.#shape, this.#vertexAt(start)];
    const middle = vertex < 0 && this.#middleAt(start);
    if (middle) [shape, vertex] = [withVertexOn(shape, middle), middle.index + 1];
    // Only what is selected moves, so that panning never drags the tongue's outline along.
    if (vertex < 0 && !shapeAt(editor.selectedShapes, start, editor.reach)) return null;
    const lifted = (this.#lifted = editor.selectedShapes);
    const cancel = () => { this.#lifted = this.#dragged = []; };
    return {
      move: (point) => {
        this.#dragged = vertex >= 0
          ? [withVertexAt(shape, vertex, point)]
          : lifted.map((original) => moved(original, point[0] - start[0], point[1] - start[1]));
      },
      end: () => {
        if (editor.doc.holds(lifted)) editor.replaceAndSelect(lifted, this.#dragged, { vertex });
        cancel();
      },
      cancel,
    };
  }

  cancel() { this.editor.select([]); }

  hides(shape) { return this.#lifted.includes(shape); }

  draw(context, style) {
    this.#dragged.forEach((shape) => drawShape(context, shape, { ...style, selected: true }));
    const shape = this.#shape && (this.#dragged[0] ?? this.#shape);
    if (!shape) return;
    drawDots(context, this.#middles(shape).map(({ point }) => point), { ...style, radius: 2.5, fill: "#fff8" });
    drawDots(context, shape.points, style);
    const active = shape.points[this.editor.vertex];
    if (active) drawDots(context, [active], { ...style, radius: 5.5, fill: "#ff9100" });
  }
}
