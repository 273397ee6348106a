// Before a folder is sent: who each of its subfolders will be enrolled as.

import { dialog } from "../ui/dialog.js";
import { counted, countedPeople, el, field, fill, select } from "../ui/dom.js";
import { alreadyEnrolled, finder, nameKey } from "./names.js";
import { guessDepth, namesAt } from "./sorting.js";

const EXAMPLES = 3;

/** Gives each file its `subject`, or a `reason` to skip it. Resolves to null if dismissed. */
export function reviewFolders(files, people) {
  const photos = files.filter(({ reason }) => !reason);
  const find = finder(people);
  const rows = [...Map.groupBy(files, ({ folders }) => folders.join("/"))]
    .filter(([, own]) => own.some(({ reason }) => !reason))
    .map(([path, own]) => folderRow(path, own, find));
  const level = levelSelect(photos);
  const total = el("p", { role: "status" });
  const named = () => rows.filter((row) => row.name());

  function count() {
    const persons = new Set(named().map((row) => nameKey(row.name()))).size;
    const sum = named().reduce((sum, row) => sum + row.photos, 0);
    fill(total, `${counted(sum, "photo")} of ${countedPeople(persons)} will be enrolled.`);
  }
  function nameByLevel() {
    for (const row of rows) row.nameAfter(Number(level.value));
    count();
  }
  function submit() {
    if (!named().length) throw new Error("Give at least one folder a name.");
    for (const row of rows) row.apply();
    return true;
  }

  level.onchange = nameByLevel;
  nameByLevel();
  return dialog("Who is in these folders?", [
    el("p.muted", {}, "Correct any name that is wrong. Folders with the same name are one person, " +
      "and a folder with no name is left out."),
    level.length > 1 && field("Take the names from the folders", level),
    el("ul.lines.scrolls.folders", { oninput: count }, rows.map((row) => row.element)),
    total,
  ], { label: "Enrol", submit, wide: true });
}

function levelSelect(photos) {
  const levels = [];
  for (let names; (names = namesAt(photos, levels.length)).length; ) {
    const more = names.length > EXAMPLES ? ", …" : "";
    levels.push([levels.length, names.slice(0, EXAMPLES).join(", ") + more]);
  }
  return Object.assign(select(levels), { value: guessDepth(photos) });
}

function folderRow(path, files, find) {
  const photos = files.filter(({ reason }) => !reason).length;
  const title = path || "In no folder";
  const input = el("input", { ariaLabel: `Name for ${title}`, placeholder: "Left out", autocomplete: "off" });
  const note = el("p.caution.small");
  const name = () => input.value.trim();
  input.oninput = () => {
    const person = find(name());
    fill(note, person && `${alreadyEnrolled(person)} These are added.`);
  };
  return {
    photos,
    name,
    element: el("li", {},
      el("div.grow", {}, el("p.name", {}, title), el("p.muted.small", {}, counted(photos, "photo"))),
      el("div.grow", {}, input, note)),
    nameAfter(depth) {
      input.value = files[0].folders[depth] ?? "";
      input.oninput();
    },
    apply() {
      for (const file of files) {
        if (name()) file.subject = name();
        else file.reason ??= "Its folder was given no name.";
      }
    },
  };
}
