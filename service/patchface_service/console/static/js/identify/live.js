// The webcam, with names. Short runs of its frames are identified, one run after another.

import { isPassing } from "../problems.js";
import { namedBoxes, stage } from "../ui/boxes.js";
import { frameOf, withCamera } from "../ui/camera.js";
import { button, el, fill } from "../ui/dom.js";
import { pause } from "../ui/timing.js";
import { sizeOf } from "./clip.js";
import { fromLeft, resultLayout, verdict } from "./verdict.js";

const FRAMES_A_RUN = 3;
const SECONDS_APART = 0.12;
const RETRY_SECONDS = 1;

/** Fills `container`, and resolves once `signal` has aborted and the webcam is off. */
export const showLive = (container, { gallery, api }, signal, stop) => withCamera(async (video) => {
  signal.throwIfAborted();
  const marks = el("div");
  const answers = el("div.stack");
  const status = el("p.muted.grow", { role: "status" }, "Looking…");
  fill(container, resultLayout([
    stage(sizeOf(video), video, marks),
    el("div.row.spread", {}, status, button("Stop", stop, "", { name: "live" })),
  ], answers));

  function draw(faces, words) {
    fill(marks, namedBoxes(faces, sizeOf(video)));
    fill(answers, faces.map((face) => verdict(face, gallery, { isBrief: true })));
    fill(status, words);
  }

  while (!signal.aborted) {
    try {
      const faces = await lookOnce(video, api, signal);
      draw(faces, faces.length ? "Live. Nothing is stored." : "No face is in view.");
    } catch (error) {
      if (!isPassing(error)) throw error;
      // A name that stayed would be pinned on whoever comes next.
      draw([], `${error.message} Trying again…`);
      await pause(RETRY_SECONDS, signal);
    }
  }
});

/** The faces that are still in view at the end of a run, as the mirrored video shows them. */
async function lookOnce(video, api, signal) {
  const frames = [];
  while (frames.length < FRAMES_A_RUN) {
    await pause(SECONDS_APART, signal);
    signal.throwIfAborted();
    frames.push(await frameOf(video));
  }
  const tracks = await api.identifyFrames(frames, signal);
  const mirrored = (box) => ({ ...box, x: video.videoWidth - box.x - box.width });
  return fromLeft(tracks
    .filter(({ last_frame }) => last_frame === FRAMES_A_RUN - 1)
    .map((track) => ({ ...track, box: mirrored(track.box) })));
}
