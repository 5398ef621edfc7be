// What a tool can answer to. Points are in photo pixels.

export class Tool {
  width = null; // for the tools that have one
  made = []; // the shapes of the drawing in progress, or of the last one

  constructor(editor, name) {
    Object.assign(this, { editor, name });
  }

  get justMade() { return this.made.filter((shape) => this.editor.doc.shapes.includes(shape)); }
  get isDrawing() { return false; }

  begin() {}
  hover(_point) {}
  click(_point, _how) {}
  doubleClick(_point) {}
  drag(_start) { return null; } // or { move(point), end(), cancel() }; null pans the photo
  finish() {}
  cancel() { this.finish(); }
  takeBackPoint() {}
  draw(_context, _style) {}
  hides(_shape) { return false; } // true for a shape that the tool is drawing itself

  changeWidth(change) {
    if (this.width === null) return;
    this.width = change(this.width);
    this.editor.emit("tool");
  }
}

// A drawing that is saved as it grows, and is undone in one step.
export class Drawing {
  shapes = [];
  points = [];

  constructor(tool) {
    Object.assign(this, { tool, doc: tool.editor.doc, label: tool.editor.label });
  }

  become(shapes) {
    // A late answer must not bring back what the user has deleted or changed since.
    if (this.tool.drawing !== this && !this.doc.holds(this.shapes)) return;
    if (shapes.length || this.shapes.length) this.doc.replace(this.shapes, shapes, { gesture: this });
    this.tool.made = this.shapes = shapes;
  }
}

// A tool whose drawing is built from clicks. `rebuild` makes its shapes from `drawing.points`.
export class ClickTool extends Tool {
  drawing = null;

  get isDrawing() { return this.drawing !== null; }

  startDrawing() {
    if (!this.drawing) this.editor.select([]);
    return (this.drawing ??= new Drawing(this));
  }

  finish() {
    this.drawing = null;
    this.editor.emit("tool");
  }

  cancel() {
    const { drawing } = this;
    drawing?.points.splice(0);
    drawing?.doc.inTurn(() => drawing.become([]));
    this.finish();
  }

  takeBackPoint() {
    this.drawing.points.pop();
    if (this.drawing.points.length) this.rebuild();
    else this.cancel();
  }

  // Keeps a click that misses the photo by a little on its edge.
  onPhoto([x, y]) {
    const [height, width] = this.editor.doc.size;
    return [Math.min(Math.max(x, 0), width - 0.01), Math.min(Math.max(y, 0), height - 0.01)];
  }
}
