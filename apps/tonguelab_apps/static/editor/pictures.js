// Photos as bitmaps, with reduced copies so that a large one draws quickly when zoomed out.

import { address, get } from "../api.js";

const KEPT = 4; // the open photo, its crack view, the next and the last
const SMALLEST_SIDE = 1000;
const loaded = new Map();

const path = (entry, view) => [`photos/${entry.id}/pictures/${view}`, { hash: entry.sha256 }];
export const thumbnailAddress = (entry) => address(...path(entry, "thumbnail"));

async function decode(entry, view) {
  const levels = [await createImageBitmap(await get(...path(entry, view)))];
  while (Math.max(levels.at(-1).width, levels.at(-1).height) >= 2 * SMALLEST_SIDE) {
    const { width, height } = levels.at(-1);
    const half = { resizeWidth: Math.ceil(width / 2), resizeHeight: Math.ceil(height / 2) };
    levels.push(await createImageBitmap(levels.at(-1), half));
  }
  const sizedFor = (scale) => levels.findLast((level) => level.width >= levels[0].width * scale) ?? levels[0];
  return { sizedFor };
}

export function loadPicture(entry, view) {
  const key = `${entry.id} ${view}`;
  const picture = loaded.get(key) ?? decode(entry, view);
  loaded.delete(key);
  loaded.set(key, picture);
  if (loaded.size > KEPT) loaded.delete(loaded.keys().next().value);
  picture.catch(() => loaded.delete(key));
  return picture;
}
