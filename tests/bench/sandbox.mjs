#!/usr/bin/env node
// usage: node tests/bench/sandbox.mjs BINARY
// Times a tool call as the model sees it, from one request to the next. What a command adds is its time beyond that of
// reading a small file, which has the same commit and the same request. Then times downloads through the proxy, and
// the acknowledgements of Slack messages that come meanwhile.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { exec } from "../e2e/rig/calls.mjs";
import { HQ } from "../e2e/rig/crew.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { serve } from "../e2e/rig/http.mjs";
import { startInternet } from "../e2e/rig/internet.mjs";
import { sleep } from "../e2e/rig/wait.mjs";
import { World } from "../e2e/rig/world.mjs";
import { median, percentile, series, timeCalls } from "./timing.mjs";

const [TURNS, MEGABYTES] = [60, 1000];
const READ = { name: "read", args: { path: "note.txt" } };
const COMMAND = exec("echo done");
const world = await World.create(native("crewd", process.argv[2]));

function download(request, response) {
  response.writeHead(200, { "content-length": MEGABYTES * 1e6 });
  Readable.from(Array(MEGABYTES).fill(Buffer.alloc(1e6))).pipe(response);
}

/** The times to acknowledge messages that come, twenty a second, until `work` ends. */
async function acksDuring(work) {
  let working = true;
  const done = work.finally(() => (working = false));
  for (world.main.ackMs.length = 0; working; await sleep(50)) world.slack.say(HQ, "meanwhile");
  await done;
  return `acknowledgements: median ${median(world.main.ackMs).toFixed(1)} ms, p95 ${percentile(world.main.ackMs, 0.95).toFixed(1)} ms`;
}

const show = (value, what) => console.log(`${value.toFixed(1).padStart(8)} ${what}`);

try {
  const local = world.keep(await serve(download));
  await startInternet(world, { "files.test": download, "api.test": download });
  const ladder = { hosts: ["files.test", `localhost:${local.port}`], secrets: { API_KEY: ["api.test"] } };
  world.gateway.env.API_KEY = "made-up-key-0123456789";
  world.gateway.writeFile("crewd.json", { ladder });
  world.gateway.writeFile("workspace-builder/note.txt", "done\n");
  await world.start();

  // In turns, so that a busy moment costs all alike.
  const turns = await series(TURNS, () => timeCalls(world, [READ, COMMAND, READ, COMMAND]));
  assert.ok(turns.flat().every(({ text }) => text.startsWith("done")));
  const [, first, read, later] = [0, 1, 2, 3].map((i) => median(turns.map((turn) => turn[i].ms)));
  show(later - read, "ms added by a command in a running workbench; the target is under 3");
  show(first - read, "ms added by a session's first command; the target is under 30");
  show(turns[0][1].ms - read, "ms added by the gateway's first command");

  console.log(`with no download, ${await acksDuring(sleep(3000))}`);
  const routes = { "plain HTTP": local.url, "a tunnel": "https://files.test", "TLS ended": "https://api.test" };
  for (const [route, url] of Object.entries(routes)) {
    const fetched = timeCalls(world, [
      exec(`curl -fsS -o /dev/null -w '%{speed_download}' ${url}`, { yieldMs: 600_000 }),
    ]);
    const acks = await acksDuring(fetched);
    show(Number((await fetched)[0].text) / 1e6, `MB/s by ${route}; the target is 200; ${acks}`);
  }
} finally {
  await world.destroy();
}
