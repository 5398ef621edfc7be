// One open photo: its labels, the proposals on offer, undo and redo.

import { draftOf } from "./drafts.js";
import { Saver } from "./saver.js";

export class PhotoDocument {
  offering = null; // resolves once the proposals have come
  #state; // { annotation, dismissed }, replaced whole on each edit
  #past = [];
  #future = [];
  #lastGesture = null;
  #offered = [];
  #suggested = {};
  #waiting = Promise.resolve();

  // `opened` is the studio's answer; `notify(what, doc)` hears of every change.
  constructor(opened, notify) {
    const { entry, size, layer, unaided, revision, comments, second } = opened;
    Object.assign(this, { entry, size, unaided, comments, second });
    this.notify = (what) => notify(what, this);
    this.#state = { annotation: revision.annotation, dismissed: [] };
    this.saver = new Saver(this, { revision: revision.number, layer });
  }

  get annotation() { return this.#state.annotation; }
  get shapes() { return this.annotation.shapes; }
  get proposals() { return this.#offered.filter((shape) => !this.#state.dismissed.includes(shape)); }
  // The model's answers to the attributes that are still unanswered, as [name, value].
  get suggestions() {
    return Object.entries(this.#suggested).filter(([name]) => !Object.hasOwn(this.annotation.attributes, name));
  }

  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }
  get path() { return `photos/${this.entry.id}`; }

  // False once an edit has replaced or removed any of `shapes`.
  holds(shapes) { return shapes.every((shape) => this.shapes.includes(shape)); }

  // Whether there was an unsaved edit to bring back.
  recoverDraft() {
    const draft = draftOf(this.entry);
    if (!draft) return false;
    this.saver.resume(draft);
    this.edit(draft.annotation);
    return true;
  }

  offer({ shapes, attributes = {} }) {
    this.#offered = shapes;
    this.#suggested = attributes;
    this.notify("shapes");
  }

  // Edits in a row that name the same `gesture` are undone together.
  edit(fields, { gesture = null, dismiss = [] } = {}) {
    if (!gesture || gesture !== this.#lastGesture) this.#past.push(this.#state);
    this.#lastGesture = gesture;
    this.#future = [];
    this.#become({
      annotation: Object.keys(fields).length ? { ...this.annotation, ...fields } : this.annotation,
      dismissed: [...this.#state.dismissed, ...dismiss],
    });
  }

  // The new shapes take the place of the first old one, since order decides what an export shows.
  replace(old, shapes, options) {
    const place = this.shapes.findIndex((shape) => old.includes(shape));
    const kept = this.shapes.filter((shape) => !old.includes(shape));
    this.edit({ shapes: kept.toSpliced(place < 0 ? kept.length : place, 0, ...shapes) }, options);
  }

  undo() { this.#travel(this.#past, this.#future); }
  redo() { this.#travel(this.#future, this.#past); }

  forgetUndo() {
    this.#past = [];
    this.notify("shapes");
  }

  // Edits that need the studio's help take turns, so that each builds on the one before.
  inTurn(work) {
    const result = this.#waiting.then(work);
    this.#waiting = result.catch(() => {});
    return result;
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#state);
    this.#lastGesture = null;
    this.#become(from.pop());
  }

  #become(state) {
    const changed = state.annotation !== this.annotation;
    this.#state = state;
    if (changed) this.saver.save();
    this.notify("shapes");
  }
}
