// The brush and the eraser, for the active label.

import { post } from "../../api.js";
import { drawRing, drawShape } from "../drawing.js";
import { boxOf, boxesMeet, distance, withStroke } from "../geometry.js";
import { Tool } from "./tool.js";

export class BrushTool extends Tool {
  width = 12;
  #wet = new Set(); // paths that are being drawn, or that the studio has yet to answer for

  constructor(editor, name, { erases }) {
    super(editor, name);
    this.erases = erases;
  }

  click(point, { secondary }) {
    if (!secondary) this.drag(point).end();
  }

  drag(start) {
    const path = { points: [start] };
    this.#wet.add(path);
    return {
      move: (point) => distance(point, path.points.at(-1)) >= 0.5 && path.points.push(point),
      end: () => this.#apply(path),
      cancel: () => this.#wet.delete(path),
    };
  }

  hover() { this.editor.stage.redraw("tool"); }

  draw(context, style) {
    for (const { points } of this.#wet) {
      drawShape(context, { ...this.#stroke(points), ...(this.erases && { label: "" }) }, style);
    }
    if (this.editor.cursor) drawRing(context, this.editor.cursor, this.width, style.pixel);
  }

  #stroke(points) { return withStroke(this.editor.newShape(), points, points.map(() => this.width)); }

  async #apply(path) {
    const { doc } = this.editor;
    const stroke = this.#stroke(path.points);
    await this.editor.attempt(() => doc.inTurn(async () => {
      let near, gone, shapes;
      do { // again, if an edit has changed those shapes while the studio worked
        near = doc.shapes.filter((shape) => shape.label === stroke.label && boxesMeet(boxOf(shape), boxOf(stroke)));
        ({ gone, shapes } = await post(`${doc.path}/paint`, { stroke, shapes: near, erase: this.erases }));
      } while (!doc.holds(near));
      if (gone.length || shapes.length) doc.replace(gone.map((index) => near[index]), shapes);
      this.made = shapes;
    }));
    this.#wet.delete(path);
    this.editor.stage.redraw("tool");
  }
}
