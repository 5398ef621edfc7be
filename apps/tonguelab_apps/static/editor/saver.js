// Sends each edit of one photo to the studio, in order, until it is confirmed.

import { call, pause } from "../api.js";
import { dropDraft, keepDraft } from "./drafts.js";

const RETRY_MILLISECONDS = 1500;

export class Saver {
  state = "saved"; // or "saving", "failed", "conflict"
  error = "";
  #sending = null;
  #running = false;

  constructor(doc, { revision, layer }) {
    Object.assign(this, { doc, revision, layer, stored: doc.annotation });
  }

  // Takes up where a closed tab left off.
  resume({ revision, layer, sending }) {
    Object.assign(this, { revision, layer });
    this.#sending = sending;
  }

  // Goes on from someone else's revision, once the user has chosen what to keep.
  rebase({ revision, layer }) {
    Object.assign(this, { revision: revision.number, layer, stored: revision.annotation, state: "saving" });
    this.#sending = null;
  }

  // Resolves to whether everything is saved, as soon as that is known.
  async settled() {
    while (this.state === "saving") await pause(5);
    return this.state === "saved";
  }

  save() {
    this.#keepDraft();
    if (this.state !== "conflict" && !this.#running) this.#sendAll();
  }

  #keepDraft() {
    const { annotation, entry } = this.doc;
    const sending = this.#sending === annotation ? null : this.#sending;
    keepDraft(entry, { revision: this.revision, layer: this.layer, sending, annotation });
  }

  async #sendAll() {
    this.#running = true;
    this.#report("saving");
    while (this.#sending || this.doc.annotation !== this.stored) {
      // A request whose reply was lost may have arrived. Sent again unchanged, it is no conflict.
      this.#sending ??= this.doc.annotation;
      try {
        const body = { base: this.revision, layer: this.layer, annotation: this.#sending };
        const { revision, entry } = await call("PUT", `photos/${this.doc.entry.id}`, { body });
        Object.assign(this, { revision, stored: this.#sending });
        this.#sending = null;
        this.doc.entry = entry;
        if (this.doc.annotation !== this.stored) this.#keepDraft();
      } catch (error) {
        if (error.status === 409) return this.#report("conflict", error.message);
        if (error.status === 413 || error.status === 422) this.#sending = null; // an undo may mend it
        this.#report("failed", error.message);
        await pause(RETRY_MILLISECONDS);
      }
    }
    dropDraft(this.doc.entry);
    this.#report("saved");
  }

  #report(state, error = "") {
    Object.assign(this, { state, error });
    if (state === "saved" || state === "conflict") this.#running = false;
    this.doc.notify("saving");
  }
}
