#!/usr/bin/env node
// A client of flipd in Node 18 or later, with no packages. It finds the daemon at $FLIPD_SOCKET or /run/flipd.sock.
"use strict";

const crypto = require("crypto");
const fs = require("fs/promises");
const http = require("http");
const path = require("path");
const readline = require("readline");
const { buffer, json, text } = require("stream/consumers");

const SOCKET = process.env.FLIPD_SOCKET || "/run/flipd.sock";
const USAGE = `client.js NAME.EXT [name=value ...]   draws one of the daemon's templates into the file NAME.EXT
client.js JOB.json                    runs a job, and fetches its files if it gives them no path
client.js JOB.json SECONDS            saves its frame at that time as frame.png`;

/** A refusal or a failed job. `problem.code` is stable, so a program can branch on it. */
class FlipdError extends Error {
  constructor(problem) {
    const place = problem.line ? `line ${problem.line}: ` : "";
    super(`${problem.code}: ${place}${problem.detail}`);
    this.problem = problem;
  }
}

/** Gives an answer whose body is still to be read. */
async function request(method, target, body) {
  const answer = await new Promise((resolve, reject) => {
    // The default agent would keep the connection for another request, and the daemon counts a user's connections.
    http.request({ socketPath: SOCKET, agent: false, method, path: target }, resolve).on("error", reject).end(body);
  });
  if (answer.statusCode >= 400) {
    const isProblem = answer.headers["content-type"] === "application/problem+json";
    throw new FlipdError(isProblem ? await json(answer) : { code: "bad-request", detail: answer.statusMessage });
  }
  return answer;
}

/** The file of a template, such as card.gif. */
async function drawTemplate(name, values) {
  const answer = await request("GET", `/v1/templates/${encodeURIComponent(name)}?${new URLSearchParams(values)}`);
  for (const warning of answer.headersDistinct["flipd-warning"] || []) {
    console.error("warning:", decodeURIComponent(warning));
  }
  return buffer(answer);
}

/** The path at which nginx.conf serves a template's file. */
function signedPath(name, values, secret) {
  const query = String(new URLSearchParams(values));
  const signature = crypto.createHash("md5").update(`${name}/${query} ${secret}`).digest("base64url");
  return `/v1/templates/${encodeURIComponent(name)}?${query}${query && "&"}_sig=${signature}`;
}

/** Posts a job file, whose paths resolve against its folder. */
async function postJob(route, file, parameters) {
  const query = new URLSearchParams({ base: path.dirname(path.resolve(file)), ...parameters });
  return request("POST", `/v1/${route}?${query}`, await fs.readFile(file));
}

/** One frame of a job file, as a PNG. */
async function drawFrame(file, time, pixelRatio) {
  return buffer(await postJob("frame", file, pixelRatio ? { time, pixelRatio } : { time }));
}

/** Where a job file's layers are at these times. */
async function inspectJob(file, times) {
  const lines = await text(await postJob("inspect", file, { times: times.join(",") }));
  return lines.trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** Runs a job file, shows its progress, and gives its final status. */
async function runJob(file) {
  let status = await json(await postJob("jobs", file));
  const events = await request("GET", `/v1/jobs/${status.id}/events`);
  for await (const line of readline.createInterface({ input: events })) {
    status = JSON.parse(line);
    console.error(`${status.state}: ${status.framesDone} of ${status.frameCount} frames`);
  }
  for (const warning of status.warnings) console.error("warning:", warning);
  if (status.state !== "done") {
    throw new FlipdError(status.error || { code: status.state, detail: "the job did not finish" });
  }
  return status;
}

/** Saves the files that a job left in the daemon's spool. They are numbered through all of its outputs. */
async function fetchFiles(status) {
  let first = 0;
  for (const output of status.outputs) {
    if (output.output) {
      console.log(output.output);
    } else {
      for (let index = first; index < first + output.fileCount; index++) {
        const contents = await buffer(await request("GET", `/v1/jobs/${status.id}/files/${index}`));
        await save(`${status.id}-${index}.${output.format}`, contents);
      }
    }
    first += output.fileCount;
  }
}

async function save(name, contents) {
  await fs.writeFile(name, contents);
  console.log(name);
}

async function main([name, ...pairs]) {
  if (name && name.endsWith(".json") && /^[\d.]+$/.test(pairs.join(" "))) {
    await save("frame.png", await drawFrame(name, pairs[0]));
  } else if (!name || pairs.some((pair) => !pair.includes("="))) {
    throw new Error(USAGE);
  } else if (name.endsWith(".json")) {
    await fetchFiles(await runJob(name));
  } else {
    const values = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    await save(name, await drawTemplate(name, values));
  }
}

if (require.main === module) {
  main(process.argv.slice(2)).catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}

module.exports = { FlipdError, request, drawTemplate, signedPath, drawFrame, inspectJob, runJob };
