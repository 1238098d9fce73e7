// Puts the page's parts together, and keeps them up with flipd.

import { setUpBars } from "./bars.js";
import { byId, rounded, sleep } from "./dom.js";
import { Downloads } from "./downloads.js";
import { Dragging, dragsOf } from "./dragging.js";
import { Form } from "./form.js";
import { Inspection } from "./inspection.js";
import { Player } from "./player.js";
import { Pointing } from "./pointing.js";
import { Recording } from "./recording.js";
import { mistakes, remarksOf, warnings } from "./remarks.js";
import { Selection } from "./selection.js";
import { ask } from "./server.js";
import { Stage } from "./stage.js";
import { setUpTransport } from "./transport.js";

/** Each question has flipd look at the job's files. An open request would take one of a browser's six connections. */
const POLLING_SECONDS = 0.15;
const GONE = { place: "flipd preview has ended", detail: "Start it again, and open its new address." };

const stage = new Stage();
const player = new Player(stage);
const downloads = new Downloads();
const form = new Form(choice => request("POST", "choice", choice));
const inspection = new Inspection(player);
const selection = new Selection(player, inspection);
const dragging = new Dragging(player, stage, inspection, new Recording(player));
const pointing = new Pointing(player, stage, inspection, selection, dragging);
let state = { revision: 0, mistakes: [] };

setUpTransport(player);
setUpBars(player, selection);
player.addEventListener("change", showFailure);

/** The last good job may name a file that has gone since. The present job's mistakes then say all that matters. */
function showFailure() {
  const problem = state.mistakes.length === 0 && player.failure && player.failure.problem;
  mistakes.set("frame", problem ? remarksOf(problem, state.name) : []);
}

function show(newState) {
  state = newState;
  const { name, scene } = state;
  const hasDrags = dragsOf(scene).length > 0;
  document.title = `${name} – flipd preview`;
  byId("name").textContent = name;
  byId("facts").textContent = scene ? describe(scene) : "";
  mistakes.set("job", state.mistakes);
  warnings.set("job", state.warnings);
  form.update(state);
  downloads.update(state);
  byId("gesture").hidden = !hasDrags;
  pointing.hasViewsColumn = state.hasViewsColumn;
  stage.canvas.classList.toggle("draggable", hasDrags);
  stage.layOut();
  if (scene && (!player.scene || player.scene.revision !== scene.revision)) player.setScene(scene);
  showFailure();
}

const describe = ({ width, height, fps, frameCount }) =>
  `${width} × ${height} · ${rounded(fps, 3)} fps · ${rounded(frameCount / fps, 2)} s`;

/** Asks something that flipd answers with its state, unless the page has that already. */
async function request(method, route, body) {
  let answer;
  try {
    answer = await ask(method, route, body);
  } catch (error) {
    const isRefusedValue = body && error.problem;
    return mistakes.set("request", isRefusedValue ? remarksOf(error.problem, "The form") : [GONE]);
  }
  mistakes.set("request", []);
  if (answer && answer.revision > state.revision) show(answer);
}

async function followJob() {
  for (;;) {
    await request("GET", `state?known=${state.revision}`);
    await sleep(POLLING_SECONDS);
  }
}

followJob();
