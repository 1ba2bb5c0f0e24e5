#!/usr/bin/env node
// usage: scripts/test-backends BINARY --bench
// What a command adds on each back end, beyond reading a small file, with a small workspace and with a large one.
import assert from "node:assert/strict";
import { moveTo } from "../e2e/rig/backends.mjs";
import { exec, put } from "../e2e/rig/calls.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { World } from "../e2e/rig/world.mjs";
import { places } from "../real/backends/places.mjs";
import { median, timeCalls } from "./timing.mjs";

const ROUNDS = 20;
const READ = { name: "read", args: { path: "note.txt" } };
const ROUND = [READ, exec("echo done"), exec("echo done $$ | tee made.txt")];

for (const [name, place] of Object.entries({ native: { sandbox: () => ({}) }, ...places })) {
  for (const files of [10, 20_000]) {
    const world = await World.create(native("crewd", process.argv[2]));
    try {
      await moveTo(world, { ...place, workload: 10 });
      put(world.workspace("builder", "note.txt"), "done\n");
      for (let n = 0; n < files; n++) put(world.workspace("builder", `src/${n % 1000}/${n}.c`), "x".repeat(2000));
      await world.start();
      // The write has the turn's snapshot taken.
      const write = { name: "write", args: { path: "first.txt", content: "" } };
      const [, first, ...rest] = await timeCalls(world, [write, ROUND[1], ...Array(ROUNDS).fill(ROUND).flat()]);
      assert.ok([first, ...rest].every(({ text }) => text.startsWith("done")));
      const [read, plain, writing] = ROUND.map((_, i) =>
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
