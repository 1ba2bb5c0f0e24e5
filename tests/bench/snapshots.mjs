#!/usr/bin/env node
// usage: node tests/bench/snapshots.mjs BINARY
// Times what a snapshot adds to a turn's first command, in a workspace that holds a repository of 50,000 files.
import { exec, resultsOf } from "../e2e/rig/calls.mjs";
import { BUILD, CTO } from "../e2e/rig/crew.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { git, makeRepository } from "../e2e/rig/repository.mjs";
import { World } from "../e2e/rig/world.mjs";
import { median, series } from "./timing.mjs";

const [FILES, TURNS] = [50_000, 15];
const world = await World.create(native("crewd", process.argv[2]));

async function firstCommand(channel) {
  const { question } = await resultsOf(world, exec("true"), channel);
  const [asked, told] = world.model.requests.slice(-2);
  // This waits for the snapshot that follows the turn.
  await world.command(question, "!undo list");
  return told.at - asked.at;
}

const show = (ms, what) => console.log(`${ms.toFixed(1).padStart(8)} ms ${what}`);

try {
  // Before the start, because this keeps the simulators from answering.
  const app = world.workspace("builder", "app");
  const files = Array.from({ length: FILES }, (_, i) => [
    `src/${i % 50}/${i % 2000}/${i}.txt`,
    `line ${i}\n`.repeat(50),
  ]);
  makeRepository(app, Object.fromEntries(files));
  git(app, "gc");
  await world.start();
  const bare = median(await series(TURNS, () => firstCommand(CTO)));
  show((await firstCommand(BUILD)) - bare, "for the first snapshot");
  show(
    median(await series(TURNS, () => firstCommand(BUILD))) - bare,
    "when nothing has changed; the target is under 150",
  );
} finally {
  await world.destroy();
}
