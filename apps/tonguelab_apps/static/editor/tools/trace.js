// The tracer: the path follows the crack from the clicks so far to the cursor.

import { post } from "../../api.js";
import { drawDots, drawShape } from "../drawing.js";
import { boxOf, boxesMeet, distance, isLine, widthsOf, withStroke } from "../geometry.js";
import { ClickTool } from "./tool.js";

// A click beside the path steers it; any other extends it.
function inOrder(clicks) {
  return clicks.reduce((path, click) => {
    let [place, cheapest] = [path.length, path.length ? distance(path.at(-1), click) / 2 : 0];
    for (let index = 1; index < path.length; index++) {
      const [a, b] = [path[index - 1], path[index]];
      const detour = distance(a, click) + distance(click, b) - distance(a, b);
      if (detour < cheapest && detour < distance(a, b) / 2) [place, cheapest] = [index, detour];
    }
    return path.toSpliced(place, 0, click);
  }, []);
}

export class TraceTool extends ClickTool {
  preview = null;
  #previewing = false;
  #asked = null;

  click(point, { secondary }) {
    if (secondary && !this.drawing) return;
    const { points } = this.startDrawing();
    const again = points.length && distance(points.at(-1), point) <= this.editor.reach / 2;
    if (!again) {
      points.push(this.onPhoto(point));
      this.rebuild();
    }
    if (again || secondary) this.finish();
  }

  // With a pen or a finger: one stroke from end to end.
  drag(start) {
    if (this.editor.pointerType === "mouse") return null;
    if (!this.drawing) this.click(start, {});
    let end = start;
    return {
      move: (point) => this.hover((end = point)),
      end: () => this.click(end, { secondary: true }),
      cancel: () => this.finish(),
    };
  }

  // One request at a time, always for the newest position of the cursor.
  async hover() {
    if (this.#previewing) return;
    this.#previewing = true;
    while (this.drawing && this.editor.cursor && `${this.#asked}` !== `${this.editor.cursor}`) {
      const { drawing } = this;
      const asked = (this.#asked = this.editor.cursor);
      const shape = await this.#trace(drawing, [...drawing.points, this.onPhoto(asked)]).catch(() => null);
      this.preview = drawing === this.drawing ? shape : null;
      this.editor.stage.redraw("tool");
      this.editor.emit("traced");
    }
    this.#previewing = false;
  }

  rebuild() {
    const { drawing, editor } = this;
    const clicks = [...drawing.points];
    editor.attempt(() => drawing.doc.inTurn(async () => {
      drawing.become(clicks.length > 1 ? [await this.#trace(drawing, clicks)] : []);
      this.preview = null;
      editor.stage.redraw("tool");
    }));
    editor.emit("tool");
  }

  finish() {
    this.preview = null;
    super.finish();
  }

  cancel() { this.finish(); } // what a click has fixed stays

  changeWidth(change) {
    const [line] = this.justMade;
    if (!line) return;
    this.finish();
    this.editor.replaceAndSelect([line], [withStroke(line, line.points, widthsOf(line).map(change))]);
  }

  draw(context, style) {
    if (!this.drawing) return;
    if (this.preview && this.editor.cursor) drawShape(context, this.preview, { ...style, proposed: true });
    drawDots(context, this.drawing.points, { ...style, radius: 3 });
  }

  async #trace(drawing, clicks) {
    const ordered = inOrder(clicks);
    const nearAnEnd = (shape) => [ordered[0], ordered.at(-1)]
      .some((end) => boxesMeet(boxOf(shape), [...end, ...end], 4 * this.editor.reach));
    const parents = drawing.doc.shapes.filter((shape) =>
      isLine(shape) && shape.label === drawing.label && !drawing.shapes.includes(shape) && nearAnEnd(shape));
    return post(`${drawing.doc.path}/trace`, { label: drawing.label, clicks: ordered, parents });
  }
}
