// One person's dialog.

import { dialog } from "../ui/dialog.js";
import { button, el, fill } from "../ui/dom.js";
import { IMAGES, pickButton } from "../ui/files.js";
import { portrait } from "../ui/portrait.js";
import { askForName } from "./names.js";
import { deletePerson, deletePhoto, movePhoto } from "./photos.js";
import { sortFiles } from "./sorting.js";

/** Resolves, once it is closed, to the name that the person then has. */
export async function showPerson({ gallery, api, may, upload }, name) {
  const takesPhotos = gallery.input !== "vector";
  const grid = el("ul.faces");
  const close = () => actions.closest("dialog")?.close();

  async function showPhotos() {
    const samples = await api.samples({ subject: name }).catch((error) => {
      if (error.code !== "unknown_subject") throw error;
      return [];
    });
    fill(grid, samples.map(photo));
    if (!samples.length) close();
  }

  function photo(sample, index) {
    const offer = (verb, change, style) =>
      button(verb, async () => (await change(api, sample)) && showPhotos(), style, {
        ariaLabel: `${verb} photo ${index + 1}`,
        name: `${verb} ${index}`,
      });
    return el("li", {},
      portrait(() => api.sampleImage(sample.id), `Photo ${index + 1} of ${name}`),
      el("div.row.tight", {},
        offer("Move", movePhoto, ".quiet"),
        offer("Delete", deletePhoto, ".quiet.danger")));
  }

  const ending = (label, change, style) => button(label, async () => {
    const done = await change(api, name);
    name = done?.name ?? name;
    if (done) close();
  }, style);
  function addPhotos(picked) {
    upload.add(sortFiles(picked).map((file) => ({ ...file, subject: name })));
    close();
  }

  const actions = el("div.row", {},
    takesPhotos && pickButton("Add photos", { accept: IMAGES, multiple: true }, addPhotos),
    may("admin") && [
      ending("Rename", rename),
      ending("Merge", merge),
      ending("Delete person", deletePerson, ".danger"),
    ]);
  if (takesPhotos && may("admin")) await showPhotos();
  const limit = el("p.muted", {}, "Your key may add photos, but not see or change them.");
  await dialog(name, [actions, may("admin") ? grid : limit]);
  return name;
}

const everyoneBut = async (api, name) => (await api.subjects()).filter((person) => person.name !== name);

async function rename(api, name) {
  const submit = (newName, taken) =>
    (taken ? confirmMerge(api, name, taken.name) : api.rename(name, { name: newName }));
  return askForName(`Rename ${name}`, await everyoneBut(api, name),
    { label: "Rename", value: name, ifTaken: "You will be asked whether to merge the two.", submit });
}

async function merge(api, name) {
  const submit = (typed, taken) => {
    if (!taken) throw new Error(`Nobody else is called ${typed}.`);
    return confirmMerge(api, name, taken.name);
  };
  return askForName(`Who else is ${name} enrolled as?`, await everyoneBut(api, name),
    { label: "Continue", ifTaken: `${name} is merged into them.`, submit });
}

function confirmMerge(api, name, other) {
  const content = el("p", {},
    `The two become one person, called ${other}. Only moving each photo back undoes this.`);
  const submit = () => api.rename(name, { name: other, merge: true });
  return dialog(`Merge ${name} into ${other}?`, content, { label: "Merge", submit });
}
