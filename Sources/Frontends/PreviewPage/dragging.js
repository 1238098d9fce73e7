// Turns a pointer, a finger or the keys into a gesture on the layer that they take hold of.

import { byId, clamp, now } from "./dom.js";
import { Gesture } from "./gesture.js";
import { isSame, liesIn } from "./inspection.js";
import { fetchHold } from "./server.js";
import { LEAST_MOVE } from "./stage.js";

/** In the screen's pixels: a press that misses by less is a hit. */
const SLOP = 10;
/** A range that is no longer counts shares, as the default `[0, 1]` does, and not points. */
const LONGEST_SHARE_RANGE = 2;
/** The share of the range that an arrow key moves. */
const KEY_STEP = 0.05;
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const dragsOf = scene => (scene ? scene.animations.filter(animation => animation.drag) : []);

export class Dragging {
  constructor(player, stage, inspection, recording) {
    this.inspection = inspection;
    this.player = player;
    this.stage = stage;
    this.recording = recording;
    /** The pointer that is down. */
    this.press = null;
    this.keyGesture = null;

    const { canvas } = stage;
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

  /** In the canvas's points. */
  pointOf(event) {
    return this.stage.pixelOf(event).map(value => value / this.player.scene.pixelRatio);
  }

  /** The drag that a press there would perform, with its layer's corners. Null when it would hit none. */
  async targetAt(event) {
    const pixel = this.stage.pixelOf(event);
    const drags = dragsOf(this.player.scene);
    for (const slop of [0, SLOP * this.stage.pixelsPerScreenPixel]) {
      for (const hit of await this.inspection.layersAt(pixel, slop)) {
        const around = drags.filter(({ layer, copies }) => liesIn(hit, layer, copies));
        const innermost = Math.max(...around.map(({ layer }) => layer.length));
        const animation = this.choose(around.filter(({ layer }) => layer.length === innermost));
        if (!animation) continue;
        const dragged = { pointer: animation.layer, copies: animation.copies };
        const own = (await this.inspection.layers()).find(layer => isSame(layer, dragged));
        return { animation, corners: (own && own.corners) || hit.corners };
      }
    }
    return null;
  }

  async hover(event) {
    // While it plays, every frame would need its layers.
    const target = this.isPossible && !this.player.isPlaying && (await this.targetAt(event));
    if (!this.press) this.stage.canvas.style.cursor = target ? "grab" : "";
  }

  /** For a press on the frame. Gives whether it has hit a layer that can be dragged. */
  async takeHold(event) {
    if (!this.isPossible || this.press) return false;
    const { scene, shownTime, gesture } = this.player;
    // What the press has hit comes from flipd. Later events wait for that, and keep their order and their times.
    const withHold = async hit => ({ ...hit, ...(await fetchHold(scene, shownTime, gesture, hit.animation)) });
    const target = this.targetAt(event).then(hit => hit && withHold(hit)).catch(() => null);
    this.press = { pointer: event.pointerId, point: this.pointOf(event), target, gesture: null };
    return Boolean(await target);
  }

  async move(event) {
    const { press } = this;
    if (press.pointer !== event.pointerId) return;
    const point = this.pointOf(event);
    const time = event.timeStamp / 1000;
    const target = await press.target;
    if (target && !press.gesture) this.begin(press, target, point, time);
    if (press.gesture) press.gesture.moveTo(press.coordinateOf(point), time);
  }

  async up(event, end) {
    const { press } = this;
    if (!press || press.pointer !== event.pointerId) return;
    this.press = null;
    await press.target;
    this.stage.canvas.style.cursor = "";
    if (press.gesture) end(press.gesture, event.timeStamp / 1000);
  }

  /** Starts the press's gesture from where the drag has got to, once it has moved far enough along the drag's axis. */
  begin(press, { animation, corners, progress, travel: ofLayer }, point, time) {
    const { size, pixelRatio } = this.player.scene;
    const [from, to] = animation.drag.range;
    const isSideways = ofLayer ? Math.abs(ofLayer[0]) >= Math.abs(ofLayer[1]) : animation.drag.axis === "x";
    const axis = isSideways ? 0 : 1;
    const direction = ofLayer ? Math.sign(ofLayer[axis]) : animation.drag.direction;
    const travel = point[axis] - press.point[axis];
    if (Math.abs(travel) * pixelRatio < LEAST_MOVE * this.stage.pixelsPerScreenPixel) return;
    let perPoint = 1;
    if (countsShares(animation.drag)) {
      const sides = corners.map(corner => corner[axis] / pixelRatio);
      const length = Math.max(Math.max(...sides) - Math.min(...sides), size[axis] / 4);
      // Where the animation has no way of its own, the way in which the pointer sets off leads to its other end.
      perPoint = ((direction || Math.sign(travel) * (progress < 1 ? 1 : -1)) * (to - from)) / length;
    }
    const held = from + clamp(progress, 0, 1) * (to - from);
    press.coordinateOf = place => held + (place[axis] - press.point[axis]) * perPoint;
    press.gesture = this.perform(animation, held, time);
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
    const { drag } = gesture.animation;
    const [low, high] = [...drag.range].sort((one, other) => one - other);
    const length = countsShares(drag) && drag.direction ? drag.direction * (drag.range[1] - drag.range[0]) : high - low;
    const step = KEY_DIRECTIONS[event.key] * KEY_STEP * length;
    gesture.moveTo(clamp(gesture.coordinate + step, low, high), now());
  }
}

const countsShares = ({ range: [from, to] }) => Math.abs(to - from) <= LONGEST_SHARE_RANGE;
