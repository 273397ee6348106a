import { dialog } from "./dialog.js";
import { el } from "./dom.js";

/** Resolves to what `use` does with a playing video of the webcam, which is then switched off. */
export async function withCamera(use) {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers offer the webcam only on localhost or over HTTPS.");
  }
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode: "user", width: { ideal: 1280 } } })
    .catch((error) => {
      throw new Error(`The webcam cannot be used: ${error.message}.`);
    });
  const video = el("video.mirrored", { srcObject: stream, muted: true, playsInline: true });
  try {
    await video.play();
    return await use(video);
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/** One webcam picture as a File, or null if dismissed. */
export const takePhoto = () =>
  withCamera((video) => dialog("Webcam", video, { label: "Take photo", submit: () => frameOf(video) }));

export async function frameOf(video) {
  if (!video.srcObject.active) throw new Error("The webcam has been disconnected.");
  const canvas = el("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
  return new File([blob], "webcam.jpg", { type: blob.type });
}
