// The frame, at its natural size or fitted to the window.

import { byId } from "./dom.js";

/** What a frame that has to shrink anyway leaves for the bars, in pixels. */
const ROOM_FOR_BARS = 120;
const LEAST_ROOM = 120;
const MARGIN = 16;
/** In the screen's pixels: a press that moves less is a click. */
export const LEAST_MOVE = 3;

export class Stage {
  constructor() {
    this.canvas = byId("frame");
    this.context = this.canvas.getContext("2d");
    this.isFullSize = false;
    new ResizeObserver(() => this.place()).observe(byId("view"));
    addEventListener("resize", () => this.layOut());
    byId("zoom").addEventListener("click", () => {
      this.isFullSize = !this.isFullSize;
      this.place();
    });
  }

  paint(image) {
    const { canvas } = this;
    if (canvas.hidden || canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height, hidden: false });
      this.layOut();
    }
    this.context.putImageData(image, 0, 0);
  }

  /** Replaces a part of the frame that shows. */
  patch(image, x, y) {
    this.context.putImageData(image, x, y);
  }

  /** Says whether another frame is on its way. */
  setBusy(isBusy) {
    this.canvas.setAttribute("aria-busy", isBusy);
  }

  /** The frame comes first: it takes room from the bars rather than shrink. */
  layOut() {
    const view = byId("view");
    const free = innerHeight - document.querySelector("header").offsetHeight - byId("transport").offsetHeight;
    const height = this.canvas.height * Math.min(view.clientWidth / this.canvas.width, 1);
    const comfortable = Math.min(height + 2 * MARGIN, free - ROOM_FOR_BARS);
    const room = height <= free ? Math.max(height, comfortable) : comfortable;
    view.style.setProperty("--room", `${Math.ceil(Math.max(room, LEAST_ROOM))}px`);
    this.place();
  }

  /** Puts the frame in the middle, on whole pixels so that none is blurred. */
  place() {
    const { width, height, style } = this.canvas;
    const { clientWidth, clientHeight } = byId("view");
    const fitted = Math.min(clientWidth / width, clientHeight / height, 1);
    const scale = this.isFullSize ? 1 : fitted;
    style.width = `${Math.round(width * scale)}px`;
    style.height = `${Math.round(height * scale)}px`;
    style.left = `${Math.max(Math.floor((clientWidth - width * scale) / 2), 0)}px`;
    style.top = `${Math.max(Math.floor((clientHeight - height * scale) / 2), 0)}px`;
    for (const key of ["left", "top", "width", "height"]) byId("overlay").style[key] = style[key];
    byId("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
    byId("stage").classList.toggle("full-size", this.isFullSize);
    const zoom = byId("zoom");
    zoom.hidden = this.canvas.hidden || fitted === 1;
    zoom.textContent = `${Math.floor(scale * 100)}%`;
    zoom.setAttribute("aria-pressed", this.isFullSize);
  }

  get pixelsPerScreenPixel() {
    return this.canvas.width / this.canvas.clientWidth;
  }

  /** Where a pointer is, in the frame's pixels. */
  pixelOf(event) {
    const { width, height } = this.canvas;
    const box = this.canvas.getBoundingClientRect();
    return [((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height];
  }
}
