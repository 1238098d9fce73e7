// Turns a pointer, a finger or the keys into a gesture on the layer that they take hold of.

import { byId, clamp, now } from "./dom.js";
import { Gesture } from "./gesture.js";
import { fetchOutlines } from "./server.js";

/** In the screen's pixels: a press that moves less is a click, and one that misses by less is a hit. */
const LEAST_MOVE = 3;
const SLOP = 10;
/** A range that is no longer counts shares, as the default `[0, 1]` does, and not points. */
const LONGEST_SHARE_RANGE = 2;
/** The share of the range that an arrow key moves. */
const KEY_STEP = 0.05;
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const dragsOf = scene => (scene ? scene.animations.filter(animation => animation.drag) : []);

export class Dragging {
  constructor(player, stage, recording) {
    this.player = player;
    this.stage = stage;
    this.recording = recording;
    /** The outlines of the last frame that they were asked for. */
    this.known = {};
    /** The pointer that is down. */
    this.press = null;
    this.keyGesture = null;

    const { canvas } = stage;
    canvas.addEventListener("pointerdown", event => this.down(event));
    canvas.addEventListener("pointermove", event => (this.press ? this.move(event) : this.hover(event)));
    canvas.addEventListener("pointerup", event => this.up(event, (gesture, time) => gesture.lift(time)));
    canvas.addEventListener("pointercancel", event => this.up(event, gesture => gesture.cancel()));
    byId("key-drag").addEventListener("click", () => this.toggleKeys());
    byId("key-drag").addEventListener("keydown", event => this.pressKey(event));
    byId("key-drag").addEventListener("blur", () => this.endKeys(gesture => gesture.cancel()));
  }

  get isPossible() {
    return dragsOf(this.player.scene).length > 0;
  }

  /** How many of the canvas's points one pixel of the screen is. */
  get pixel() {
    return this.player.scene.size[0] / this.stage.canvas.clientWidth;
  }

  pointOf(event) {
    return this.stage.pointOf(event, this.player.scene.size);
  }

  async outlineAt(point) {
    const { scene, shownTime: time, gesture } = this.player;
    if (this.known.scene !== scene || this.known.time !== time || this.known.gesture !== gesture) {
      this.known = { scene, time, gesture, outlines: fetchOutlines(scene, time, gesture).catch(() => []) };
    }
    const outlines = await this.known.outlines;
    const topmost = slop => outlines.filter(({ corners }) => isWithin(point, corners, slop)).pop();
    return topmost(0) || topmost(SLOP * this.pixel);
  }

  async hover(event) {
    // While it plays, every frame would need its outlines.
    const outline = this.isPossible && !this.player.isPlaying && (await this.outlineAt(this.pointOf(event)));
    if (!this.press) this.stage.canvas.style.cursor = outline ? "grab" : "";
  }

  down(event) {
    if (!this.isPossible || this.press || event.button !== 0) return;
    const point = this.pointOf(event);
    // What the press has hit comes from flipd. Later events wait for that, and keep their order and their times.
    this.press = { pointer: event.pointerId, point, outline: this.outlineAt(point), gesture: null };
    this.stage.canvas.setPointerCapture(event.pointerId);
  }

  async move(event) {
    const { press } = this;
    if (press.pointer !== event.pointerId) return;
    const point = this.pointOf(event);
    const time = event.timeStamp / 1000;
    const outline = await press.outline;
    if (outline && !press.gesture) this.begin(press, outline, point, time);
    if (press.gesture) press.gesture.moveTo(press.coordinateOf(point), time);
  }

  async up(event, end) {
    const { press } = this;
    if (!press || press.pointer !== event.pointerId) return;
    this.press = null;
    await press.outline;
    this.stage.canvas.style.cursor = "";
    if (press.gesture) end(press.gesture, event.timeStamp / 1000);
  }

  /** Starts the press's gesture, once it has moved far enough along the drag's axis. */
  begin(press, outline, point, time) {
    const around = dragsOf(this.player.scene).filter(({ layer }) => `${outline.layer}/`.startsWith(`${layer}/`));
    const innermost = Math.max(...around.map(({ layer }) => layer.length));
    const animation = this.choose(around.filter(({ layer }) => layer.length === innermost));
    if (!animation) return;
    const axis = animation.drag.axis === "x" ? 0 : 1;
    const travel = point[axis] - press.point[axis];
    if (Math.abs(travel) < LEAST_MOVE * this.pixel) return;
    const sides = outline.corners.map(corner => corner[axis]);
    const room = { canvas: this.player.scene.size[axis], layer: Math.max(...sides) - Math.min(...sides) };
    const toCoordinate = coordinates(animation.drag.range, press.point[axis], Math.sign(travel), room);
    press.coordinateOf = place => toCoordinate(place[axis]);
    press.gesture = this.perform(animation, press.coordinateOf(press.point), time);
    this.stage.canvas.style.cursor = "grabbing";
  }

  /** Of several drags: the one that has just been tried, or else the one at the playhead, the next, or the last. */
  choose(drags) {
    const { gesture, shownTime } = this.player;
    const inOrder = [...drags].sort((one, other) => one.start - other.start);
    const tried = gesture && inOrder.find(({ pointer }) => pointer === gesture.animation);
    return tried || inOrder.find(({ end }) => end > shownTime) || inOrder.pop();
  }

  perform(animation, coordinate, time) {
    return new Gesture(this.player, animation, coordinate, time, gesture => {
      if (!gesture.isAbandoned) this.recording.take(gesture);
      else if (gesture === this.keyGesture) this.endKeys(() => gesture.cancel());
    });
  }

  toggleKeys() {
    if (this.keyGesture) return this.endKeys(gesture => gesture.lift(now()));
    const animation = this.choose(dragsOf(this.player.scene));
    this.keyGesture = this.perform(animation, animation.drag.range[0], now());
    this.recording.showKeys(true);
  }

  endKeys(end) {
    const gesture = this.keyGesture;
    if (!gesture) return;
    this.keyGesture = null;
    this.recording.showKeys(false);
    end(gesture);
  }

  pressKey(event) {
    const gesture = this.keyGesture;
    if (event.key === "Escape") this.endKeys(() => gesture.cancel());
    if (!gesture || !(event.key in KEY_DIRECTIONS)) return;
    event.preventDefault();
    const [low, high] = [...gesture.animation.drag.range].sort((one, other) => one - other);
    const step = KEY_DIRECTIONS[event.key] * KEY_STEP * (high - low);
    gesture.moveTo(clamp(gesture.coordinate + step, low, high), now());
  }
}

/**
 * Gives the function from the pointer's place along the axis to the drag's coordinate.
 *
 * Where the range lies on the canvas, the place is the coordinate. Otherwise the press counts as the range's start. A
 * range of shares is then as long as the layer, in the `direction` in which the pointer sets off.
 */
function coordinates([from, to], press, direction, room) {
  const length = to - from;
  if (Math.abs(length) <= LONGEST_SHARE_RANGE) {
    const distance = direction * Math.max(room.layer, room.canvas / 4);
    return place => from + ((place - press) / distance) * length;
  }
  const middle = from + length / 2;
  const isOnCanvas = middle > 0 && middle < room.canvas && (press - from) / length < 1;
  return isOnCanvas ? place => place : place => from + place - press;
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
