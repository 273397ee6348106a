// Files by button, drop or webcam. `take` gets [{file, path}], where path lists folders and name.

import { takePhoto } from "./camera.js";
import { action, button, el } from "./dom.js";

export const IMAGES = "image/*,.heic,.heif,.pgm";

export function pickButton(label, properties, take, style) {
  const onchange = action(() => {
    const picked = [...input.files].map((file) => ({
      file,
      path: (file.webkitRelativePath || file.name).split("/"),
    }));
    input.value = "";
    return take(picked);
  });
  const input = el("input", { type: "file", hidden: true, onchange, ...properties });
  return el("span", {}, button(label, () => input.click(), style), input);
}

export function webcamButton(take) {
  return button("Use webcam", async () => {
    const file = await takePhoto();
    if (file) await take([{ file, path: [file.name] }]);
  });
}

/** A drop anywhere on the page counts, until `signal` aborts. `zone` lights up meanwhile. */
export function acceptDrops(zone, take, signal) {
  const listen = (type, listener) => addEventListener(type, listener, { signal });
  listen("dragover", () => zone.classList.add("over"));
  listen("dragleave", () => zone.classList.remove("over"));
  listen("drop", action(async ({ dataTransfer }) => {
    zone.classList.remove("over");
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const found = await Promise.all(items.map(filesOfItem));
    if (items.length) await take(found.flat());
  }));
}

function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return filesUnder(entry);
  const file = item.getAsFile();
  return [{ file, path: [file.name] }];
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.split("/").slice(1) }];
  }
  const reader = entry.createReader();
  const found = [];
  // A reader gives a large folder in several batches, then an empty one.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}
