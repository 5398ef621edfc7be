// Drawing shapes and handles. The context is in photo coordinates; `pixel` is one screen pixel.

import { studio } from "../api.js";
import { IGNORE, cornersOf, discsOf, distance, isLine, widthsOf } from "./geometry.js";
import { maskCorner, tintedMask } from "./masks.js";

// Chosen to stand out against pink and red.
const COLOURS = ["#00e5ff", "#7cfc00", "#ffd600", "#448aff", "#ff9100", "#b388ff", "#1de9b6", "#eeff41"];
const PROPOSAL = "#ffe14d";

export function colourOf(label) {
  const index = studio.settings.labels.indexOf(label);
  return index < 0 ? "#d0d6d9" : COLOURS[index % COLOURS.length];
}

function addDisc(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

function lineThrough(points, path = new Path2D()) {
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

// Discs and the quadrilaterals between them, all clockwise, so that overlaps fill once.
function strokeBody(shape) {
  const path = new Path2D();
  const radii = widthsOf(shape).map((width) => width / 2);
  shape.points.forEach((b, index) => {
    addDisc(path, b, radii[index]);
    const a = shape.points[index - 1];
    const length = a && distance(a, b);
    if (!length) return;
    const [nx, ny] = [(b[1] - a[1]) / length, (a[0] - b[0]) / length];
    const side = ([x, y], radius) => [x + nx * radius, y + ny * radius];
    const [ra, rb] = [radii[index - 1], radii[index]];
    lineThrough([side(a, ra), side(b, rb), side(b, -rb), side(a, -ra)], path).closePath();
  });
  return path;
}

const paths = new WeakMap();

function pathsOf(shape) {
  if (!paths.has(shape)) {
    const discs = discsOf(shape);
    const line = discs ? new Path2D() : lineThrough(cornersOf(shape));
    discs?.forEach((disc) => addDisc(line, ...disc));
    if (!isLine(shape)) line.closePath();
    paths.set(shape, { line, body: isLine(shape) ? strokeBody(shape) : line });
  }
  return paths.get(shape);
}

export function drawShape(context, shape, { pixel, redraw, selected = false, proposed = false }) {
  if (!shape.points.length) return;
  const colour = proposed ? PROPOSAL : colourOf(shape.label);
  // The tongue's fill would tint the very cracks that are being labelled.
  const strength = shape.label === "tongue" ? 0.25 : 1;
  if (shape.shape_type === "mask") {
    const mask = tintedMask(shape, colour, redraw);
    context.globalAlpha = (selected ? 0.7 : 0.5) * strength;
    context.imageSmoothingEnabled = pixel > 1;
    if (mask) context.drawImage(mask, ...maskCorner(shape));
    if (mask && selected) drawBox(context, [shape.points[0], shape.points[1].map((end) => end + 1)], pixel);
    return;
  }
  const { line, body } = pathsOf(shape);
  context.fillStyle = context.strokeStyle = colour;
  const hairline = isLine(shape) && widthsOf(shape)[0] < 2.5 * pixel && !selected;
  if (!hairline && (strength === 1 || selected)) {
    context.globalAlpha = (isLine(shape) ? 0.35 : 0.25) * strength;
    context.fill(body, isLine(shape) ? "nonzero" : "evenodd");
  }
  context.globalAlpha = 1;
  context.lineWidth = (selected ? 2.5 : isLine(shape) ? 1 : 1.5) * pixel;
  if (proposed) { // dark between the dashes, since yellow alone is lost on a pale tongue
    context.lineWidth += pixel / 2;
    context.strokeStyle = "#1b2428";
    context.stroke(line);
    context.strokeStyle = colour;
  }
  context.setLineDash(proposed || shape.label === IGNORE ? [6 * pixel, 4 * pixel] : []);
  context.stroke(line);
  context.setLineDash([]);
}

export function drawDots(context, points, { pixel, radius = 4, fill = "#fff" }) {
  const path = new Path2D();
  points.forEach((point) => addDisc(path, point, radius * pixel));
  Object.assign(context, { globalAlpha: 1, fillStyle: fill, strokeStyle: "#000", lineWidth: pixel });
  context.fill(path);
  context.stroke(path);
}

export function drawRing(context, [x, y], diameter, pixel) {
  Object.assign(context, { globalAlpha: 1, strokeStyle: "#fff", lineWidth: pixel });
  context.beginPath();
  context.arc(x, y, diameter / 2, 0, 2 * Math.PI);
  context.stroke();
}

export function drawBox(context, [[x0, y0], [x1, y1]], pixel) {
  Object.assign(context, { globalAlpha: 1, strokeStyle: "#fff", lineWidth: pixel });
  context.strokeRect(x0, y0, x1 - x0, y1 - y0);
}

export function drawPin(context, point, number, pixel) {
  drawDots(context, [point], { pixel, radius: 10, fill: "#b91c1c" });
  Object.assign(context, { fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
  context.font = `bold ${12 * pixel}px system-ui`;
  context.fillText(number, ...point);
}
