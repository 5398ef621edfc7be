// Which shape lies under the pointer.

import { boxOf, boxesMeet, discsOf, distance, encloses, isLine, nearestEdge, widthsOf } from "./geometry.js";
import { maskCovers } from "./masks.js";

function covers(shape, point, reach) {
  if (!boxesMeet(boxOf(shape), [...point, ...point], reach)) return false;
  if (shape.shape_type === "mask") return maskCovers(shape, point, reach);
  const discs = discsOf(shape);
  if (discs) return discs.some(([centre, radius]) => distance(centre, point) <= radius + reach);
  const { gap, index } = nearestEdge(shape, point);
  if (isLine(shape)) return gap <= widthsOf(shape)[index] / 2 + reach;
  return gap <= reach || encloses(shape, point);
}

const boxArea = (shape) => {
  const [left, top, right, bottom] = boxOf(shape);
  return (right - left) * (bottom - top);
};

// The smallest wins, so that a crack can be picked through the tongue around it.
export const shapeAt = (shapes, point, reach) =>
  shapes.filter((shape) => covers(shape, point, reach)).sort((a, b) => boxArea(a) - boxArea(b))[0];

export function nearestIndex(points, point, reach) {
  let [best, gap] = [-1, reach];
  points.forEach((candidate, index) => {
    if (distance(candidate, point) <= gap) [best, gap] = [index, distance(candidate, point)];
  });
  return best;
}
