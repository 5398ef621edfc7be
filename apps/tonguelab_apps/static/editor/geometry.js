// Shapes as the editor handles them. They are never changed in place: an edit makes a new one.

export const IGNORE = "__ignore__";
export const [THINNEST, WIDEST] = [1, 1000];
const LABELME_LINE_WIDTH = 10;
const LABELME_POINT_RADIUS = 5;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
const round = (value) => Math.round(value * 100) / 100;
export const rounded = (point) => point.map(round);

export const isLine = (shape) => shape.shape_type === "linestrip" || shape.shape_type === "line";
export const isFreeform = (shape) => isLine(shape) || shape.shape_type === "polygon";

export function widthsOf(shape) {
  if (shape.widths?.length === shape.points.length) return shape.widths;
  return shape.points.map(() => shape.width ?? LABELME_LINE_WIDTH);
}

export function withStroke(shape, points, widths) {
  const kept = widths.map((width) => round(Math.min(WIDEST, Math.max(THINNEST, width))));
  const median = kept.toSorted((a, b) => a - b)[kept.length >> 1];
  return { ...shape, shape_type: "linestrip", points: points.map(rounded), widths: kept, width: median };
}

// The discs that make up a circle or a set of points, as [centre, radius].
export function discsOf(shape) {
  if (shape.shape_type === "circle") return [[shape.points[0], distance(...shape.points)]];
  if (shape.shape_type.startsWith("point")) return shape.points.map((point) => [point, LABELME_POINT_RADIUS]);
  return null;
}

export function cornersOf(shape) {
  if (shape.shape_type !== "rectangle") return shape.points;
  const [[x0, y0], [x1, y1]] = shape.points;
  return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
}

// Each edge as [start, end]; edge i follows vertex i.
export function edgesOf(shape) {
  const corners = cornersOf(shape);
  const edges = corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
  return isLine(shape) && edges.length > 1 ? edges.slice(0, -1) : edges;
}

export function nearestEdge(shape, point) {
  let nearest = { gap: Infinity };
  edgesOf(shape).forEach(([a, b], index) => {
    const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
    const along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
    const share = Math.min(1, Math.max(0, along));
    const gap = distance(point, between(a, b, share));
    if (gap < nearest.gap) nearest = { gap, index, share };
  });
  return nearest;
}

export function encloses(shape, [x, y]) {
  const crossings = edgesOf(shape).filter(([a, b]) =>
    a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]));
  return crossings.length % 2 === 1;
}

const boxes = new WeakMap();

// [left, top, right, bottom]
export function boxOf(shape) {
  if (!boxes.has(shape)) {
    const widths = isLine(shape) && widthsOf(shape);
    const discs = discsOf(shape) ?? shape.points.map((point, index) => [point, widths ? widths[index] / 2 : 1]);
    boxes.set(shape, discs.reduce(
      ([left, top, right, bottom], [[x, y], r]) =>
        [Math.min(left, x - r), Math.min(top, y - r), Math.max(right, x + r), Math.max(bottom, y + r)],
      [Infinity, Infinity, -Infinity, -Infinity]));
  }
  return boxes.get(shape);
}

export const boxesMeet = (a, b, margin = 0) =>
  a[0] - margin <= b[2] && b[0] <= a[2] + margin && a[1] - margin <= b[3] && b[1] <= a[3] + margin;

export function moved(shape, dx, dy) {
  const step = shape.shape_type === "mask" ? Math.round : round; // pixels stay on the grid
  return { ...shape, points: shape.points.map(([x, y]) => rounded([x + step(dx), y + step(dy)])) };
}

export const withVertexAt = (shape, index, point) =>
  ({ ...shape, points: shape.points.with(index, rounded(point)) });

export function withVertexOn(shape, { index, share }) {
  const point = between(...edgesOf(shape)[index], share);
  const points = shape.points.toSpliced(index + 1, 0, rounded(point));
  if (!isLine(shape)) return { ...shape, points };
  const widths = widthsOf(shape);
  const width = widths[index] + ((widths[index + 1] ?? widths[index]) - widths[index]) * share;
  return withStroke(shape, points, widths.toSpliced(index + 1, 0, width));
}

// Null when the shape cannot spare the vertex.
export function withoutVertex(shape, index) {
  if (!isFreeform(shape) || shape.points.length <= (isLine(shape) ? 2 : 3)) return null;
  const points = shape.points.toSpliced(index, 1);
  return isLine(shape) ? withStroke(shape, points, widthsOf(shape).toSpliced(index, 1)) : { ...shape, points };
}

export const splitAt = (line, index) => [[0, index + 1], [index]].map((range) =>
  withStroke(line, line.points.slice(...range), widthsOf(line).slice(...range)));

// One line from two, joined at their nearest ends.
export function joined(first, second) {
  const ways = (line) => {
    const vertices = line.points.map((point, index) => [point, widthsOf(line)[index]]);
    return [vertices, vertices.toReversed()];
  };
  const gap = ([head, tail]) => distance(head.at(-1)[0], tail[0][0]);
  const pairs = ways(first).flatMap((head) => ways(second).map((tail) => [head, tail]));
  const best = pairs.reduce((a, b) => (gap(b) < gap(a) ? b : a));
  const vertices = [...best[0], ...best[1].slice(gap(best) === 0 ? 1 : 0)];
  return withStroke(first, vertices.map(([point]) => point), vertices.map(([, width]) => width));
}
