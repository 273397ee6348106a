import { askForText, confirmErasure, dialog } from "../ui/dialog.js";
import { button, el } from "../ui/dom.js";
import { portrait } from "../ui/portrait.js";

/** One person's photos, to look through, rename or delete. Resolves to whether anything changed. */
export async function showPerson(api, name, hasPhotos) {
  const samples = await api.samples({ subject: name });
  const grid = el("ul.faces", {}, hasPhotos && samples.map(photo));
  let changed = false;

  function finish(done) {
    changed ||= Boolean(done);
    if (done) grid.closest("dialog").close();
  }

  function photo({ id }, index) {
    const remove = async () => {
      const isLast = grid.children.length === 1;
      const consequence = isLast ? `It is the last, so ${name} goes too.` : "It is erased for good.";
      if (!(await confirmErasure("Delete this photo?", consequence, () => api.deleteSample(id)))) return;
      changed = true;
      item.remove();
      finish(isLast);
    };
    const item = el("li", {},
      portrait(() => api.sampleImage(id), `Photo ${index + 1} of ${name}`),
      Object.assign(button("Delete", remove, ".quiet.danger"), {
        ariaLabel: `Delete photo ${index + 1}`,
      }));
    return item;
  }

  const rename = async () => finish(await askForText(`Rename ${name}`, {
    name: "New name",
    label: "Rename",
    value: name,
    submit: (newName) => renameOrMerge(api, name, newName),
  }));
  const erase = async () => finish(await confirmErasure(
    `Delete ${name}?`,
    "Their photos, and all that was learned from them, are erased for good.",
    () => api.deleteSubject(name),
  ));

  const actions = el("div.row", {}, button("Rename", rename), button("Delete person", erase, ".danger"));
  await dialog(name, [actions, grid]);
  return changed;
}

async function renameOrMerge(api, name, newName) {
  try {
    return await api.rename(name, { name: newName });
  } catch (error) {
    if (error.code !== "subject_exists") throw error;
    const content = el("p", {}, `${newName} is already enrolled. Are the two the same person?`);
    const submit = () => api.rename(name, { name: newName, merge: true });
    return dialog(`Merge ${name} into ${newName}?`, content, { label: "Merge", submit });
  }
}
