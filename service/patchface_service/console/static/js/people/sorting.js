// Tells from their paths whose photos these are.

const SYSTEM_NAMES = /^(\..*|thumbs\.db|desktop\.ini|__macosx|@eadir)$/i;

/**
 * A folder of folders holds people, and a folder of photos is one person.
 * Gives {photos: [{file, label, subject}], skipped: [{label, reason}]}.
 * Photos that came with no folder have no subject.
 */
export function sortFiles(picked) {
  const usable = picked.filter((entry) => !clutter(entry));
  const roots = new Set(usable.map(({ path }) => path[0]));
  const depth = roots.size === 1 && usable.some(({ path }) => path.length > 2) ? 1 : 0;
  const hasFolders = usable.some(({ path }) => path.length > 1);
  const photos = [];
  const skipped = [];
  for (const { file, path } of picked) {
    const label = path.join("/");
    const subject = path.slice(0, -1)[depth];
    const isStray = hasFolders && !subject;
    const reason = clutter({ file, path }) || (isStray && "It is not in a person's folder.");
    if (reason) skipped.push({ label, reason });
    else photos.push({ file, label, subject });
  }
  return { photos, skipped };
}

function clutter({ file, path }) {
  if (path.some((name) => SYSTEM_NAMES.test(name))) return "It is a hidden or system file.";
  // Anything else is the server's to judge, by its content.
  return /^(text|video|audio)\//.test(file.type) && "It is not an image.";
}
