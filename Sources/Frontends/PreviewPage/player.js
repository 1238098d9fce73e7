// The playhead, and what shows at it.

import { Chore, clamp, now } from "./dom.js";
import { Pace, Playback } from "./playback.js";
import { fetchFrame } from "./server.js";

/**
 * It sends `change` when the playhead moves, starts or stops, and when `failure` changes. It sends `paint` when another
 * frame is on the screen.
 */
export class Player extends EventTarget {
  constructor(stage) {
    super();
    this.stage = stage;
    this.scene = null;
    /** In seconds, so that it keeps its place when an edit changes the job's rate, or shortens it for a while. */
    this.time = 0;
    /** While it is set, the job is drawn with this gesture at exactly `time`, which may lie past the job's end. */
    this.gesture = null;
    this.speed = 1;
    this.loops = true;
    this.playback = null;
    this.pace = new Pace();
    /** Why the last frame could not be drawn. */
    this.failure = null;
    /** The `{scene, time, gesture}` of the frame on the screen, which may lag behind the playhead. */
    this.painted = null;
    this.still = new Chore(() => this.drawStill());
  }

  get lastFrame() {
    return this.scene.frameCount - 1;
  }

  get frame() {
    return clamp(Math.round(this.time * this.scene.fps), 0, this.lastFrame);
  }

  get shownTime() {
    return this.gesture ? this.time : this.frame / this.scene.fps;
  }

  get isPlaying() {
    return this.playback !== null;
  }

  setScene(scene) {
    this.scene = scene;
    this.gesture = null;
    this.failure = null;
    this.adjust({});
  }

  /** Changes `speed` or `loops`, and goes on as before. */
  adjust(settings) {
    Object.assign(this, settings);
    if (this.isPlaying) this.start();
    else if (this.scene) this.hold();
  }

  seek(frame) {
    this.show(null, clamp(frame, 0, this.lastFrame) / this.scene.fps);
  }

  show(gesture, time) {
    this.gesture = gesture;
    this.time = time;
    this.hold();
  }

  toggle() {
    if (this.isPlaying) return this.hold();
    if (this.frame === this.lastFrame) this.time = 0;
    this.gesture = null;
    this.start();
  }

  start() {
    this.stop();
    this.failure = null;
    this.playback = new Playback(this);
    this.changed();
  }

  stop() {
    if (this.playback) this.playback.stop();
    this.playback = null;
  }

  /** Stops playing, and shows the frame at the playhead. */
  hold() {
    this.stop();
    this.stage.setBusy(true);
    this.still.ask();
    this.changed();
  }

  /** For the playback, as its clock runs. */
  advance(frame) {
    if (frame === this.frame) return;
    this.time = frame / this.scene.fps;
    this.changed();
  }

  /** For the playback, when a run cannot be drawn. The frame that shows stays, and so does the reason. */
  fail(error) {
    this.stop();
    this.failure = error;
    this.changed();
  }

  async drawStill() {
    const { scene, shownTime: time, gesture } = this;
    const began = now();
    let failure = null;
    try {
      const image = await fetchFrame(scene, time, gesture);
      this.pace.note(now() - began, 1);
      if (!this.isPlaying) {
        this.stage.paint(image);
        this.notePainted({ scene, time, gesture });
      }
    } catch (error) {
      if (error.isOutdated) return;
      failure = error;
    }
    if (!this.still.isWanted) this.stage.setBusy(false);
    if (scene !== this.scene || failure === this.failure) return;
    this.failure = failure;
    this.changed();
  }

  notePainted(frame) {
    this.painted = frame;
    this.dispatchEvent(new Event("paint"));
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }
}
