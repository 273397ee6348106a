// One photo's answer. Painting on the photo asks again, about the same places.

import { preview } from "../api.js";
import { scaled } from "../ui/boxes.js";
import { action, button, el, empty, fill, percent } from "../ui/dom.js";
import { cutOut } from "../ui/portrait.js";
import { latestOnly } from "../ui/timing.js";
import { legend } from "./heat.js";
import { EYES, MOUTH, strokeAcross, weightUnder } from "./paint.js";
import { Stage } from "./stage.js";
import { fromLeft, resultLayout, verdict } from "./verdict.js";

const INVITATION = "Paint over part of a face, and watch the weights move away from it.";
const NO_PATCHES = "This model's method has no patches, and so no heat map.";

export async function photoResult({ gallery, api }, file, signal) {
  const [found, { bitmap, scale }] = await Promise.all([api.identify(file, signal), preview(file, signal)]);
  const clean = fromLeft(found.map((face) => resized(face, scale)));
  const stage = new Stage(bitmap, action(update));
  const heat = el("input", { type: "checkbox", checked: true });
  const finger = el("input", { type: "checkbox", onchange: () => (stage.fingerPaints = finger.checked) });
  const answers = el("div.stack", { ariaLive: "polite" });
  const nextTurn = latestOnly(signal);
  let faces = clean;
  let answered = []; // the strokes that `faces` speak of

  async function update() {
    const turn = nextTurn();
    const strokes = [...stage.strokes];
    stage.repaint();
    answers.ariaBusy = "true";
    try {
      faces = strokes.length ? await identifyPainted(turn) : clean;
      answered = strokes;
    } catch (error) {
      // Paint that got no answer comes off again, so that the picture and the cards agree.
      if (!turn.aborted) stage.strokes = [...answered];
      throw error;
    } finally {
      if (!turn.aborted) draw();
    }
  }

  async function identifyPainted(turn) {
    const places = gallery.input === "photo" ? clean.map(({ transform }) => transform) : [];
    const painted = await api.identifyAt(stage.toDataUrl(), places, turn);
    return painted.map((face, index) => ({ ...face, box: clean[index].box, number: clean[index].number }));
  }

  function draw() {
    stage.repaint();
    stage.show(faces, heat.checked);
    answers.ariaBusy = "false";
    fill(answers, faces.length
      ? faces.map(card)
      : empty("No face found", "Try a photo that shows more of the face."));
  }

  const card = (face, index) => verdict(face, gallery, {
    picture: faces.length > 1 && cutOut(stage.picture, face.box),
    remark: paintRemark(answered, clean[index], face),
  });
  const setStrokes = (strokes) => {
    stage.strokes = strokes;
    return update();
  };
  const cover = (label, part) =>
    button(label, () => setStrokes([...stage.strokes, ...clean.map((face) => strokeAcross(face, part))]));

  const hasPatches = clean.some(({ patches }) => patches.length);
  heat.onchange = () => stage.show(faces, heat.checked);
  draw();
  return resultLayout([stage.element, clean.length && [
    hasPatches && legend(),
    el("p.muted", {}, hasPatches ? INVITATION : NO_PATCHES),
    el("div.row.spread", {},
      el("div.row", {},
        cover("Cover eyes", EYES),
        cover("Cover mouth", MOUTH),
        button("Clear paint", () => setStrokes([]), ".quiet")),
      el("label.row.touch-only", {}, finger, "Paint by touch"),
      hasPatches && el("label.row", {}, heat, "Heat map")),
  ]], answers);
}

const resized = (face, scale) => ({
  ...face,
  box: scaled(face.box, scale),
  transform: face.transform.map((row) => row.map((value) => value * scale)),
});

function paintRemark(strokes, clean, painted) {
  const [before, after] = [clean, painted].map((face) => weightUnder(strokes, face));
  const lostName = clean.subject !== null && painted.subject !== clean.subject;
  return [
    lostName && `Without the paint, this was ${clean.subject}.`,
    before > 0 &&
      `The painted area had ${percent(before)} of the patches' weight. Now it has ${percent(after)}.`,
  ].filter(Boolean).join(" ");
}
