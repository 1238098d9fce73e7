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

export const frameBytes = scene => scene.width * scene.height * BYTES_PER_PIXEL;

/** An `ImageData` for each time. They come as raw pixels, which cost less to send than a picture does to decode. */
export async function fetchFrames(scene, times, gesture) {
  const response = await send("POST", "frames", { scene: scene.revision, times, gesture });
  const buffer = await response.arrayBuffer();
  const bytes = frameBytes(scene);
  return times.map((_, index) => new ImageData(new Uint8ClampedArray(buffer, index * bytes, bytes), scene.width));
}

export const fetchOutlines = (scene, time, gesture) =>
  ask("POST", "outlines", { scene: scene.revision, times: [time], gesture });
