// The pixels of `mask` shapes, decoded once and tinted for drawing.

const KEPT = 1500;
const decoded = new Map(); // by the base64 text, which a moved shape shares with its original

async function decode(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  const image = context.getImageData(0, 0, canvas.width, canvas.height);
  const set = new Uint8Array(canvas.width * canvas.height);
  for (let index = 0; index < set.length; index++) {
    set[index] = image.data[index * 4] ? 1 : 0;
    image.data[index * 4 + 3] = set[index] * 255;
  }
  context.putImageData(image, 0, 0);
  return { canvas, set, colour: null };
}

// The mask in `colour`, or null while it is being decoded; `whenReady` is then called.
export function tintedMask(shape, colour, whenReady) {
  if (!decoded.has(shape.mask)) {
    if (decoded.size >= KEPT) decoded.delete(decoded.keys().next().value);
    decoded.set(shape.mask, null);
    decode(shape.mask).then((mask) => { decoded.set(shape.mask, mask); whenReady(); });
  }
  const mask = decoded.get(shape.mask);
  if (mask && mask.colour !== colour) {
    const context = mask.canvas.getContext("2d");
    context.globalCompositeOperation = "source-in";
    context.fillStyle = mask.colour = colour;
    context.fillRect(0, 0, mask.canvas.width, mask.canvas.height);
  }
  return mask?.canvas;
}

export const maskCorner = (shape) => shape.points[0].map(Math.round);

export function maskCovers(shape, point, reach) {
  const mask = decoded.get(shape.mask);
  if (!mask) return false;
  const { width, height } = mask.canvas;
  const [x, y] = maskCorner(shape).map((corner, axis) => point[axis] - corner);
  for (let row = Math.max(0, Math.floor(y - reach)); row < Math.min(height, y + reach); row++) {
    for (let column = Math.max(0, Math.floor(x - reach)); column < Math.min(width, x + reach); column++) {
      if (mask.set[row * width + column]) return true;
    }
  }
  return false;
}
