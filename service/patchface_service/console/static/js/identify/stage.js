// The picture, the paint on it, and above both the boxes and the heat map.

import { el } from "../ui/dom.js";
import { faceMatrix, heatImage } from "./heat.js";
import { drawStrokes } from "./paint.js";

const LONGEST_SIDE = 2048;
const OVERLAY_WIDTH = 1100;
const BRUSH_SHARE_OF_FACE = 0.22;
const [NAMED, UNNAMED] = ["#34d399", "#fbbf24"];

/** Faces and strokes are in pixels of `bitmap`, though a large one is drawn smaller. */
export class Stage {
  strokes = [];
  #faces = [];
  #brush;

  constructor(bitmap, onPainted) {
    const { width, height } = (this.bitmap = bitmap);
    this.scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
    this.#brush = BRUSH_SHARE_OF_FACE * Math.min(width, height);
    this.picture = canvasFor(bitmap, this.scale);
    this.overlay = canvasFor(bitmap, OVERLAY_WIDTH / Math.max(width, height));
    this.element = el("div.stage", { role: "img", ariaLabel: "The photo, with each face's weights" },
      this.picture, this.overlay);
    this.element.style.setProperty("--aspect", width / height);
    this.#followPointer(onPainted);
    this.repaint();
  }

  repaint() {
    const context = this.#cleared(this.picture);
    context.drawImage(this.bitmap, 0, 0);
    drawStrokes(context, this.strokes);
  }

  /** The painted picture, which is `scale` times the size of the original. */
  toBlob() {
    return new Promise((resolve) => this.picture.toBlob(resolve, "image/png"));
  }

  show(faces, withHeat) {
    this.#faces = faces;
    const context = this.#cleared(this.overlay);
    for (const face of faces) {
      if (withHeat && face.patches.length) drawHeat(context, face);
    }
    const pixel = this.bitmap.width / (this.overlay.clientWidth || OVERLAY_WIDTH);
    for (const face of faces) drawBox(context, face, pixel);
  }

  #cleared(canvas) {
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(canvas.width / this.bitmap.width, canvas.height / this.bitmap.height);
    return context;
  }

  #followPointer(onPainted) {
    const { overlay, bitmap } = this;
    let stroke = null;
    const extend = ({ offsetX, offsetY }) => {
      const pixel = bitmap.width / overlay.clientWidth;
      stroke.points.push({ x: offsetX * pixel, y: offsetY * pixel });
      this.repaint();
    };
    overlay.onpointerdown = (event) => {
      if (event.button !== 0) return;
      overlay.setPointerCapture(event.pointerId);
      overlay.getContext("2d").reset();
      if (this.#faces.length) this.#brush = BRUSH_SHARE_OF_FACE * this.#faces[0].box.width;
      this.strokes.push((stroke = { points: [], width: this.#brush }));
      extend(event);
    };
    overlay.onpointermove = (event) => stroke && extend(event);
    overlay.onlostpointercapture = () => {
      stroke = null;
      onPainted();
    };
  }
}

const canvasFor = ({ width, height }, scale) =>
  el("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });

function drawHeat(context, face) {
  context.save();
  context.setTransform(context.getTransform().multiply(faceMatrix(face)));
  context.imageSmoothingQuality = "high";
  context.drawImage(heatImage(face.patches), 0, 0, 1, 1);
  context.restore();
}

/** `pixel` is the size of one screen pixel in the picture. */
function drawBox(context, { box: { x, y, width, height }, subject }, pixel) {
  const colour = subject === null ? UNNAMED : NAMED;
  const label = subject ?? "Unknown";
  const tag = 22 * pixel;
  const top = y >= tag ? y - tag : y;
  Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 2 * pixel });
  context.font = `600 ${13 * pixel}px Inter, system-ui, sans-serif`;
  context.strokeRect(x, y, width, height);
  context.fillRect(x - pixel, top, context.measureText(label).width + 16 * pixel, tag);
  context.fillStyle = "#111";
  context.fillText(label, x + 7 * pixel, top + 16 * pixel);
}

/** A face that was found in a picture of `scale` times the size, in pixels of the original. */
export function unscaled(face, scale) {
  const box = Object.entries(face.box).map(([name, value]) => [name, value / scale]);
  const transform = face.transform.map((row) => row.map((value) => value / scale));
  return { ...face, box: Object.fromEntries(box), transform };
}
