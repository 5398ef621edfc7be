// The canvases: the photo, its shapes and the tool's own marks, each redrawn only when needed.

import { el } from "../dom.js";
import { drawPin, drawShape } from "./drawing.js";
import { boxOf, boxesMeet } from "./geometry.js";

const CLOSEST_ZOOM = 40;
const SHOW_PIXELS_FROM = 8;

export class Stage {
  scale = 1; // screen pixels per photo pixel
  offset = [0, 0]; // where the photo's corner is on the stage
  #layers = Object.fromEntries(["photo", "shapes", "tool"].map((name) => [name, el("canvas")]));
  #stale = new Set();
  #fitted = true;

  constructor(editor) {
    this.editor = editor;
    this.element = el("div.stage", { tabIndex: -1 }, Object.values(this.#layers));
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  toPhoto({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [(clientX - left - this.offset[0]) / this.scale, (clientY - top - this.offset[1]) / this.scale];
  }

  // The part of the photo that is on screen, as [left, top, right, bottom] in whole pixels.
  get view() {
    const [height, width] = this.editor.doc.size;
    const at = (screen, axis, limit) => Math.min(limit, Math.max(0, (screen - this.offset[axis]) / this.scale));
    return [
      Math.floor(at(0, 0, width)), Math.floor(at(0, 1, height)),
      Math.ceil(at(this.element.clientWidth, 0, width)), Math.ceil(at(this.element.clientHeight, 1, height)),
    ];
  }

  get #fittingScale() {
    const [height, width] = this.editor.doc.size;
    return Math.min(this.element.clientWidth / width, this.element.clientHeight / height) * 0.98 || 1;
  }

  fit() {
    if (!this.editor.doc) return;
    const [height, width] = this.editor.doc.size;
    this.scale = this.#fittingScale;
    this.centreOn([width / 2, height / 2]);
    this.#fitted = true;
  }

  centreOn([x, y]) {
    this.offset = [this.element.clientWidth / 2 - x * this.scale, this.element.clientHeight / 2 - y * this.scale];
    this.pan(0, 0);
  }

  pan(dx, dy) {
    this.offset = [this.offset[0] + dx, this.offset[1] + dy];
    this.#fitted = false;
    this.redraw("photo", "shapes", "tool");
    this.editor.emit("view");
  }

  // `anchor`, a point of the photo, stays where it is on screen.
  zoom(factor, anchor) {
    const [left, top, right, bottom] = this.view;
    const [x, y] = anchor ?? [(left + right) / 2, (top + bottom) / 2];
    const before = this.scale;
    const fitting = this.#fittingScale;
    this.scale = Math.min(Math.max(CLOSEST_ZOOM, fitting), Math.max(fitting / 2, before * factor));
    this.pan(x * (before - this.scale), y * (before - this.scale));
  }

  setLight({ brightness, contrast }) {
    const plain = brightness === 1 && contrast === 1;
    this.#layers.photo.style.filter = plain ? "" : `brightness(${brightness}) contrast(${contrast})`;
  }

  redraw(...names) {
    if (!this.#stale.size) requestAnimationFrame(() => this.#draw());
    names.forEach((name) => this.#stale.add(name));
  }

  #resize() {
    for (const canvas of Object.values(this.#layers)) {
      canvas.width = this.element.clientWidth * devicePixelRatio;
      canvas.height = this.element.clientHeight * devicePixelRatio;
    }
    if (this.#fitted) this.fit();
    this.redraw("photo", "shapes", "tool");
  }

  #draw() {
    const stale = this.#stale;
    this.#stale = new Set();
    const style = { pixel: 1 / this.scale, redraw: () => this.redraw("shapes", "tool") };
    for (const name of stale) {
      const canvas = this.#layers[name];
      const context = canvas.getContext("2d");
      context.reset();
      if (!this.editor.doc || (name !== "photo" && this.editor.peeking)) continue;
      const [scale, x, y] = [this.scale, ...this.offset].map((value) => value * devicePixelRatio);
      context.setTransform(scale, 0, 0, scale, x, y);
      if (name === "photo") this.#drawPhoto(context, scale);
      else if (name === "shapes") this.#drawShapes(context, style);
      else this.editor.tool.draw(context, style);
    }
  }

  #drawPhoto(context, scale) {
    const [height, width] = this.editor.doc.size;
    context.imageSmoothingEnabled = scale < SHOW_PIXELS_FROM;
    context.drawImage(this.editor.picture.sizedFor(scale), 0, 0, width, height);
  }

  #drawShapes(context, style) {
    const { doc, selection, maskPreview, tool } = this.editor;
    if (maskPreview) {
      Object.assign(context, { imageSmoothingEnabled: this.scale < 1, globalAlpha: 0.85 });
      context.drawImage(maskPreview, 0, 0);
      return;
    }
    const view = this.view;
    for (const [shapes, proposed] of [[doc.shapes, false], [doc.proposals, true]]) {
      for (const shape of shapes) {
        if (tool.hides(shape) || !boxesMeet(boxOf(shape), view)) continue;
        drawShape(context, shape, { ...style, proposed, selected: selection.includes(shape) });
      }
    }
    doc.comments.forEach(({ x, y }, index) => x !== null && drawPin(context, [x, y], index + 1, style.pixel));
  }
}
