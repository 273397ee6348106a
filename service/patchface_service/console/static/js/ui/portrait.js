import { el } from "./dom.js";

const loaders = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    // A missing picture leaves an empty frame, which says enough.
    show(target).catch(() => {});
  }
}, { rootMargin: "300px" });

/** A frame that fetches its picture once in view. An <img> alone could not send the key. */
export function portrait(fetchBlob, alt = "") {
  const frame = el("span.portrait");
  loaders.set(frame, { fetchBlob, alt });
  observer.observe(frame);
  return frame;
}

async function show(frame) {
  const { fetchBlob, alt } = loaders.get(frame);
  const src = URL.createObjectURL(await fetchBlob());
  frame.append(el("img", { src, alt, draggable: false, onload: () => URL.revokeObjectURL(src) }));
}
