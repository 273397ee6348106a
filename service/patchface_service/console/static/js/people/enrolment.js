// Takes photos and folders, and finds out whose they are.

import { counted, el } from "../ui/dom.js";
import { acceptDrops, IMAGES, pickButton, webcamButton } from "../ui/files.js";
import { askForName } from "./names.js";
import { outcomeCard } from "./outcome.js";
import { reviewFolders } from "./review.js";
import { sortFiles } from "./sorting.js";

export function enrolmentPanel(context) {
  const { api, signal, upload } = context;
  let lastName = "";

  async function take(picked, suggestion) {
    if (!picked.length) throw new Error("That folder is empty.");
    const files = sortFiles(picked);
    const photos = files.filter(({ reason }) => !reason);
    const hasFolders = photos.some(({ folders }) => folders.length);
    const ask = async () =>
      (hasFolders ? reviewFolders(files, await api.subjects()) : askWho(photos, suggestion));
    if (!photos.length || (await ask())) upload.add(files);
  }

  async function askWho(photos, value) {
    const subject = await askForName("Who is this?", await api.subjects(), {
      label: `Enrol ${counted(photos.length, "photo")}`,
      ifTaken: "If this is somebody else, use another name.",
      value,
    });
    for (const photo of photos) photo.subject = subject;
    lastName = subject ?? lastName;
    return subject;
  }

  const zone = el("section.dropzone", {},
    el("h2", {}, "Add people"),
    el("p", {}, "Drop photos of one person here, or a folder that has a subfolder for each person."),
    el("div.row.centred", {},
      pickButton("Choose photos", { accept: IMAGES, multiple: true }, take, ".primary"),
      pickButton("Choose a folder", { webkitdirectory: true }, take),
      // Only webcam shots come one at a time, so only they suggest the last name.
      webcamButton((picked) => take(picked, lastName))));
  acceptDrops(zone, take, signal);
  return el("div.stack", {}, zone, outcomeCard(context));
}
