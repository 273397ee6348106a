import { call } from "./api.js";
import { confirmErasure, dialog } from "./ui/dialog.js";
import { countedPeople, el, field, select } from "./ui/dom.js";

const INPUTS = [
  ["photo", "Photos: faces are found in them"],
  ["crop", "Crops: each image is an aligned face"],
  ["vector", "Vectors: features sent through the API"],
];

/** Resolves to the new gallery, or to null if dismissed. */
export function createGallery() {
  const name = el("input", {
    required: true,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
    title: "Letters, digits, dots, dashes and underscores",
    placeholder: "front-door",
  });
  const input = select(INPUTS);
  const submit = () => call("PUT", `galleries/${name.value}`, { json: { input: input.value } });
  const content = [
    el("p.muted", {}, "A gallery is a separate set of people, with its own models."),
    field("Name", name),
    field("It takes", input),
  ];
  return dialog("New gallery", content, { label: "Create", submit });
}

export function deleteGallery({ name, people }) {
  return confirmErasure(
    `Delete the gallery ${name}?`,
    `Its ${countedPeople(people)} and all its models are erased for good.`,
    () => call("DELETE", `galleries/${name}`),
  );
}
