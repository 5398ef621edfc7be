// Opening photos, and having the next one ready before it is asked for.

import { get, post, t } from "../api.js";
import { el } from "../dom.js";
import { PhotoDocument } from "./document.js";
import { photosWithDrafts } from "./drafts.js";
import { ask } from "./panels/dialog.js";
import { loadPicture } from "./pictures.js";

export class Navigation {
  unsaved = new Set(); // documents that are still saving, open or not
  filter = { only: "all", search: "" };
  #ticket = 0;
  #trail = []; // the photos that "Next" has led away from

  constructor(editor) {
    this.editor = editor;
    addEventListener("beforeunload", (event) => this.unsaved.size && event.preventDefault());
    editor.on("label", () => this.#lookAhead());
  }

  async openFirst() {
    const drafted = photosWithDrafts();
    for (const id of drafted.slice(1)) this.editor.attempt(async () => (await this.#fetch(id)).recoverDraft());
    const wanted = drafted[0] ?? Number(new URLSearchParams(location.search).get("photo"));
    if (wanted) await this.editor.attempt(() => this.open({ id: wanted }));
    if (this.editor.doc) return;
    const { label } = this.editor;
    const entry = await post("next", { label }) ?? (await get("photos", { label, limit: 1 }))[0];
    if (entry) await this.open(entry);
    else this.editor.emit("empty");
  }

  async open(entry) {
    const { editor } = this;
    const ticket = ++this.#ticket;
    editor.tool.finish();
    if (entry.sha256) loadPicture(entry, editor.aids.view);
    await editor.doc?.inTurn(() => {});
    const pending = [...this.unsaved].find((doc) => doc.entry.id === entry.id);
    const doc = pending ?? await this.#fetch(entry.id);
    const picture = await loadPicture(doc.entry, editor.aids.view);
    if (ticket !== this.#ticket) return;
    editor.tool.finish();
    Object.assign(editor, { doc, picture, maskPreview: null });
    editor.stage.fit();
    history.replaceState(null, "", `?photo=${entry.id}`);
    if (!pending && doc.recoverDraft()) editor.say(t("annotate.recovered"));
    editor.emit("photo");
    doc.offering = this.#offerProposals(doc);
    doc.offering.finally(() => this.#lookAhead());
  }

  async next() {
    const { doc, label } = this.editor;
    const entry = await post("next", { label, after: doc?.entry.id });
    if (!entry) return this.editor.say(t("annotate.nothing_left", { label }), "good");
    if (doc) this.#trail.push(doc.entry);
    await this.open(entry);
  }

  async back() {
    if (this.#trail.length) await this.open(this.#trail.pop());
  }

  async neighbour({ backwards }) {
    const { doc, label } = this.editor;
    const [entry] = await get("photos", { label, ...this.filter, start: doc.entry.id, backwards, limit: 1 });
    if (entry) await this.open(entry);
  }

  async #fetch(id) {
    const opened = await post(`photos/${id}/open`).catch(async (error) => {
      if (error.status !== 422) throw error;
      const answers = [["repair", t("annotate.repair")]];
      const body = el("p", {}, error.message);
      if (!await ask(this.editor, { title: t("annotate.damaged"), body, answers })) throw error;
      await post(`photos/${id}/repair`);
      return post(`photos/${id}/open`);
    });
    return new PhotoDocument(opened, (what, doc) => {
      if (what === "saving") this.unsaved[doc.saver.state === "saved" ? "delete" : "add"](doc);
      if (what === "saving" || doc === this.editor.doc) this.editor.emit(what, doc);
    });
  }

  async #offerProposals(doc) {
    if (doc.second) return doc.offer({ shapes: doc.second.annotation.shapes });
    await this.editor.attempt(async () => doc.offer(await get(`${doc.path}/proposals`)));
  }

  async #lookAhead() {
    const { doc, label, aids } = this.editor;
    const entry = doc && await post("next", { label, after: doc.entry.id, ahead: true }).catch(() => null);
    if (!entry) return;
    loadPicture(entry, aids.view);
    await get(`photos/${entry.id}/proposals`).catch(() => {}); // the studio keeps them for the visit
    this.editor.emit("upcoming", entry);
  }
}
