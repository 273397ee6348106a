// A clip's answer: a card for each appearance, which can bring its best frame into view.

import { namedBoxes, stage } from "../ui/boxes.js";
import { button, el, empty, fill } from "../ui/dom.js";
import { numbered, resultLayout, verdict } from "./verdict.js";

export const CLIPS = "video/*,.mkv,.mjpeg,.mjpg";
export const isClip = ({ type, name }) =>
  type.startsWith("video/") || /\.(mp4|mov|webm|mkv|avi|mjpe?g)$/i.test(name);

export async function clipResult({ gallery, api }, file, signal) {
  const tracks = numbered(await api.identifyClip(file, signal));
  const video = await playable(file, signal);
  const marks = el("div");

  function show(track) {
    video.pause();
    video.currentTime = bestMoment(track);
    // The box fits one frame alone, so it goes when the clip moves on.
    video.onseeking = null;
    video.onseeked = () => {
      fill(marks, namedBoxes([track], sizeOf(video)));
      video.onplay = video.onseeking = () => fill(marks);
      video.onseeked = null;
    };
  }
  const card = (track) => verdict(track, gallery, {
    remark: el("div.row.spread", {},
      `Seen from ${track.start.toFixed(1)} s to ${track.end.toFixed(1)} s.`,
      video && button("Show", () => show(track))),
  });

  if (video && tracks.length) show(tracks[0]);
  return resultLayout(
    video ? stage(sizeOf(video), video, marks) : el("p.muted", {}, "This browser cannot play the clip."),
    el("div.stack", {},
      tracks.length ? tracks.map(card) : empty("No face found", "Nobody's face shows in this clip.")));
}

export const sizeOf = (video) => ({ width: video.videoWidth, height: video.videoHeight });

/** Null for a clip that only the service can read. */
function playable(file, signal) {
  const src = URL.createObjectURL(file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const video = el("video", { src, controls: true, muted: true, playsInline: true });
  return new Promise((resolve) => {
    video.onloadedmetadata = () => resolve(video.videoWidth ? video : null);
    video.onerror = () => resolve(null);
  });
}

/** In seconds, just inside the frame, so that rounding does not show the one before. */
function bestMoment({ start, end, first_frame, last_frame, best_frame }) {
  return start + (end - start) * (best_frame - first_frame) / (last_frame - first_frame || 1) + 0.005;
}
