// The panel that holds the last gesture, and copies it.

import { byId, copyText, rounded } from "./dom.js";

const INVITATION = "Drag a layer in the frame. It follows, and snaps when you let go.";
const KEYS = "Move with the arrow keys. Enter lets go, and Escape gives up.";

export class Recording {
  constructor(player) {
    this.player = player;
    this.advice = INVITATION;
    this.gesture = null;
    /** The scene that the panel was last written for. */
    this.scene = null;
    this.say(INVITATION);
    player.addEventListener("change", () => this.gesture && this.scene !== player.scene && this.show());
    byId("copy").addEventListener("click", () => this.copy());
  }

  say(text) {
    byId("gesture-hint").textContent = text;
  }

  showKeys(areOn) {
    byId("key-drag").setAttribute("aria-pressed", areOn);
    this.say(areOn ? KEYS : this.advice);
  }

  take(gesture) {
    this.gesture = gesture;
    this.show();
  }

  /** The text is of the animation as it is now, or pasting it would undo the edits since the gesture. */
  show() {
    const { gesture } = this;
    this.scene = this.player.scene;
    const animation = this.scene.animations.find(({ pointer, drag }) => drag && pointer === gesture.animation.pointer);
    this.advice = animation ? this.adviceOn(animation) : INVITATION;
    this.say(this.advice);
    byId("gesture-text").textContent = animation ? gesture.textIn(animation) : "";
    byId("gesture-text").hidden = !animation;
    byId("copy").disabled = !animation;
  }

  adviceOn(animation) {
    const { animations, duration } = this.scene;
    const end = Math.max(animation.start, 0) + this.gesture.lastTime + animation.duration;
    const isOverrun = other => other.start >= rounded(animation.end, 6) && other.start < end && !other.followsPrevious;
    const isOfSameLayer = other => other.layer === animation.layer && `${other.copies}` === `${animation.copies}`;
    const overrun = animations.find(other => isOfSameLayer(other) && isOverrun(other));
    let advice = `Paste it in place of the animation at line ${animation.line}. It ends at ${rounded(end, 2)} s`;
    advice += overrun ? `, so the one at line ${overrun.line} should start no sooner.` : ".";
    return end > duration ? `${advice} Give the job a longer "duration", or the end is cut off.` : advice;
  }

  async copy() {
    this.say(`${await copyText(byId("gesture-text"))} ${this.advice}`);
  }
}
