// The selected layer: its outline as it moves, and the panel with its values.

import { byId, element, now, oneLine, rounded } from "./dom.js";
import { isSame } from "./inspection.js";
import { outline } from "./overlay.js";
import { fetchLayers } from "./server.js";
import { isForPlayer } from "./transport.js";

const INVITATION = "Click a layer in the frame, and again for the one beneath.";
/** While the job plays, the layer is asked about for so many frames at once. */
const BLOCK_FRAMES = 60;
/** No one can read values that change more often, and laying them out would slow the playing. */
const PANEL_SECONDS = 0.25;
const DIGITS = 3;
const KEY_STEPS = { "[": -1, "]": 1 };

export class Selection {
  constructor(player, inspection) {
    this.player = player;
    this.inspection = inspection;
    /** The layer as it was when it was picked. Its pointer and its copies find it in other frames. */
    this.layer = null;
    this.sceneOfLayer = null;
    /** Promises of the layer's entries in each frame of a block, by the block's number. */
    this.blocks = new Map();
    this.sceneOfBlocks = null;
    this.panelWritten = 0;
    /** The layers that lay under the last click. */
    this.lastStack = "";
    /** Answers may come out of order, so only that to the latest question counts. */
    this.question = 0;

    player.addEventListener("paint", () => this.layer && this.follow());
    byId("layer-below").addEventListener("click", () => this.step(-1));
    byId("layer-above").addEventListener("click", () => this.step(1));
    addEventListener("keydown", event => {
      if (!player.scene || !isForPlayer(event)) return;
      if (event.key in KEY_STEPS) this.step(KEY_STEPS[event.key]);
      if (event.key === "Escape") this.select(null);
    });
    this.show([]);
  }

  select(layer) {
    this.layer = layer;
    this.sceneOfLayer = this.player.scene;
    this.blocks.clear();
    this.panelWritten = 0;
    this.follow();
  }

  /** Selects the top layer at a pixel, or the one beneath the selected one. Past the lowest, it selects none. */
  async pick(pixel) {
    const layers = await this.inspection.layersAt(pixel);
    const current = layers.findLastIndex(layer => this.layer && isSame(layer, this.layer));
    // A first click on a part of the selected layer goes to that part, and not to what is under both.
    const stack = layers.map(({ pointer, copies }) => `${pointer} ${copies}`).join();
    const goesDown = current === 0 || (current > 0 && stack === this.lastStack);
    this.lastStack = stack;
    this.select(layers[goesDown ? current + 1 : 0] || null);
  }

  /** Goes to the next layer in painting order, or to the one before. */
  async step(direction) {
    if (!this.player.scene) return;
    const layers = await this.inspection.layers();
    const isSelected = layer => this.layer && isSame(layer, this.layer);
    const current = direction > 0 ? layers.findLastIndex(isSelected) : layers.findIndex(isSelected);
    const next = current < 0 ? Math.min(direction, 0) : (current + direction) % layers.length;
    this.select(layers.at(next) || null);
  }

  async follow() {
    const question = ++this.question;
    if (this.layer && this.sceneOfLayer !== this.player.scene) await this.findAgain();
    const entries = this.layer && this.player.painted ? await this.entries(this.player.painted).catch(() => []) : [];
    if (question === this.question) this.show(entries);
  }

  /** An edit may have moved the layer to another pointer. Its name then tells which it is. */
  async findAgain() {
    const { layer, player: { scene } } = this;
    const namesakes = (await this.inspection.layers()).filter(({ name }) => name === layer.name);
    if (this.layer !== layer || this.player.scene !== scene) return;
    const sameCopy = namesakes.find(({ copies }) => `${copies}` === `${layer.copies}`);
    this.layer = namesakes.find(other => isSame(other, layer)) || sameCopy || layer;
    this.sceneOfLayer = scene;
    this.blocks.clear();
  }

  /** The layer in a frame. It has two entries while both sides of a cube show, and none while it is hidden. */
  async entries({ scene, time, gesture }) {
    if (!this.player.isPlaying) return (await fetchLayers(scene, [time], gesture, this.layer))[0];
    if (this.sceneOfBlocks !== scene) this.blocks.clear();
    this.sceneOfBlocks = scene;
    const frame = Math.round(time * scene.fps);
    const number = Math.floor(frame / BLOCK_FRAMES);
    const next = (number + 1) % Math.ceil(scene.frameCount / BLOCK_FRAMES);
    this.blocks = new Map([number, next].map(each => [each, this.blocks.get(each) || this.fetchBlock(scene, each)]));
    return (await this.blocks.get(number))[frame % BLOCK_FRAMES] || [];
  }

  fetchBlock(scene, number) {
    const times = Array.from({ length: BLOCK_FRAMES }, (_, index) => (number * BLOCK_FRAMES + index) / scene.fps);
    return fetchLayers(scene, times, null, this.layer).catch(() => []);
  }

  show(entries) {
    outline("selected", entries.map(({ corners }) => corners).filter(Boolean));
    if (this.player.isPlaying && now() - this.panelWritten < PANEL_SECONDS) return;
    this.panelWritten = now();
    const entry = entries.at(-1);
    const title = this.layer ? describe(entry || this.layer) + (entry ? "" : ", is not in this frame") : INVITATION;
    // A screen reader would read it out again.
    if (byId("layer-name").textContent !== title) byId("layer-name").textContent = title;
    const rows = entry ? [["side", entry.side], ...Object.entries(entry.values).filter(isWorthShowing)] : [];
    byId("layer-values").replaceChildren(...rows.flatMap(row));
  }
}

function describe({ name, line, copies }) {
  return [name, line && `line ${line}`, copies.length > 0 && `copy ${copies.join(".")}`].filter(Boolean).join(", ");
}

/** The keys that most layers leave as they are would bury the others. */
const UNUSED = {
  translate: "[0, 0, 0]", zIndex: "0", backdropBlur: "0", thickness: "0", gloss: "0", bend: "0", bendAxis: "0",
  sublayerPerspective: '"none"', preserve3D: "false", clip: "false", doubleSided: "true", blend: '"normal"',
  background: '"#00000000"', cornerRadius: "0", shade: "0",
};
const isWorthShowing = ([key, value]) => UNUSED[key] !== oneLine(value);

function row([key, value]) {
  const shorten = (_, inner) => (typeof inner === "number" ? rounded(inner, DIGITS) : inner);
  const short = JSON.parse(JSON.stringify(value), shorten);
  return [element("dt", {}, key), element("dd", {}, typeof short === "string" ? short : oneLine(short))];
}
