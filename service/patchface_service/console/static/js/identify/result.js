// One photo's answer. Painting on the photo asks again.

import { action, button, el, fill, percent } from "../ui/dom.js";
import { legend } from "./heat.js";
import { EYES, MOUTH, strokeAcross, weightUnder } from "./paint.js";
import { Stage, unscaled } from "./stage.js";
import { verdicts } from "./verdict.js";

const INVITATION = "Paint over part of the face, and watch the weights move away from it.";

/** Fills `container`, which must be in the page already. */
export async function showResult(container, api, file, signal) {
  const { faces } = await api.identify(file, signal);
  const answers = el("div.stack.verdicts", { ariaLive: "polite" }, verdicts(faces));
  const card = el("section.card");
  const bitmap = await createImageBitmap(file).catch(() => null);
  // The server reads formats that browsers cannot, such as HEIC, and then draws the picture too.
  const drawn = bitmap ? null : await createImageBitmap(await api.explain(file, signal));
  signal.throwIfAborted();
  fill(container, el("div.result", {}, card, answers));
  if (bitmap) paintable(card, answers, api, bitmap, faces);
  else fixed(card, drawn);
}

function fixed(card, bitmap) {
  const stage = new Stage(bitmap);
  stage.overlay.remove();
  fill(card, stage.element, el("p.muted", {}, "To paint on a photo, use a JPEG or a PNG."));
}

function paintable(card, answers, api, bitmap, cleanFaces) {
  const stage = new Stage(bitmap, action(update));
  const [clean] = cleanFaces;
  const hint = el("p.muted", { role: "status" });
  const heat = el("input", { type: "checkbox", checked: true });
  let faces = cleanFaces;
  let asking = new AbortController();

  async function update() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    stage.repaint();
    card.parentElement.ariaBusy = "true";
    try {
      faces = stage.strokes.length ? await identifyPainted(signal) : cleanFaces;
    } finally {
      if (!signal.aborted) card.parentElement.ariaBusy = "false";
    }
    fill(answers, verdicts(faces));
    draw();
  }

  async function identifyPainted(signal) {
    const answer = await api.identify(await stage.toBlob(), signal);
    return answer.faces.map((face) => unscaled(face, stage.scale));
  }

  function draw() {
    stage.show(faces, heat.checked);
    fill(hint, explanation(stage.strokes, cleanFaces, faces));
  }

  const setStrokes = (strokes) => {
    stage.strokes = strokes;
    return update();
  };
  const cover = (label, part) =>
    button(label, () => setStrokes([...stage.strokes, strokeAcross(clean, part)]));

  heat.onchange = draw;
  fill(card,
    stage.element,
    clean?.patches.length && legend(),
    hint,
    el("div.row.spread", {},
      el("div.row", {},
        clean && [cover("Cover eyes", EYES), cover("Cover mouth", MOUTH)],
        button("Clear paint", () => setStrokes([]), ".quiet")),
      clean?.patches.length && el("label.row", {}, heat, "Heat map")));
  draw();
}

function explanation(strokes, cleanFaces, faces) {
  if (!faces.length) return strokes.length ? "The face was lost. Clear the paint to try again." : "";
  if (!faces[0].patches.length) return "This model's method has no patches, and so no heat map.";
  if (!strokes.length) return INVITATION;
  const [before, after] = [cleanFaces, faces].map((all) =>
    percent(Math.max(0, ...all.map((face) => weightUnder(strokes, face)))));
  return `The painted area had ${before} of the patches' weight. Now it has ${after}.`;
}
