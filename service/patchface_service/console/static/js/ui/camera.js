import { dialog } from "./dialog.js";
import { el } from "./dom.js";

/** One webcam picture as a File, or null if dismissed. */
export async function takePhoto() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers offer the webcam only on localhost or over HTTPS.");
  }
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode: "user", width: { ideal: 1280 } } })
    .catch((error) => {
      throw new Error(`The webcam cannot be used: ${error.message}.`);
    });
  const video = el("video", { srcObject: stream, muted: true, playsInline: true });
  try {
    await video.play();
    return await dialog("Webcam", video, { label: "Take photo", submit: () => frameOf(video) });
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

async function frameOf(video) {
  const canvas = el("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
  return new File([blob], "webcam.jpg", { type: blob.type });
}
