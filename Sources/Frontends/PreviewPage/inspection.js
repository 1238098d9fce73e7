// What flipd says of the layers in the frame that shows, and how to read that. The page lays out nothing itself.

import { clamp } from "./dom.js";
import { fetchLayers } from "./server.js";

export class Inspection {
  constructor(player) {
    this.player = player;
    /** The last frame that was asked about. */
    this.known = {};
  }

  /** The layers at the playhead, in painting order. */
  layers() {
    const { scene, shownTime: time, gesture } = this.player;
    if (this.known.scene !== scene || this.known.time !== time || this.known.gesture !== gesture) {
      const layers = fetchLayers(scene, [time], gesture).then(([first]) => first, () => []);
      this.known = { scene, time, gesture, layers };
    }
    return this.known.layers;
  }

  /** Those at a pixel of the frame, or at most `slop` from it, the topmost first. */
  async layersAt(pixel, slop = 0) {
    const isSeen = ({ corners, pointer }) => corners && !pointer.split("/").includes("mask");
    return (await this.layers()).filter(layer => isSeen(layer) && isWithin(pixel, layer.corners, slop)).reverse();
  }
}

export const isSame = (one, other) => one.pointer === other.pointer && `${one.copies}` === `${other.copies}`;

/** Whether a layer is the one with this pointer and these copies, or lies in it. */
export function liesIn(layer, pointer, copies) {
  return `${layer.pointer}/`.startsWith(`${pointer}/`) && copies.every((copy, index) => copy === layer.copies[index]);
}

/** The point that one of a layer's matrices takes to this pixel. */
export function pointUnder([x, y], [across, down, depth]) {
  // Each of the pixel's two coordinates gives a line in the layer's plane, and the point is where they meet.
  const [a, b, c] = across.map((value, index) => value - x * depth[index]);
  const [d, e, f] = down.map((value, index) => value - y * depth[index]);
  return [(b * f - c * e) / (a * e - b * d), (c * d - a * f) / (a * e - b * d)];
}

/** The pixel to which one of a layer's matrices takes a point. */
export function pixelOf([x, y], matrix) {
  const [across, down, depth] = matrix.map(([a, b, c]) => a * x + b * y + c);
  return [across / depth, down / depth];
}

/** Whether a point is inside a convex outline, or at most `slop` from one of its sides. */
function isWithin([x, y], corners, slop) {
  const turns = new Set();
  for (const [index, [startX, startY]] of corners.entries()) {
    const [endX, endY] = corners[(index + 1) % corners.length];
    const [sideX, sideY, toX, toY] = [endX - startX, endY - startY, x - startX, y - startY];
    const along = clamp((toX * sideX + toY * sideY) / (sideX ** 2 + sideY ** 2 || 1), 0, 1);
    if (Math.hypot(toX - along * sideX, toY - along * sideY) <= slop) return true;
    turns.add(Math.sign(sideX * toY - sideY * toX));
  }
  return turns.size === 1 && !turns.has(0);
}
