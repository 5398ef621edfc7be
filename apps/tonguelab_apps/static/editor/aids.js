// Viewing aids. None of them changes what is saved.

import { post } from "../api.js";
import { loadPicture } from "./pictures.js";

export class Aids {
  view = "photo"; // or "cracks"
  showsMask = false;
  light = { brightness: 1, contrast: 1 };

  constructor(editor) {
    this.editor = editor;
    editor.on("photo shapes", () => this.showsMask && editor.attempt(() => this.#previewMask()));
  }

  async toggleCrackView() {
    const { editor } = this;
    const [doc, view] = [editor.doc, (this.view = this.view === "photo" ? "cracks" : "photo")];
    editor.emit("aids");
    const picture = await loadPicture(doc.entry, view);
    if (doc !== editor.doc || view !== this.view) return;
    editor.picture = picture;
    editor.stage.redraw("photo");
  }

  async toggleMask() {
    this.showsMask = !this.showsMask;
    this.editor.maskPreview = null;
    this.editor.emit("aids");
    if (this.showsMask) await this.#previewMask();
  }

  setLight(changes) {
    const values = Object.entries({ ...this.light, ...changes });
    this.light = Object.fromEntries(values.map(([name, value]) => [name, Math.min(3, Math.max(0.4, value))]));
    this.editor.stage.setLight(this.light);
    this.editor.emit("aids");
  }

  peek(peeking) {
    this.editor.peeking = peeking;
    this.editor.emit("aids");
  }

  // Drawn by the exporter's own code, so that it is the exported mask to the pixel.
  async #previewMask() {
    const { editor } = this;
    const { shapes, path } = editor.doc;
    const preview = await createImageBitmap(await post(`${path}/mask`, { shapes }));
    if (!this.showsMask || shapes !== editor.doc.shapes) return;
    editor.maskPreview = preview;
    editor.emit("aids");
  }
}
