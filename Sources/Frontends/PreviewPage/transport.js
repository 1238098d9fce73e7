// Play, loop, speed and the scrubber, with their keys.

import { byId } from "./dom.js";

/** With Shift, an arrow key goes this many frames. */
const LONG_STEP = 10;

export function setUpTransport(player) {
  const scrubber = byId("scrubber");
  const play = byId("play");
  const takeSettings = () => player.adjust({ loops: byId("loop").checked, speed: Number(byId("speed").value) });
  // A browser may restore the controls when the page is loaded again.
  takeSettings();
  byId("loop").addEventListener("change", takeSettings);
  byId("speed").addEventListener("change", takeSettings);
  play.addEventListener("click", () => player.toggle());
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));
  addEventListener("keydown", event => {
    if (player.scene && isForPlayer(event) && pressKey(player, event)) event.preventDefault();
  });

  player.addEventListener("change", () => {
    const seconds = `${player.shownTime.toFixed(2)} s`;
    play.disabled = false;
    play.setAttribute("aria-label", player.isPlaying ? "Pause" : "Play");
    Object.assign(scrubber, { disabled: false, max: player.lastFrame, value: player.frame });
    scrubber.setAttribute("aria-valuetext", `frame ${player.frame}, ${seconds}`);
    byId("time").textContent = seconds;
    byId("number").textContent = `${player.frame} / ${player.lastFrame}`;
  });
}

/** The keys work wherever the focus is, unless what has it needs them itself. */
export function isForPlayer(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return false;
  if (event.target.matches("select, textarea, input[type=text], input[type=number]")) return false;
  return event.key !== " " || !event.target.matches("button, input:not([type=range])");
}

/** Returns whether the key is one of the player's. */
function pressKey(player, event) {
  const step = event.shiftKey ? LONG_STEP : 1;
  const frames = { ArrowLeft: player.frame - step, ArrowRight: player.frame + step, Home: 0, End: player.lastFrame };
  if (event.key === " ") player.toggle();
  else if (event.key in frames) player.seek(frames[event.key]);
  else return false;
  return true;
}
