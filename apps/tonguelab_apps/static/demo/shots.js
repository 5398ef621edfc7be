// The photos on the page. The browser keeps each file; the studio holds it only for minutes.

import { address, call, get, post } from "../api.js";

export class Shot {
  #pictures = new Map();
  #token = null;
  found = null; // what the studio answered
  error = null;
  thumbnail = null;
  queued = null; // its id in the project, once it was sent to labelling

  constructor(file, model, scale = null) {
    Object.assign(this, { file, model, scale, name: file.name });
  }

  get record() {
    return { photo: this.name, ...(this.found?.record ?? { status: `unreadable: ${this.error}` }) };
  }

  get grade() {
    if (!this.found) return this.error ? "failed" : "waiting";
    const { status, withheld, photo_faults } = this.found.record;
    if (status !== "ok") return withheld ? "retake" : "no_tongue";
    return withheld ? "colour" : photo_faults ? "advice" : "good";
  }

  async analyse() {
    try {
      const found = await this.#send();
      if (this.scale) Object.assign(found, await this.ask("results"));
      this.thumbnail = await this.picture("pictures/close");
      this.found = found;
    } catch (error) {
      this.error = error.message;
    }
  }

  async setScale(scale) {
    const results = await this.ask("results", scale);
    Object.assign(this.found, results);
    this.scale = scale;
  }

  ask(what, scale = this.scale) {
    return this.#held((path) => post(`${path}/${what}`, { name: this.name, mm_per_px: scale?.mmPerPixel }));
  }

  async picture(which) {
    if (!this.#pictures.has(which)) {
      this.#pictures.set(which, URL.createObjectURL(await this.#held((path) => get(`${path}/${which}`))));
    }
    return this.#pictures.get(which);
  }

  forget() {
    this.#pictures.forEach((url) => URL.revokeObjectURL(url));
    this.#pictures.clear();
    this.release();
  }

  // It outlives a page that is closing. If it fails, the studio forgets the photo by itself.
  release() {
    if (this.#token) fetch(address(`demo/photos/${this.#token}`), { method: "DELETE", keepalive: true }).catch(() => {});
  }

  async #send() {
    const found = await call("POST", "demo/photos", { query: { model: this.model }, body: this.file });
    this.#token = found.token;
    return found;
  }

  async #held(request) {
    try {
      return await request(`demo/photos/${this.#token}`);
    } catch (error) {
      if (error.status !== 404) throw error;
      await this.#send();
      return request(`demo/photos/${this.#token}`);
    }
  }
}

// Fires "change" for the list, and "current" when another result is to be shown.
export class Album extends EventTarget {
  shots = [];
  current = null;
  #working = false;

  get analysed() {
    return this.shots.filter((shot) => shot.found);
  }

  get classes() {
    return this.analysed[0]?.found.classes ?? {};
  }

  add(files) {
    if (!files.length) return;
    const added = [...files].map((file) => new Shot(file, this.model));
    this.shots.push(...added);
    this.show(added[0]);
  }

  useModel(model) {
    this.model = model;
    const place = this.shots.indexOf(this.current);
    this.shots.forEach((shot) => shot.forget());
    this.shots = this.shots.map(({ file, scale, queued }) => Object.assign(new Shot(file, model, scale), { queued }));
    this.show(this.shots[place]);
  }

  remove(shot) {
    shot.forget();
    this.shots = this.shots.filter((other) => other !== shot);
    this.show(shot === this.current ? this.shots.at(-1) : this.current);
  }

  show(shot) {
    this.current = shot;
    this.#tell("change", "current");
    this.#work();
  }

  async #work() {
    if (this.#working) return;
    this.#working = true;
    const next = () => [this.current, ...this.shots].find((shot) => shot?.grade === "waiting");
    for (let shot; (shot = next()); ) {
      await shot.analyse();
      if (!this.shots.includes(shot)) shot.forget();
      this.#tell("change", ...(shot === this.current ? ["current"] : []));
    }
    this.#working = false;
  }

  #tell(...names) {
    names.forEach((name) => this.dispatchEvent(new Event(name)));
  }
}
