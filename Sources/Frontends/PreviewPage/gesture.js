// One performance of a drag. flipd draws it as the job's own `drag` with other samples, so it follows and snaps by the
// job format's rules, and draws the same when it is pasted.

import { nextPaint, now, oneLine, rounded } from "./dom.js";

/** Pointer events come about this often while a finger moves. After a longer gap, it has rested. */
const EVENT_SECONDS = 0.016;
const RESTING_SECONDS = 0.06;
/** A coordinate is written with digits enough for this many steps along the range. */
const STEPS = 1000;
const MOST_DIGITS = 15;
/** Lets the last frame lie surely past the end. */
const SLACK_SECONDS = 0.001;

export class Gesture {
  /** Puts the finger down at a coordinate, and has the player follow it. `onEnd` gets it once whole or abandoned. */
  constructor(player, animation, coordinate, time, onEnd) {
    const [from, to] = animation.drag.range;
    this.player = player;
    this.animation = animation;
    this.digits = Math.min(Math.max(Math.ceil(Math.log10(STEPS / Math.abs(to - from))), 0), MOST_DIGITS);
    this.began = time - EVENT_SECONDS;
    this.samples = [[0, rounded(coordinate, this.digits)]];
    this.isDown = true;
    /** Whether the player moved on while the finger was down, as it does after an edit. */
    this.isAbandoned = false;
    this.onEnd = onEnd;
    this.playhead = player.shownTime;
    /** What the player was last given. Once it has something else, it has been told to move on. */
    this.shown = null;
    this.follow();
  }

  get coordinate() {
    return this.samples[this.samples.length - 1][1];
  }

  get lastTime() {
    return this.samples[this.samples.length - 1][0];
  }

  /** From its start until the layer has snapped. */
  get seconds() {
    return this.lastTime + this.animation.duration;
  }

  moveTo(coordinate, time) {
    const elapsed = time - this.began;
    // Between two samples the finger moves evenly, so a rest needs one of its own.
    if (elapsed - this.lastTime > RESTING_SECONDS) this.add(elapsed - EVENT_SECONDS, this.coordinate);
    this.add(elapsed, coordinate);
  }

  lift(time) {
    if (this.isAbandoned) return;
    const elapsed = time - this.began;
    // A finger that lifts as it moves keeps its speed, for `fling`.
    if (elapsed - this.lastTime > RESTING_SECONDS || this.samples.length < 2) this.add(elapsed, this.coordinate);
    this.isDown = false;
    this.onEnd(this);
  }

  cancel() {
    if (this.isAbandoned) return;
    this.isDown = false;
    this.player.show(null, this.playhead);
  }

  add(elapsed, coordinate) {
    this.samples.push([Math.max(rounded(elapsed, 3), this.lastTime), rounded(coordinate, this.digits)]);
  }

  /** The job's clock runs from the drag's start, and stops once the layer has snapped. */
  async follow() {
    const { player, animation } = this;
    const start = Math.max(animation.start, 0);
    do {
      const elapsed = Math.max(now() - this.began, 0);
      const held = [[0, this.coordinate], [elapsed + 1, this.coordinate]];
      const hasSnapped = !this.isDown && elapsed >= this.seconds;
      this.shown = { animation: animation.pointer, samples: this.isDown ? held : this.samples };
      player.show(this.shown, start + (hasSnapped ? this.seconds + SLACK_SECONDS : elapsed));
      if (hasSnapped) return;
      await nextPaint();
    } while (player.gesture === this.shown);
    this.isAbandoned = this.isDown;
    if (this.isAbandoned) this.onEnd(this);
  }

  /** A drag of the job as a whole animation with these samples, and a key on each line. */
  textIn({ drag, start }) {
    const animation = { ...JSON.parse(drag.source), drag: this.samples };
    // A gesture is shown from time 0 at the earliest.
    if (start < 0) animation.delay = (Number(animation.delay) || 0) - start;
    const lines = Object.entries(animation).map(([key, value]) => `  ${JSON.stringify(key)}: ${oneLine(value)}`);
    return `{\n${lines.join(",\n")}\n}`;
  }
}
