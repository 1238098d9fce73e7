// What the pointer does over the frame, other than a drag: it tells its place, selects, and measures boxes and corners.

import { byId, clamp, copyText, element, oneLine, rounded } from "./dom.js";
import { isSame, pixelOf, pointUnder } from "./inspection.js";
import { outline } from "./overlay.js";
import { LEAST_MOVE } from "./stage.js";

const INVITATION = "Drag a box over an image for its view or crop.";
const CORNERS = ["top left", "top right", "bottom right", "bottom left"];
const DIGITS = { points: 1, units: 4, zoom: 2, percent: 1 };
const MOST_ZOOM = 1000;

export class Pointing {
  constructor(player, stage, inspection, selection, dragging) {
    Object.assign(this, { player, stage, inspection, selection, dragging });
    this.hasViewsColumn = false;
    /** The pointer that is down. */
    this.press = null;
    /** The pixels that have been clicked, while corners are being picked. */
    this.corners = null;
    this.hovered = null;

    const { canvas } = stage;
    canvas.addEventListener("pointerdown", event => this.down(event));
    canvas.addEventListener("pointermove", event => this.move(event));
    canvas.addEventListener("pointerup", event => this.up(event));
    canvas.addEventListener("pointercancel", () => (this.press = null));
    canvas.addEventListener("pointerleave", () => this.tellPlace(null));
    byId("pick-corners").addEventListener("click", () => this.pickCorners(!this.corners));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.pickCorners(false));
    // A mark belongs to the picture that it was made on.
    player.addEventListener("change", () => this.press || this.corners || outline("marked", []));
    this.say(INVITATION);
  }

  say(text) {
    byId("measure-hint").textContent = text;
  }

  /** The selected layer if it has an image here, and else the topmost that has. Null if that cannot be measured. */
  async imageAt(pixel) {
    const images = (await this.inspection.layersAt(pixel)).filter(layer => showsImageAt(layer, pixel));
    const image = images.find(layer => this.selection.layer && isSame(layer, this.selection.layer)) || images[0];
    return image && image.imageMatrix ? image : null;
  }

  inPoints(pixel) {
    return pixel.map(value => value / this.player.scene.pixelRatio);
  }

  async tellPlace(pixel) {
    this.hovered = pixel;
    // While it plays, every frame would need its layers.
    const image = pixel && !this.player.isPlaying && (await this.imageAt(pixel));
    if (pixel !== this.hovered) return;
    const points = pixel && `${roundedAll(this.inPoints(pixel), DIGITS.points).join(", ")} pt`;
    const inImage = image && roundedAll(pointUnder(pixel, image.imageMatrix), DIGITS.units);
    const units = image && `${inImage.join(", ")} of ${fileOf(image)}`;
    byId("place").textContent = [points, units].filter(Boolean).join(" · ");
  }

  down(event) {
    if (!this.player.scene || this.press || event.button !== 0) return;
    const pixel = this.stage.pixelOf(event);
    this.press = { pointer: event.pointerId, pixel, hasMoved: false, image: this.imageAt(pixel) };
    this.press.isDrag = !this.corners && !event.shiftKey && this.dragging.takeHold(event);
    this.stage.canvas.setPointerCapture(event.pointerId);
  }

  async move(event) {
    const { press } = this;
    const pixel = this.stage.pixelOf(event);
    if (!press || press.pointer !== event.pointerId) return this.tellPlace(pixel);
    press.hasMoved = press.hasMoved || this.hasMoved(press, pixel);
    const image = await press.image;
    if ((await press.isDrag) || press !== this.press || !press.hasMoved || this.corners) return;
    if (this.player.isPlaying) this.player.hold();
    const corners = image ? cornersOf(boxOn(image, press.pixel, pixel)) : [];
    if (image) outline("marked", [corners.map(corner => pixelOf(corner, image.imageMatrix))]);
    this.tellPlace(pixel);
  }

  hasMoved(press, [x, y]) {
    return Math.hypot(x - press.pixel[0], y - press.pixel[1]) >= LEAST_MOVE * this.stage.pixelsPerScreenPixel;
  }

  async up(event) {
    const { press } = this;
    if (!press || press.pointer !== event.pointerId) return;
    const pixel = this.stage.pixelOf(event);
    this.press = null;
    const image = await press.image;
    if (press.hasMoved && (await press.isDrag)) return;
    if (this.corners) return this.addCorner(pixel);
    if (!press.hasMoved) return this.selection.pick(pixel);
    if (image) this.offerBox(image, boxOn(image, press.pixel, pixel));
    else this.offer([], "No image can be measured where that box starts.");
  }

  offerBox(layer, box) {
    if (roundedAll(box.slice(2), DIGITS.units).includes(0)) return this.offer([], "That box is empty.");
    const { center, zoom } = viewOf(layer, box);
    const cell = `${center.map(share => `${rounded(share * 100, DIGITS.percent)}%`).join(" ")} ${zoom}x`;
    // Both of its sides are rounded, so that it cannot end past the image.
    const [left, top, right, bottom] = roundedAll([box[0], box[1], box[0] + box[2], box[1] + box[3]], DIGITS.units);
    const crop = roundedAll([left, top, right - left, bottom - top], DIGITS.units);
    const keys = [`"view": ${oneLine({ center, zoom })}`, `"crop": ${oneLine(crop)}`];
    if (this.hasViewsColumn) return this.offer([cell], `For the column views, in the row of ${fileOf(layer)}.`);
    const { view, focus } = layer.values;
    const rival = view ? "view" : `${focus}` !== "0.5,0.5" && "focus";
    const advice = `Either shows that part of ${fileOf(layer)}. Paste one into its face, at line ${layer.faceLine}`;
    this.offer(keys, rival ? `${advice}, in place of its "${rival}".` : `${advice}.`);
  }

  pickCorners(isOn) {
    this.corners = isOn ? [] : null;
    byId("pick-corners").setAttribute("aria-pressed", isOn);
    this.stage.canvas.classList.toggle("picking", isOn);
    if (isOn && this.player.isPlaying) this.player.hold();
    outline("marked", []);
    this.offer([], isOn ? `Click the ${CORNERS[0]} corner.` : INVITATION);
  }

  async addCorner(pixel) {
    const { corners } = this;
    corners.push(pixel);
    outline("marked", [corners]);
    if (corners.length < CORNERS.length) return this.say(`Click the ${CORNERS[corners.length]} corner.`);
    this.pickCorners(false);
    outline("marked", [corners]);
    if (!isConvex(corners)) return this.say("Those corners cross or cave in. Pick them again, in order.");
    const selected = this.selection.layer;
    const layer = selected && (await this.inspection.layers()).find(one => isSame(one, selected) && one.parentMatrix);
    const places = corners.map(corner => (layer ? pointUnder(corner, layer.parentMatrix) : this.inPoints(corner)));
    const text = `"corners": ${oneLine(places.map(place => roundedAll(place, DIGITS.points)))}`;
    this.offer([text], layer ? `For ${layer.name}, or for a layer beside it.` : "For a layer on the canvas.");
  }

  /** Shows texts, each with a button that copies it. */
  offer(texts, advice) {
    this.say(advice);
    const rows = texts.map(text => {
      const shown = element("pre", { tabIndex: 0 }, text);
      const button = element("button", { onclick: async () => this.say(`${await copyText(shown)} ${advice}`) }, "Copy");
      return element("div", { className: "line" }, shown, button);
    });
    byId("measures").replaceChildren(...rows);
  }
}

const fileOf = ({ values }) => (values.image || values.video).split("/").pop();

/** A bent image and a book count as filling their layers, so that what they hide is not measured. */
function showsImageAt({ imageMatrix, values: { image, video, book, crop } }, pixel) {
  if (!imageMatrix) return Boolean(image || video || book);
  const units = roundedAll(pointUnder(pixel, imageMatrix), DIGITS.units);
  return units.every((value, axis) => value >= crop[axis] && value <= crop[axis] + crop[axis + 2]);
}

function isConvex(corners) {
  const turns = corners.map(([x, y], index) => {
    const [[nextX, nextY], [lastX, lastY]] = [1, 2].map(step => corners[(index + step) % corners.length]);
    return Math.sign((nextX - x) * (lastY - nextY) - (nextY - y) * (lastX - nextX));
  });
  return turns.every(turn => turn !== 0 && turn === turns[0]);
}

const roundedAll = (values, digits) => values.map(value => rounded(value, digits));

/** `[x, y, width, height]` in the image's units, between two pixels. It stays inside what the layer's crop shows. */
function boxOn({ imageMatrix, values: { crop } }, start, end) {
  const [one, other] = [start, end].map(pixel =>
    pointUnder(pixel, imageMatrix).map((value, axis) => clamp(value, crop[axis], crop[axis] + crop[axis + 2])),
  );
  const near = one.map((value, axis) => Math.min(value, other[axis]));
  return [...near, ...one.map((value, axis) => Math.abs(value - other[axis]))];
}

const cornersOf = ([x, y, width, height]) => [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];

/** The closest view that shows all of a box. */
function viewOf({ matrix, imageMatrix, values: { crop, size, view } }, box) {
  const [near, , far] = cornersOf(box).map(corner => pointUnder(pixelOf(corner, imageMatrix), matrix));
  const closer = Math.min(...size.map((side, axis) => side / (far[axis] - near[axis])));
  const center = [0, 1].map(axis => (box[axis] + box[axis + 2] / 2 - crop[axis]) / crop[axis + 2]);
  const zoom = clamp(closer * (view ? view.zoom : 1), 1, MOST_ZOOM);
  return { center: roundedAll(center, DIGITS.units), zoom: rounded(zoom, DIGITS.zoom) };
}
