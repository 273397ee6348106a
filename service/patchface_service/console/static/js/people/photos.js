// Deleting and moving what is enrolled, each after saying what else goes with it.

import { confirmErasure } from "../ui/dialog.js";
import { counted, el } from "../ui/dom.js";
import { portrait } from "../ui/portrait.js";
import { askForName, nameKey } from "./names.js";

/** Resolves to whether it was deleted. A vector has no picture. */
export async function deletePhoto(api, { id, subject }, hasPicture = true) {
  const { isLast, versions } = await stakes(api, subject, id);
  const noun = hasPicture ? "photo" : "vector";
  return confirmErasure(`Delete this ${noun} of ${subject}?`, [
    "It is erased for good.",
    isLast && `It is the only ${noun} of ${subject}, so ${subject} is deleted too.`,
    versions,
  ], () => api.deleteSample(id), hasPicture && largePortrait(api, id));
}

export async function deletePerson(api, name) {
  const { versions } = await stakes(api, name);
  const consequences = ["Their photos, and all that was learned from them, are erased for good.", versions];
  return confirmErasure(`Delete ${name}?`, consequences, () => api.deleteSubject(name));
}

/** Resolves to the moved sample, or to null. */
export async function movePhoto(api, { id, subject }, value = "", hasPicture = true) {
  const [{ isLast, versions }, people] = await Promise.all([stakes(api, subject, id), api.subjects()]);
  const above = [
    hasPicture && largePortrait(api, id),
    el("p.muted", {}, `It is filed under ${subject}. A name that nobody has yet makes a new person.`),
    isLast &&
      el("p.note.warning", {}, `It is all that ${subject} has, so ${subject} is deleted. ${versions}`),
  ];
  const submit = (name) => {
    if (nameKey(name) === nameKey(subject)) throw new Error(`It is filed under ${subject} already.`);
    return api.moveSample(id, name);
  };
  return askForName("Whose is it?", people.filter(({ name }) => name !== subject),
    { label: "Move", value, ifTaken: "This one is moved to them.", above, submit });
}

export const largePortrait = (api, id) =>
  el("div.large", {}, portrait(() => api.sampleImage(id), "The photo"));

/** What is lost with one sample of a person or, with no id, with all of them. */
async function stakes(api, subject, id) {
  const [samples, models] = await Promise.all([api.samples({ subject }), api.models()]);
  const going = samples.filter((sample) => !id || sample.id === id);
  const since = Math.min(...going.map(({ created_at }) => Date.parse(created_at)));
  const lost = models.filter(({ created_at }) => Date.parse(created_at) > since);
  const versions = [
    lost.length && `This also erases ${counted(lost.length, "saved version")} of the model, ` +
      "which you then cannot go back to.",
    lost.some(({ active }) => active) && "The active one is rebuilt.",
  ];
  return { isLast: samples.length === 1, versions: versions.filter(Boolean).join(" ") };
}
