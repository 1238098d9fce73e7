// The panel that holds the last gesture, and copies it.

import { byId, rounded } from "./dom.js";

const INVITATION = "Drag a layer in the frame. It follows, and snaps when you let go.";
const KEYS = "Move with the arrow keys. Enter lets go, and Escape gives up.";

export class Recording {
  constructor(player) {
    this.player = player;
    this.advice = INVITATION;
    this.say(INVITATION);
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
    const { animation } = gesture;
    const end = animation.start + gesture.seconds;
    const overrun = this.player.scene.animations.find(
      other => other.layer === animation.layer && other.start >= rounded(animation.end, 6) && other.start < end,
    );
    this.advice = `Paste it in place of the animation at line ${animation.line}. It ends at ${rounded(end, 2)} s`;
    this.advice += overrun ? `, so the one at line ${overrun.line} should start no sooner.` : ".";
    this.say(this.advice);
    Object.assign(byId("gesture-text"), { textContent: gesture.text, hidden: false });
    byId("copy").disabled = false;
  }

  async copy() {
    const text = byId("gesture-text");
    try {
      await navigator.clipboard.writeText(text.textContent);
      this.say(`Copied. ${this.advice}`);
    } catch (error) {
      getSelection().selectAllChildren(text);
      this.say("The browser keeps the page from the clipboard. The gesture is selected, so press Ctrl-C.");
    }
  }
}
