// The requests to flipd. Their addresses are relative, so each carries the page's token.

const NO_CONTENT = 204;
const BYTES_PER_PIXEL = 4;

/** An answer that is a problem. Any other error means that flipd could not be reached. */
export class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }

  /** Whether the request was for a job that has changed since. The next state makes up for it. */
  get isOutdated() {
    return this.problem.code === "not-ready";
  }
}

async function send(method, route, body) {
  const response = await fetch(route, { method, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/** The answer's JSON, or null when it has none. */
export async function ask(method, route, body) {
  const response = await send(method, route, body);
  return response.status === NO_CONTENT ? null : response.json();
}

const byteCount = ({ width, height }) => width * height * BYTES_PER_PIXEL;

/** One frame as an `ImageData`. Frames come as raw pixels, so that they are exact and need no decoding. */
export async function fetchFrame(scene, time, gesture) {
  const response = await send("POST", "frames", { scene: scene.revision, times: [time], gesture });
  return new ImageData(new Uint8ClampedArray(await response.arrayBuffer()), scene.width);
}

/**
 * Gives `{x, y, image}` for each time, as it arrives. The first is a whole frame. Each other is the rectangle that has
 * changed since the one before, and has no `image` when nothing has.
 *
 * Each is read straight into one of the `spares`, if there is one. Those are the buffers of frames that have been
 * shown: with new memory for each, a 720p job plays half as fast.
 */
export async function* fetchPatches(scene, times, spares) {
  const response = await send("POST", "frames", { scene: scene.revision, times });
  const reader = response.body.getReader({ mode: "byob" });
  for (const patch of JSON.parse(response.headers.get("Flipd-Patches"))) {
    const length = byteCount(patch);
    let image = null;
    if (length > 0) {
      const buffer = await fill(spares.pop() || new ArrayBuffer(byteCount(scene)), length, reader);
      image = new ImageData(new Uint8ClampedArray(buffer, 0, length), patch.width);
    }
    yield { x: patch.x, y: patch.y, image };
  }
}

/** Reading detaches a buffer, so this returns the one that has its memory now. */
async function fill(buffer, length, reader) {
  for (let filled = 0; filled < length; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer, filled, length - filled));
    if (done) throw new Error("the frames were cut off");
    buffer = value.buffer;
    filled += value.length;
  }
  return buffer;
}

/** For each time, the layers as `flipd inspect` lists them. With a `layer`, only that one. */
export async function fetchLayers(scene, times, gesture, layer) {
  const only = layer && { pointer: layer.pointer, copies: layer.copies };
  const response = await send("POST", "inspect", { scene: scene.revision, times, gesture, ...only });
  return (await response.text()).trimEnd().split("\n").map(line => JSON.parse(line).layers);
}

/** A drag's `progress`, and the `travel` of its layer in the frame if that moves as a whole. */
export const fetchHold = (scene, time, gesture, { pointer }) =>
  ask("POST", "hold", { scene: scene.revision, times: [time], gesture, animation: pointer });
