// A photo with its layers, to zoom and pan. Coordinates are pixels of the upright photo.

import { el } from "../dom.js";

const CLICK_SLACK = 6; // screen pixels that a press may move and still be a click
const CLOSEST = 24; // photo pixels across the view
const NUMBERED = 12;

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const placed = ([x, y, width, height]) => ({ x, y, width, height, preserveAspectRatio: "none" });

export class Viewer {
  onClick = () => {};
  #pointers = new Map();

  constructor(shot) {
    this.drawing = shot.found.drawing;
    this.whole = [0, 0, ...this.drawing.size];
    this.backdrop = svg("image", placed(this.whole));
    this.layer = svg("g", { opacity: 0.7 });
    this.marks = svg("g", { class: "marks" });
    const close = svg("image", { class: "photo", href: shot.thumbnail, ...placed(this.drawing.box) });
    this.picture = svg("svg", { role: "img", "aria-label": shot.name }, this.backdrop, close, this.layer, this.marks);
    this.element = el("div.viewer", {}, this.picture);
    this.#listen();
    this.fit(this.drawing.box);
    this.showMasks();
  }

  showMasks() {
    const shapes = this.drawing.masks.map(({ label, colour, path }) =>
      svg("path", { d: path, color: `rgb(${colour})`, class: label === "tongue" ? "outline" : "mask" }));
    const numbers = this.drawing.centres.slice(0, NUMBERED).map(([x, y], index) => svg("text", { x, y, dx: "0.5em" }, index + 1));
    this.layer.replaceChildren(...shapes, ...numbers);
  }

  showCoating() {
    const { box, size, path } = this.drawing.coating;
    this.layer.replaceChildren(
      svg("svg", { ...placed(box), viewBox: `0 0 ${size}` }, svg("path", { d: path, class: "mask coating" })));
  }

  showMap(href) {
    this.layer.replaceChildren(...(href ? [svg("image", { class: "map", href, ...placed(this.drawing.box) })] : []));
  }

  markLine(points) {
    this.marks.replaceChildren(svg("polyline", { points }), ...points.map(([cx, cy]) => svg("circle", { cx, cy })));
  }

  pointAt([x, y]) {
    const side = Math.min(this.view[2], this.drawing.box[2]);
    this.marks.querySelector(".here")?.remove();
    this.marks.append(svg("circle", { class: "here", cx: x, cy: y, style: `r: ${side / 12}px` }));
  }

  fit(box) {
    this.#look(box);
    this.element.classList.remove("zoomed"); // lets a finger scroll the page again
  }

  zoom(factor, [x, y] = [this.view[0] + this.view[2] / 2, this.view[1] + this.view[3] / 2]) {
    const [left, top, width, height] = this.view;
    const shrink = Math.min(Math.max(1 / factor, CLOSEST / width), (2 * Math.max(...this.whole)) / width);
    this.#look([x + (left - x) * shrink, y + (top - y) * shrink, width * shrink, height * shrink]);
    this.element.classList.add("zoomed");
  }

  #look([left, top, width, height]) {
    const within = (start, length, side) => Math.min(Math.max(start, -length / 2), side - length / 2);
    this.view = [within(left, width, this.whole[2]), within(top, height, this.whole[3]), width, height];
    this.picture.setAttribute("viewBox", this.view);
    this.picture.style.setProperty("--unit", `${Math.max(width, height) / 100}px`);
  }

  #inPhoto({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.picture.getScreenCTM().inverse());
    return [x, y];
  }

  #listen() {
    const { picture } = this;
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    let press = null;
    picture.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(1.002 ** -Math.max(-150, Math.min(150, event.deltaY)), this.#inPhoto(event));
    });
    picture.onpointerdown = (event) => {
      picture.setPointerCapture(event.pointerId);
      press = this.#pointers.set(event.pointerId, event).size === 1 ? event : null;
    };
    picture.onpointermove = (event) => {
      const last = this.#pointers.get(event.pointerId);
      if (!last || (press && apart(press, event) < CLICK_SLACK)) return;
      press = null;
      const other = [...this.#pointers.values()].find((each) => each !== last);
      this.#pointers.set(event.pointerId, event);
      if (other) return this.zoom(apart(event, other) / (apart(last, other) || 1), this.#inPhoto(other));
      const [from, to] = [last, event].map((each) => this.#inPhoto(each));
      this.#look([this.view[0] + from[0] - to[0], this.view[1] + from[1] - to[1], ...this.view.slice(2)]);
    };
    picture.onpointerup = picture.onpointercancel = (event) => {
      this.#pointers.delete(event.pointerId);
      if (press && event.type === "pointerup") this.onClick(this.#inPhoto(event));
      press = null;
    };
  }
}
