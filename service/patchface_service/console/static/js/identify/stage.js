// The picture, the paint on it, and above both the heat map and the boxes.

import { canvasOf, namedBoxes, stage } from "../ui/boxes.js";
import { el } from "../ui/dom.js";
import { faceMatrix, heatImage } from "./heat.js";
import { drawStrokes } from "./paint.js";

const OVERLAY_SIDE = 1100;
const BRUSH_SHARE_OF_FACE = 0.22;

/** Faces and strokes are in pixels of `bitmap`. */
export class Stage {
  strokes = [];
  #faces = [];
  #boxes = el("div");

  constructor(bitmap, onPainted) {
    const { width, height } = (this.bitmap = bitmap);
    const zoom = OVERLAY_SIDE / Math.max(width, height);
    this.picture = canvasOf(bitmap);
    this.overlay = el("canvas.paint", { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) });
    this.element = stage(bitmap, this.picture, this.overlay, this.#boxes);
    this.#followPointer(onPainted);
  }

  /** Otherwise a finger scrolls the page. */
  set fingerPaints(isOn) {
    this.overlay.classList.toggle("by-finger", isOn);
  }

  repaint() {
    const context = this.#cleared(this.picture);
    context.drawImage(this.bitmap, 0, 0);
    drawStrokes(context, this.strokes);
  }

  toDataUrl() {
    return this.picture.toDataURL("image/jpeg", 0.95);
  }

  show(faces, withHeat) {
    this.#faces = faces;
    const context = this.#cleared(this.overlay);
    for (const face of faces) {
      if (withHeat && face.patches.length) drawHeat(context, face);
    }
    this.#boxes.replaceWith((this.#boxes = namedBoxes(faces, this.bitmap)));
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
    const pointOf = ({ offsetX, offsetY }) => {
      const pixel = bitmap.width / overlay.clientWidth;
      return { x: offsetX * pixel, y: offsetY * pixel };
    };
    const extend = (event) => {
      stroke.points.push(pointOf(event));
      this.repaint();
    };
    overlay.onpointerdown = (event) => {
      const scrolls = event.pointerType !== "mouse" && !overlay.matches(".by-finger");
      if (event.button !== 0 || scrolls || !this.#faces.length) return;
      overlay.setPointerCapture(event.pointerId);
      overlay.getContext("2d").reset();
      const width = BRUSH_SHARE_OF_FACE * nearest(this.#faces, pointOf(event)).box.width;
      this.strokes.push((stroke = { points: [], width }));
      extend(event);
    };
    overlay.onpointermove = (event) => stroke && extend(event);
    overlay.onlostpointercapture = () => {
      if (stroke) onPainted();
      stroke = null;
    };
  }
}

function nearest(faces, { x, y }) {
  const distance = ({ box }) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
  return faces.reduce((best, face) => (distance(face) < distance(best) ? face : best));
}

function drawHeat(context, face) {
  context.save();
  context.setTransform(context.getTransform().multiply(faceMatrix(face)));
  context.imageSmoothingQuality = "high";
  context.drawImage(heatImage(face.patches), 0, 0, 1, 1);
  context.restore();
}
