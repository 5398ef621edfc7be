// What all parts of the editor share: the open photo, the tool, the label and the selection.

import { studio } from "../api.js";
import { THINNEST, WIDEST, isLine, widthsOf, withStroke } from "./geometry.js";
import { Stage } from "./stage.js";

const stepped = (width, direction) =>
  Math.min(WIDEST, Math.max(THINNEST, width + direction * Math.max(0.5, Math.round(width / 4) / 2)));

export class Editor {
  doc = null;
  picture = null;
  maskPreview = null;
  tool = null;
  tools = {};
  label = studio.settings.labels[0];
  selection = [];
  vertex = -1; // of the one selected shape
  cursor = null;
  pointerType = "mouse";
  reach = 1; // in photo pixels: how near the pointer counts as on something
  peeking = false;
  panning = false;
  #listeners = [];

  constructor(root) {
    this.root = root;
    this.stage = new Stage(this);
    this.on("photo shapes", () => this.#forgetGoneShapes());
    this.on("photo shapes selection aids", () => this.stage.redraw("shapes", "tool"));
    this.on("tool", () => this.stage.redraw("tool"));
  }

  on(events, listener) { this.#listeners.push([events.split(" "), listener]); }

  emit(event, detail) {
    for (const [events, listener] of this.#listeners) if (events.includes(event)) listener(detail);
  }

  // Runs something that may fail, and tells the user if it does.
  async attempt(work) {
    try {
      return await work();
    } catch (error) {
      if (error.status === undefined) console.error(error);
      this.say(error.message, "bad");
    }
  }

  say(message, tone = "") { this.emit("message", { message, tone }); }

  useTool(name) {
    this.tool?.finish();
    this.tool = this.tools[name];
    this.select([]);
    this.tool.begin();
    this.emit("tool");
  }

  useLabel(label) {
    this.tool.finish();
    this.label = label;
    this.emit("label");
  }

  select(shapes, vertex = -1) {
    if (!shapes.length && !this.selection.length) return;
    Object.assign(this, { selection: shapes, vertex });
    this.emit("selection");
  }

  get selectedShapes() { return this.selection.filter((shape) => this.doc.shapes.includes(shape)); }
  get selectedProposals() { return this.selection.filter((shape) => this.doc.proposals.includes(shape)); }

  // What a command acts on: the selection, or else the shape that was drawn last.
  get targets() {
    return this.selection.length ? this.selectedShapes : this.tool.justMade;
  }

  newShape(fields) { return { label: this.label, author: studio.person.name, ...fields }; }

  replaceAndSelect(old, shapes, { vertex = -1, gesture } = {}) {
    this.doc.replace(old, shapes, { gesture });
    this.select(shapes, vertex);
  }

  // Widens or narrows the selected lines, or one vertex, or else the tool.
  changeWidth(direction) {
    const lines = this.selectedShapes.filter(isLine);
    if (!lines.length) return this.tool.changeWidth((width) => stepped(width, direction));
    const { vertex } = this;
    const changed = lines.map((line) => withStroke(line, line.points, widthsOf(line).map(
      (width, index) => (vertex < 0 || vertex === index ? stepped(width, direction) : width))));
    this.replaceAndSelect(lines, changed, { vertex, gesture: "width" });
  }

  #forgetGoneShapes() {
    const present = this.doc ? [...this.selectedShapes, ...this.selectedProposals] : [];
    if (present.length < this.selection.length) this.select(present);
  }
}
