// From a face's patches to a map over the aligned face.

import { el } from "../ui/dom.js";

export const CELLS = 48;
const BLUR = [0.12, 0.24, 0.28, 0.24, 0.12];
const RAMP = [[20, 15, 70], [110, 30, 140], [215, 60, 90], [250, 150, 30], [255, 245, 140]];

/** The patches' weights, each spread evenly over its patch. Row by row; sums to their total. */
export function weightMap(patches) {
  const map = new Float32Array(CELLS * CELLS);
  for (const { x, y, width, height, weight } of patches) {
    const [columns, rows] = [span(x, width), span(y, height)];
    for (const row of rows) {
      for (const column of columns) map[row * CELLS + column] += weight / rows.length / columns.length;
    }
  }
  return map;
}

function span(start, length) {
  const first = Math.min(CELLS - 1, Math.round(start * CELLS));
  const end = Math.min(CELLS, Math.round((start + length) * CELLS));
  return Array.from({ length: Math.max(1, end - first) }, (_, step) => first + step);
}

/** From fractions of the aligned face to pixels of the picture. */
export function faceMatrix({ transform: [[a, c, e], [b, d, f]] }) {
  return new DOMMatrix([a, b, c, d, e, f]);
}

export function heatImage(patches) {
  const map = blurred(weightMap(patches));
  // Scaled to the very highest cell, one small patch would leave the rest of the face dark.
  const top = map.toSorted()[Math.floor(0.98 * map.length)] || 1;
  return colourImage(map.map((value) => Math.min(1, value / top)), CELLS, (value) => 0.3 + 0.3 * value);
}

function blurred(map) {
  const inside = (position) => Math.min(CELLS - 1, Math.max(0, position));
  const along = (values, down, across) => values.map((_, cell) =>
    BLUR.reduce((sum, share, step) => {
      const row = inside(Math.floor(cell / CELLS) + (step - 2) * down);
      const column = inside((cell % CELLS) + (step - 2) * across);
      return sum + share * values[row * CELLS + column];
    }, 0));
  return along(along(map, 0, 1), 1, 0);
}

export function legend() {
  const ramp = colourImage(Array.from({ length: 64 }, (_, step) => step / 63), 64);
  return el("div.legend", {}, "Ignored", ramp, "Relied on");
}

function colourImage(values, width, opacity = () => 1) {
  const canvas = el("canvas", { width, height: values.length / width });
  const channels = [...values].flatMap((value) => [...colour(value), 255 * opacity(value)]);
  const pixels = Uint8ClampedArray.from(channels);
  canvas.getContext("2d").putImageData(new ImageData(pixels, width), 0, 0);
  return canvas;
}

function colour(value) {
  const position = value * (RAMP.length - 1);
  const below = Math.min(Math.floor(position), RAMP.length - 2);
  return RAMP[below].map((low, channel) =>
    low + (RAMP[below + 1][channel] - low) * (position - below));
}
