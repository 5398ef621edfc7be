// Small line charts of a run's curves.

import { t } from "./api.js";
import { el, fill } from "./dom.js";

const [WIDTH, HEIGHT] = [420, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, WIDTH - 8, 10, HEIGHT - 20];

export function clock(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

// `series` says which field of the points to draw for "train" and for "valid".
function chart(title, points, series, { seconds, top }) {
  const x = (time) => LEFT + (RIGHT - LEFT) * time / seconds;
  const y = (value) => BOTTOM - (BOTTOM - TOP) * value / top;
  const grid = [0, top / 2, top].map((value) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, value.toFixed(2)),
  ]);
  const times = [[0, "start"], [seconds, "end"]].map(([time, anchor]) =>
    svg("text", { x: x(time), y: HEIGHT - 4, "text-anchor": anchor }, clock(time)));
  const lines = Object.entries(series).map(([part, field]) => {
    const spots = points.filter((point) => point[field] !== null)
      .map((point) => [x(point.seconds), y(point[field])]);
    return svg("g", { class: `on-${part}` },
      svg("polyline", { points: spots.join(" ") }),
      part === "valid" && spots.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })));
  });
  const parts = Object.keys(series);
  return el("figure", {},
    el("figcaption", {}, title,
      parts.length > 1 && parts.map((part) => el(`span.on-${part}`, {}, `● ${t(`train.on_${part}`)}`))),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title }, grid, times, lines));
}

export function curveCharts({ curves, status }) {
  if (!curves.length) return [];
  const seconds = curves.at(-1).seconds + (status.seconds_left ?? 0);
  const top = Math.max(0.01, ...curves.flatMap((point) => [point.train_loss, point.valid_loss]));
  return [
    chart(t("train.loss_chart"), curves, { train: "train_loss", valid: "valid_loss" }, { seconds, top }),
    chart(t("train.iou_chart"), curves, { valid: "valid_iou" }, { seconds, top: 1 }),
  ];
}
