// Small square pictures.

import { el } from "./dom.js";

const SIDE = 224;
const AROUND_A_FACE = 1.25;
const loaders = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    // A missing picture leaves an empty frame, which says enough.
    loaders.get(target)().then((picture) => target.append(picture), () => {});
  }
}, { rootMargin: "300px" });

/** A frame that gets its picture once in view. */
export function lazyPortrait(load) {
  const frame = el("span.portrait");
  loaders.set(frame, load);
  observer.observe(frame);
  return frame;
}

/** An enrolled photo. An <img> alone could not send the key. */
export const portrait = (fetchBlob, alt = "") => lazyPortrait(async () => {
  const src = URL.createObjectURL(await fetchBlob());
  return el("img", { src, alt, draggable: false, onload: () => URL.revokeObjectURL(src) });
});

/** The square around a face's box, or around the whole picture. */
export function cutOut(picture, box) {
  const { x = 0, y = 0, width, height } = box ?? picture;
  const side = Math.min(AROUND_A_FACE * Math.max(width, height), Math.max(picture.width, picture.height));
  const canvas = el("canvas", { width: SIDE, height: SIDE });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(picture, x + (width - side) / 2, y + (height - side) / 2, side, side, 0, 0, SIDE, SIDE);
  return canvas;
}
