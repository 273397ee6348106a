import { askForText, dialog } from "../ui/dialog.js";
import { button, counted, countedPeople, el, fill } from "../ui/dom.js";
import { acceptDrops, IMAGES, pickButton, webcamButton } from "../ui/files.js";
import { sortFiles } from "./sorting.js";

// For each refusal that can be passed: the button's words, and the option that passes it.
const REMEDIES = {
  several_faces: ["Use the largest", { face: "largest" }],
  poor_quality: ["Enrol anyway", { force: true }],
  already_enrolled: ["Enrol as a different person", { force: true }],
  different_person: ["It is them: enrol anyway", { force: true }],
};

const blamesThePhoto = ({ status, code }) =>
  [413, 415, 422].includes(status) || code === "duplicate_image" || code in REMEDIES;

export function enrolmentPanel(api, signal, refresh) {
  const uploads = el("div.stack", { hidden: true });
  let lastName = "";

  async function take(picked) {
    if (!picked.length) throw new Error("That folder is empty.");
    const { photos, skipped } = sortFiles(picked);
    if (photos.length && !(await (photos[0].subject ? confirmFolders : askWho)(photos))) return;
    uploads.querySelectorAll(".finished").forEach((card) => card.remove());
    uploads.hidden = false;
    await upload(api, photos, skipped, uploads.appendChild(el("div.card")), refresh);
  }

  async function askWho(photos) {
    const subject = await askForText("Who is this?", {
      name: "Name",
      label: `Enrol ${counted(photos.length, "photo")}`,
      // Only webcam shots come one at a time, so only they keep the name.
      value: photos[0].label === "webcam.jpg" ? lastName : "",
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
      webcamButton(take)));
  acceptDrops(zone, take, signal);
  return el("div.stack", {}, zone, uploads);
}

function confirmFolders(photos) {
  const people = [...Map.groupBy(photos, (photo) => photo.subject)];
  const list = el("ul.lines.scrolls", {}, people.map(([name, own]) =>
    el("li", {}, el("bdi.name.grow", {}, name), el("span.muted", {}, counted(own.length, "photo")))));
  const label = `Enrol ${counted(photos.length, "photo")}`;
  return dialog(`Enrol ${countedPeople(people.length)}?`, list, { label });
}

/** One request a photo, so that a bad one fails alone. */
async function upload(api, photos, skipped, card, refresh) {
  const status = el("p", { role: "status" });
  const bar = el("progress", { max: photos.length || 1, value: 0, ariaLabel: "Enrolment" });
  const leftOut = el("ul.lines.scrolls", {}, skipped.map(({ label, reason }) => line(label, reason)));
  const warned = el("ul.lines.scrolls", { hidden: true });
  const tally = { added: 0, known: 0 };
  fill(card, status, bar, leftOut, warned);

  function summarise() {
    fill(status, [
      `Enrolled ${counted(tally.added, "photo")}`,
      tally.known && `${tally.known} already there`,
      leftOut.children.length && `${leftOut.children.length} skipped`,
      warned.children.length && `${warned.children.length} to check`,
    ].filter(Boolean).join(", ") + ".");
    for (const list of [leftOut, warned]) list.hidden = !list.children.length;
  }

  async function enrol(photo, query = {}) {
    try {
      const [sample] = (await api.enrol(photo.subject, photo.file, query)).samples;
      tally[sample.created ? "added" : "known"] += 1;
      if (sample.warnings.length && !query.force) warned.append(warning(photo, sample));
    } catch (error) {
      if (!blamesThePhoto(error)) throw error;
      leftOut.append(refusal(photo, error, query));
    }
  }

  /** A line with a button, which goes once the button's work is done. */
  function offer(photo, reason, label, work) {
    const item = line(photo.label, reason, button(label, async () => {
      await work();
      item.remove();
      summarise();
      await refresh();
    }));
    return item;
  }

  function refusal(photo, error, query) {
    const reason = error.message.replace(`${photo.file.name}: `, "");
    const [label, option] = REMEDIES[error.code] ?? [];
    if (!label || (option.force && query.force)) return line(photo.label, reason);
    // The button stands in for the sentence on `force`.
    const cause = option.force ? reason.replace(/ [^.]*`force`\.$/, "") : reason;
    return offer(photo, cause, label, () => enrol(photo, { ...query, ...option }));
  }

  function warning(photo, { id, warnings }) {
    const reason = `Enrolled. ${warnings.map(({ detail }) => detail).join(" ")}`;
    return offer(photo, reason, "Remove this photo", async () => {
      await api.deleteSample(id);
      tally.added -= 1;
    });
  }

  try {
    for (const photo of photos) {
      fill(status, `Enrolling ${bar.value + 1} of ${photos.length}…`);
      await enrol(photo);
      bar.value += 1;
    }
  } finally {
    bar.remove();
    summarise();
    card.classList.add("finished");
    await refresh();
  }
}

const line = (label, reason, remedy) =>
  el("li", {}, el("div.grow", {}, el("p.name", {}, label), el("p.muted.small", {}, reason)), remedy);
