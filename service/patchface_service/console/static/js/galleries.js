import { call } from "./api.js";
import { forgetUpload } from "./people/upload.js";
import { confirmErasure, dialog } from "./ui/dialog.js";
import { button, countedPeople, el, empty, field, select } from "./ui/dom.js";

const INPUTS = [
  ["photo", "Photos: faces are found in them"],
  ["crop", "Crops: each image is an aligned face"],
  ["vector", "Vectors: features sent through the API"],
];

export const listGalleries = async (signal) => (await call("GET", "galleries", { signal })).galleries;

/** Resolves to the new gallery, or to null if dismissed. */
export function createGallery(value = "") {
  const name = el("input", {
    value,
    required: true,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
    title: "Letters, digits, dots, dashes and underscores",
    placeholder: "front-door",
  });
  const input = select(INPUTS);
  async function submit() {
    // The route would take a name in use as a change to that gallery.
    if ((await listGalleries()).some((gallery) => gallery.name === name.value)) {
      throw new Error(`There is already a gallery called ${name.value}. Choose another name.`);
    }
    return call("PUT", `galleries/${name.value}`, { json: { input: input.value } });
  }
  const content = [
    el("p.muted", {}, "A gallery is a separate set of people, with its own models."),
    field("Name", name),
    field("It takes", input),
  ];
  return dialog("New gallery", content, { label: "Create", submit });
}

export function deleteGallery({ name, people }) {
  const rest = name === "default"
    ? "The gallery itself stays, empty."
    : "Keys that are tied to it stop working.";
  return confirmErasure(
    `Delete the gallery ${name}?`,
    [`Its ${countedPeople(people)} and all its models are erased for good. ${rest}`],
    () => forgetUpload(name).then(() => call("DELETE", `galleries/${name}`)),
  );
}

/** For a gallery that the address or the key names, and that is not to be had. */
export function missingGalleryView(name, key, may, open) {
  const tied = key?.gallery;
  if (tied && tied !== name) {
    return empty(`Your key does not open ${name}`, `It works only on the gallery ${tied}.`,
      button(`Open ${tied}`, () => open(tied)));
  }
  const create = async () => {
    const gallery = await createGallery(name);
    if (gallery) await open(gallery.name);
  };
  const way = tied ? "Your key works on no other." : "Choose another one above.";
  return empty(`There is no gallery called ${name}`, `It has been deleted, or was never created. ${way}`,
    may("admin") && button("Create it", create));
}
