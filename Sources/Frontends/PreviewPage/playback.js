// Plays by the clock. Frames are fetched ahead in short runs, and thinned out evenly where they cannot all be drawn.

import { clamp, nextPaint, now } from "./dom.js";
import { fetchPatches } from "./server.js";

/**
 * So many `lanes` of requests are under way at once, so that one run is drawn while another is sent. With clips there
 * is one, so that each run's decoders go on from the last one's. The clock waits up to `prerollSeconds` for the first.
 */
const RUNS = { lanes: 2, prerollSeconds: 0.15 };
const RUNS_WITH_CLIPS = { lanes: 1, prerollSeconds: 0.6 };
/** How much of the playing one request covers. */
const RUN_SECONDS = 0.2;
/** A run is asked for this long before it is due, beyond what it is thought to take. */
const LEAD_SECONDS = 0.4;
/** No usual screen shows more frames a second. */
const MOST_RATE = 60;
/** How far one run moves the estimates. */
const SMOOTHING = 0.6;
/** Runs are planned as if they took this much longer. With no margin, every second one would come too late. */
const MARGIN = 1.25;

/** How long runs have taken of late. A paused frame counts too, so that a slow job does not begin with a long run. */
export class Pace {
  constructor() {
    this.runSeconds = 0.1;
    this.frameSeconds = 0.03;
  }

  note(seconds, frames) {
    const planned = seconds * MARGIN;
    // A run that comes late is wasted, and one that comes early only waits. So a slow run counts in full.
    this.runSeconds = Math.max(this.runSeconds + (planned - this.runSeconds) * SMOOTHING, planned);
    this.frameSeconds += (planned / frames - this.frameSeconds) * SMOOTHING;
  }
}

/** One stretch of playing at one speed. A tick is a frame's number, which counts on through the loops. */
export class Playback {
  constructor(player) {
    this.player = player;
    this.scene = player.scene;
    this.pace = player.pace;
    /** Ticks a second. */
    this.rate = player.scene.fps * player.speed;
    this.firstTick = player.frame;
    this.lastTick = player.loops ? Infinity : player.lastFrame;
    this.runs = player.scene.hasClips ? RUNS_WITH_CLIPS : RUNS;
    this.began = now() + this.runs.prerollSeconds;
    /** The first tick that no request has covered. */
    this.nextTick = this.firstTick;
    this.shownTick = -1;
    /** Each is `{tick, isWhole, x, y, image}`, and they are in order. */
    this.ready = [];
    this.spareBuffers = [];
    this.isStopped = false;
    for (let lane = 0; lane < this.runs.lanes; lane++) this.fetchRuns();
    this.showFrames();
  }

  stop() {
    this.isStopped = true;
  }

  tickAt(time) {
    return this.firstTick + Math.max(time - this.began, 0) * this.rate;
  }

  async showFrames() {
    for (await nextPaint(); !this.isStopped; await nextPaint()) {
      const tick = Math.floor(this.tickAt(now()));
      if (tick > this.lastTick) return this.player.seek(this.lastTick);
      const due = this.ready.filter(frame => frame.tick <= tick);
      this.paint(due.filter(frame => frame.tick > this.shownTick));
      this.ready.splice(0, due.length);
      this.spareBuffers.push(...due.filter(frame => frame.image).map(frame => frame.image.data.buffer));
      this.player.advance(tick % this.scene.frameCount);
    }
  }

  /** Shows the last of some frames. It builds on those before it, back to the whole one with which its run began. */
  paint(frames) {
    const lastWhole = frames.map(frame => frame.isWhole).lastIndexOf(true);
    for (const { tick, isWhole, x, y, image } of frames.slice(Math.max(lastWhole, 0))) {
      if (isWhole) this.player.stage.paint(image);
      else if (image) this.player.stage.patch(image, x, y);
      this.shownTick = tick;
    }
    const { scene } = this;
    if (frames.length > 0) this.player.notePainted({ scene, time: (this.shownTick % scene.frameCount) / scene.fps });
  }

  async fetchRuns() {
    while (!this.isStopped && this.nextTick <= this.lastTick) {
      const lead = LEAD_SECONDS + this.pace.runSeconds;
      // A hidden page shows no frames, so those that it fetched would only pile up.
      if (document.hidden || this.nextTick > this.tickAt(now() + lead)) {
        await nextPaint();
        continue;
      }
      try {
        await this.fetchRun(this.claimTicks());
      } catch (error) {
        if (!error.isOutdated && !this.isStopped) this.player.fail(error);
        return;
      }
    }
  }

  /** The ticks of the next run: none that would come too late, and as close together as flipd can draw them. */
  claimTicks() {
    const first = Math.max(this.nextTick, this.tickAt(now() + this.pace.runSeconds));
    const stride = Math.max(1, this.rate / MOST_RATE, (this.rate * this.pace.frameSeconds) / this.runs.lanes);
    const count = clamp(Math.round((RUN_SECONDS * this.rate) / stride), 1, this.scene.longestRun);
    this.nextTick = first + count * stride;
    const ticks = Array.from({ length: count }, (_, index) => Math.floor(first + index * stride));
    return [...new Set(ticks.map(tick => Math.min(tick, this.lastTick)))];
  }

  async fetchRun(ticks) {
    const { scene } = this;
    const began = now();
    const times = ticks.map(tick => (tick % scene.frameCount) / scene.fps);
    let count = 0;
    for await (const patch of fetchPatches(scene, times, this.spareBuffers)) {
      this.ready.push({ tick: ticks[count], isWhole: count === 0, ...patch });
      count++;
      this.ready.sort((one, other) => one.tick - other.tick);
    }
    this.pace.note(now() - began, count);
    this.began = Math.min(this.began, now());
  }
}
