// A bar for each animation, under the scrubber and to its scale.

import { byId, clamp, element, rounded } from "./dom.js";

/** A job may have 100,000 animations, which no one reads and which would hold the page up. */
const MOST_BARS = 2000;

export function setUpBars(player) {
  let shown = null;
  player.addEventListener("change", () => {
    if (shown !== player.scene) showBars(player.scene);
    shown = player.scene;
    byId("playhead").style.left = percent(player.frame / Math.max(player.lastFrame, 1));
  });

  const seek = event => {
    const box = event.target.closest(".track").getBoundingClientRect();
    player.seek(Math.round(((event.clientX - box.left) / box.width) * player.lastFrame));
  };
  byId("bars").addEventListener("pointerdown", event => {
    if (event.button !== 0 || !event.target.closest(".track")) return;
    event.target.setPointerCapture(event.pointerId);
    // A finger may only want to scroll.
    if (event.pointerType !== "touch") seek(event);
  });
  byId("bars").addEventListener("pointermove", event => {
    if (event.target.hasPointerCapture(event.pointerId) && event.target.closest(".track")) seek(event);
  });
}

const percent = share => `${clamp(share, 0, 1) * 100}%`;

function showBars({ animations, frameCount, fps }) {
  const rows = animations.slice(0, MOST_BARS).map(animation => row(animation, Math.max(frameCount - 1, 1) / fps));
  const note = text => element("li", { className: "timeline-row quiet" }, text);
  if (animations.length > MOST_BARS) rows.push(note(`and ${animations.length - MOST_BARS} more`));
  if (animations.length === 0) rows.push(note("No animations"));
  byId("bars").replaceChildren(...rows);
}

/** `length` is the time at the scrubber's right end. */
function row({ layerName, changes, line, start, end, drag }, length) {
  const what = (drag ? "drag: " : "") + changes.join(", ");
  const span = start === end ? `${rounded(start, 2)} s` : `${rounded(start, 2)} – ${rounded(end, 2)} s`;
  const bar = element("div", { className: "bar" });
  bar.classList.toggle("drag", Boolean(drag));
  bar.classList.toggle("outside", end < 0 || start > length);
  bar.style.left = percent(start / length);
  bar.style.right = percent(1 - end / length);
  return element(
    "li",
    { className: "timeline-row", title: `${layerName}, line ${line}: ${what}` },
    element("span", { className: "label" }, `${layerName} `, element("span", { className: "quiet" }, what)),
    element("div", { className: "track" }, bar),
    element("span", { className: "span quiet" }, span),
  );
}
