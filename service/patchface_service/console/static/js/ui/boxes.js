// A picture with a box around each face, and on each box a tag that covers no other.

import { el } from "./dom.js";

// A tag takes the first of these that is free. A brief one shows only the face's number.
const PLACINGS = ["above", "below", "inside", "above brief", "below brief", "inside brief"];
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.isConnected) placeTags(target);
    else observer.unobserve(target);
  }
});

/** Keeps a picture of this size, and the layers above it, in proportion. */
export function stage({ width, height }, ...layers) {
  const element = el("div.stage", {}, layers);
  element.style.setProperty("--aspect", width / height);
  return element;
}

export function canvasOf(bitmap) {
  const { width, height } = bitmap;
  const canvas = el("canvas", { width, height, role: "img", ariaLabel: "The photo" });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  return canvas;
}

export const scaled = (box, scale) =>
  Object.fromEntries(Object.entries(box).map(([side, pixels]) => [side, pixels * scale]));

/** Moves `element` onto a box, which is in pixels of a picture of that size. */
export function onBox(element, { x, y, width, height }, size) {
  const [across, down] = [size.width, size.height].map((whole) => (part) => `${100 * part / whole}%`);
  Object.assign(element.style, { left: across(x), top: down(y), width: across(width), height: down(height) });
  return element;
}

/** The layer for faces that have a `box`, a `subject` and, if there are several, a `number`. */
export function namedBoxes(faces, size) {
  const layer = el("div.boxes", { ariaHidden: "true" }, faces.map(({ box, subject, number }) =>
    onBox(el(subject === null ? "div.box.unknown" : "div.box", {},
      el("span.tag", {},
        number && el("b", {}, String(number)),
        el("bdi", {}, subject ?? "Unknown"))), box, size)));
  observer.observe(layer);
  return layer;
}

function placeTags(layer) {
  const frame = layer.getBoundingClientRect();
  const boxes = [...layer.children].map((box) => box.getBoundingClientRect());
  const taken = [];
  for (const [index, tag] of layer.querySelectorAll(".tag").entries()) {
    const obstacles = [...boxes.toSpliced(index, 1), ...taken];
    PLACINGS.find((placing) => {
      tag.className = `tag ${placing}`;
      tag.style.translate = "";
      const { left, right } = tag.getBoundingClientRect();
      tag.style.translate = `${Math.max(frame.left - left, Math.min(0, frame.right - right))}px`;
      const place = tag.getBoundingClientRect();
      return isWithin(place, frame) && !obstacles.some((other) => overlap(place, other));
    });
    taken.push(tag.getBoundingClientRect());
  }
}

const isWithin = (inner, outer) =>
  inner.top >= outer.top && inner.bottom <= outer.bottom && inner.width <= outer.width;

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
