// The ways forward for a photo that was refused, or enrolled with a warning.

import { preview } from "../api.js";
import { canvasOf, onBox, scaled, stage } from "../ui/boxes.js";
import { dialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { askForName } from "./names.js";
import { deletePhoto, movePhoto } from "./photos.js";

/** Gives [label, work] for each way that the key allows. */
export function remedies(entry, context) {
  if (entry.error) return afterRefusal(entry, context).filter(Boolean);
  return entry.warnings.length ? afterWarning(entry, context).filter(Boolean) : [];
}

function afterRefusal(entry, { api, may, upload }) {
  const { code, subject: owner, sample, boxes } = entry.error;
  const resend = (changes) => upload.send([entry], changes);
  const force = () => resend({ options: { ...entry.options, force: true }, accepted: [code] });
  const rename = ["Use another name", async () => {
    const options = { label: "Enrol", ifTaken: "This one is added to them." };
    const subject = await askForName("Who is this?", await api.subjects(), options);
    if (subject) resend({ subject });
  }];
  const choose = async () => {
    const face = await chooseFace(entry, boxes);
    if (face !== null) resend({ options: { face } });
  };
  const move = async () => {
    const moved = await movePhoto(api, { id: sample, subject: owner }, entry.subject);
    if (moved) resend({ subject: moved.subject });
  };
  return {
    several_faces: [["Choose the face", choose]],
    poor_quality: [["Enrol anyway", force]],
    already_enrolled: [
      owner ? [`Add to ${owner}`, () => resend({ subject: owner })] : rename,
      [`Enrol as ${entry.subject} anyway`, force],
    ],
    different_person: [rename, may("admin") && ["It is them: enrol anyway", force]],
    duplicate_image: [may("admin") && [`Move it to ${entry.subject}`, move]],
    name_too_long: [rename],
    invalid_name: [rename],
    ambiguous_name: [rename],
  }[code] ?? [];
}

function afterWarning(entry, { api, may, upload }) {
  const { sample, subject } = entry;
  // A wrong face that was enrolled first has turned away the person's right ones.
  const turnedAway = () =>
    upload.having("skipped")
      .filter((each) => each.subject === subject && each.error?.code === "different_person");
  const keep = async () => {
    if (sample.doubtful && may("admin")) await api.moveSample(sample.id, sample.subject);
    upload.update([entry], { warnings: [] });
  };
  const remove = async () => {
    if (!(await deletePhoto(api, sample))) return;
    upload.update([entry], { state: "removed", warnings: [] });
    upload.send(turnedAway());
  };
  const choose = async () => {
    const face = await chooseFace(entry, (await api.detect(entry.file)).map(({ box }) => box));
    if (face === null) return;
    if (face === 0) return keep();
    await api.deleteSample(sample.id);
    upload.send([entry], { options: { face } });
    upload.send(turnedAway());
  };
  const wasGuessed = entry.warnings.some(({ code }) => code === "other_faces");
  return [
    may("admin") && wasGuessed && ["Choose the face", choose],
    ["Keep", keep],
    may("admin") && ["Remove", remove],
  ];
}

/** Resolves to the position of the box that was clicked, or to null. */
async function chooseFace({ file, subject }, boxes) {
  const { bitmap, scale } = await preview(file);
  const fromLeft = [...boxes.entries()].sort(([, a], [, b]) => a.x - b.x);
  const choices = fromLeft.map(([value, box], place) =>
    onBox(el("button.box", { value, ariaLabel: `Face ${place + 1} from the left` }),
      scaled(box, scale), bitmap));
  const content = [
    el("p.muted", {}, "Click their face."),
    stage(bitmap, canvasOf(bitmap), el("div.boxes", {}, choices)),
  ];
  return dialog(`Which one is ${subject}?`, content, { submit: ({ value }) => Number(value), wide: true });
}
