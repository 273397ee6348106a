// Guesses from their paths whose photos these are.

import { inNaturalOrder } from "./names.js";

const SYSTEM_NAMES = /^(\..*|thumbs\.db|desktop\.ini|__macosx|@eadir)$/i;

/** Gives each file's {file, label, folders}, with a `reason` if it is plainly no photo. */
export const sortFiles = (picked) => picked
  .map(({ file, path }) =>
    ({ file, label: path.join("/"), folders: path.slice(0, -1), reason: clutter(file, path) }))
  .sort((a, b) => inNaturalOrder(a.label, b.label));

function clutter(file, path) {
  if (path.some((name) => SYSTEM_NAMES.test(name))) return "It is a hidden or system file.";
  // Anything else is the server's to judge, by its content.
  return /^(text|video|audio)\//.test(file.type) ? "It is not an image." : null;
}

/**
 * How deep the folders lie that are named after people. They are the subfolders of the one that holds
 * everything, unless that one has as many photos of its own as subfolders: then it is a person's.
 */
export function guessDepth(photos) {
  let depth = 0;
  const [{ folders: first }] = photos;
  while (depth < first.length && photos.every(({ folders }) => folders[depth] === first[depth])) depth += 1;
  const own = photos.filter(({ folders }) => folders.length === depth).length;
  return depth > 0 && own >= namesAt(photos, depth).length ? depth - 1 : depth;
}

export const namesAt = (photos, depth) =>
  [...new Set(photos.map(({ folders }) => folders[depth]).filter(Boolean))];
