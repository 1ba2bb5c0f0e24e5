#!/usr/bin/env node
// usage: scripts/test-backends BINARY --bench
// What a command adds on each other machine, beyond reading a small file, with a small workspace and with a large one.
import assert from "node:assert/strict";
import { moveTo } from "../e2e/rig/backends.mjs";
import { exec, put } from "../e2e/rig/calls.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { World } from "../e2e/rig/world.mjs";
import { places } from "../real/backends/places.mjs";
import { median, timeCalls } from "./timing.mjs";

const ROUNDS = 15;
/** No two calls are alike, or the gateway would take them for a loop. */
const round = (n) => [
  { name: "read", args: { path: "note.txt", limit: n + 1 } },
  exec(`echo done ${n}`),
  exec(`echo done ${n} >made.txt; echo done`),
];

const rounds = Array.from({ length: ROUNDS }, (_, n) => round(n));

for (const [name, place] of Object.entries(places)) {
  for (const files of [10, 20_000]) {
    const world = await World.create(native("crewd", process.argv[2]));
    try {
      await moveTo(world, { ...place, workload: 3 });
      put(world.workspace("builder", "note.txt"), "done\n");
      for (let n = 0; n < files; n++) put(world.workspace("builder", `src/${n % 1000}/${n}.c`), "x".repeat(2000));
      await world.start();
      // The write has the turn's snapshot taken.
      const write = { name: "write", args: { path: "first.txt", content: "" } };
      const [, first, ...rest] = await timeCalls(world, [write, exec("echo done"), ...rounds.flat()]);
      assert.ok([first, ...rest].every(({ text }) => text.startsWith("done")));
      const [read, plain, writing] = round(0).map((_, i) =>
        median(rest.filter((_, n) => n % 3 === i).map(({ ms }) => ms)),
      );
      const added = (ms) => `${(ms - read).toFixed(1)} ms`;
      console.log(
        `${name}, ${files} files: a command adds ${added(plain)}, one that writes ${added(writing)}, the first ${added(first.ms)}`,
      );
    } finally {
      await world.gateway.stop("SIGTERM");
      await world.destroy();
    }
  }
}
