// A ruler and a bar for each animation, under the scrubber and to its scale.

import { byId, clamp, element, rounded } from "./dom.js";

/** A job may have 100,000 animations, which no one reads and which would hold the page up. */
const MOST_BARS = 2000;
const MOST_TICKS = 8;

export function setUpBars(player, selection) {
  let shown = null;
  player.addEventListener("change", () => {
    if (shown !== player.scene) showBars(player.scene, selection);
    shown = player.scene;
    byId("playhead").style.left = percent(player.frame / Math.max(player.lastFrame, 1));
  });

  const seek = event => {
    const box = event.target.closest(".track").getBoundingClientRect();
    player.seek(Math.round(((event.clientX - box.left) / box.width) * player.lastFrame));
  };
  byId("lanes").addEventListener("pointerdown", event => {
    if (event.button !== 0 || !event.target.closest(".track")) return;
    event.target.setPointerCapture(event.pointerId);
    // A finger may only want to scroll.
    if (event.pointerType !== "touch") seek(event);
  });
  byId("lanes").addEventListener("pointermove", event => {
    if (event.target.hasPointerCapture(event.pointerId) && event.target.closest(".track")) seek(event);
  });
}

const percent = share => `${clamp(share, 0, 1) * 100}%`;

function showBars({ animations, frameCount, fps }, selection) {
  const length = Math.max(frameCount - 1, 1) / fps;
  const groups = folded(animations);
  const rows = groups.slice(0, MOST_BARS).map(group => row(group, length, selection));
  const note = text => element("li", { className: "timeline-row quiet" }, text);
  if (groups.length > MOST_BARS) rows.push(note(`and ${groups.length - MOST_BARS} more`));
  if (groups.length === 0) rows.push(note("No animations"));
  byId("bars").replaceChildren(...rows);
  byId("ticks").replaceChildren(...ticks(length));
}

/** One for each animation as it is written, from the start of its first copy to the end of its last. */
function folded(animations) {
  const groups = new Map();
  for (const animation of animations) {
    const group = groups.get(animation.written) || { ...animation, count: 0 };
    group.start = Math.min(group.start, animation.start);
    group.end = Math.max(group.end, animation.end);
    group.count++;
    groups.set(animation.written, group);
  }
  return [...groups.values()];
}

/** At round times. */
function ticks(length) {
  const decade = 10 ** Math.floor(Math.log10(length / MOST_TICKS));
  const step = [1, 2, 5, 10].map(factor => factor * decade).find(candidate => length / candidate <= MOST_TICKS);
  return Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => {
    const tick = element("span", { className: "tick" }, `${rounded(index * step, 6)} s`);
    tick.style.left = percent((index * step) / length);
    return tick;
  });
}

/** `length` is the time at the scrubber's right end. */
function row({ layer, copies, layerName, count, changes, line, start, end, drag }, length, selection) {
  const name = count > 1 ? `${layerName} ×${count}` : layerName;
  const what = `line ${line} · ${drag ? "drag: " : ""}${changes.join(", ") || "pause"}`;
  const span = start === end ? `${rounded(start, 2)} s` : `${rounded(start, 2)} – ${rounded(end, 2)} s`;
  const bar = element("div", { className: "bar" });
  bar.classList.toggle("drag", Boolean(drag));
  bar.classList.toggle("outside", end < 0 || start > length);
  bar.style.left = percent(start / length);
  bar.style.right = percent(1 - end / length);
  const onclick = () => selection.select({ pointer: layer, copies, name: layerName });
  return element(
    "li",
    { className: "timeline-row", title: `${name}, ${what}` },
    element("span", { className: "label", onclick }, `${name} `, element("span", { className: "quiet" }, what)),
    element("div", { className: "track" }, bar),
    element("span", { className: "span quiet" }, span),
  );
}
