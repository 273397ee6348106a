// Strokes of paint: {points: [{x, y}], width}, in pixels of the picture.

import { el } from "../ui/dom.js";
import { CELLS, faceMatrix, weightMap } from "./heat.js";

const PAINT = "#15151c";
// In fractions of the aligned face: the height of the stroke's middle, its reach, and its width.
export const EYES = { y: 0.44, reach: 0.27, width: 0.24 };
export const MOUTH = { y: 0.82, reach: 0.2, width: 0.34 };

export function drawStrokes(context, strokes) {
  Object.assign(context, { strokeStyle: PAINT, lineCap: "round", lineJoin: "round" });
  for (const { points, width } of strokes) {
    context.lineWidth = width;
    context.beginPath();
    // The nudge gives a single click a length, so that it leaves a dot.
    context.moveTo(points[0].x + 0.01, points[0].y);
    for (const { x, y } of points) context.lineTo(x, y);
    context.stroke();
  }
}

export function strokeAcross(face, { y, reach, width }) {
  const matrix = faceMatrix(face);
  const points = [0.5 - reach, 0.5 + reach].map((x) => matrix.transformPoint({ x, y }));
  return { points, width: width * Math.hypot(matrix.c, matrix.d) };
}

/** The share of a face's patch weight that lies under these strokes. */
export function weightUnder(strokes, face) {
  const context = el("canvas", { width: CELLS, height: CELLS }).getContext("2d");
  context.setTransform(new DOMMatrix().scale(CELLS).multiply(faceMatrix(face).inverse()));
  drawStrokes(context, strokes);
  const { data } = context.getImageData(0, 0, CELLS, CELLS);
  const map = weightMap(face.patches);
  const under = map.reduce((sum, weight, cell) => sum + (weight * data[4 * cell + 3]) / 255, 0);
  return under / (map.reduce((sum, weight) => sum + weight) || 1);
}
