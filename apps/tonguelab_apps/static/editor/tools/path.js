// Polygons, ignore regions and polylines: a click for each vertex.

import { drawDots, drawRing, drawShape } from "../drawing.js";
import { distance, rounded, withStroke } from "../geometry.js";
import { ClickTool } from "./tool.js";

export class PathTool extends ClickTool {
  constructor(editor, name, { closed, label = null }) {
    super(editor, name);
    Object.assign(this, { closed, label, width: closed ? null : 5 });
  }

  click(point, { secondary }) {
    const points = this.drawing?.points ?? [];
    const isOn = (vertex, reach) => vertex && distance(vertex, point) <= reach;
    const closes = this.closed && points.length > 2 && isOn(points[0], this.editor.reach);
    if (secondary || closes || isOn(points.at(-1), this.editor.reach / 2)) return this.finish();
    this.startDrawing().points.push(rounded(this.onPhoto(point)));
    this.rebuild();
  }

  rebuild() {
    const { points } = this.drawing;
    this.drawing.become(points.length > (this.closed ? 2 : 1) ? [this.#shape(points)] : []);
    this.editor.emit("tool");
  }

  changeWidth(change) {
    super.changeWidth(change);
    if (this.drawing) this.rebuild();
  }

  hover() { this.editor.stage.redraw("tool"); }

  finish() {
    super.finish();
    this.editor.stage.redraw("shapes");
  }

  hides(shape) { return this.drawing?.shapes.includes(shape); }

  draw(context, style) {
    const { cursor } = this.editor;
    if (this.drawing) {
      const { points } = this.drawing;
      drawShape(context, this.#shape(cursor ? [...points, cursor] : points), style);
      drawDots(context, points, { ...style, radius: 3 });
    }
    if (cursor && this.width) drawRing(context, cursor, this.width, style.pixel);
  }

  #shape(points) {
    const shape = this.editor.newShape({
      label: this.label ?? this.drawing.label, shape_type: "polygon", points: [...points],
    });
    return this.closed ? shape : withStroke(shape, points, points.map(() => this.width));
  }
}
