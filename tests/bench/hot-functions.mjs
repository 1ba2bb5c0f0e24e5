#!/usr/bin/env node
// usage: node tests/bench/hot-functions.mjs RELEASE_BINARY
// Rewrites cmake/hot-functions.gz, the names of the functions that a start and a few plain turns run. The linker puts
// them side by side, so that the gateway maps less of its code. It needs valgrind.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { resultsOf } from "../e2e/rig/calls.mjs";
import { CTO, DM } from "../e2e/rig/crew.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { World } from "../e2e/rig/world.mjs";

const LIST = new URL("../../cmake/hot-functions.gz", import.meta.url);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "crewd-profile-"));
const options = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", `--callgrind-out-file=${folder}/%p`];
const world = await World.create({ ...native("crewd", process.argv[2]), launcher: ["valgrind", ...options] });

try {
  await world.start();
  const question = world.ask(CTO);
  await world.answered(question);
  await world.answered(world.followUp(question));
  await world.answered(world.ask(DM));
  await resultsOf(world, { name: "read", args: { path: "SOUL.md" } });
  await world.stop("SIGTERM");

  const profiles = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
  const names = new Set(profiles.join("\n").match(/(?<=^fn=)[\w.$]+/gm));
  fs.writeFileSync(LIST, gzipSync([...names].sort().join("\n") + "\n", { level: 9 }));
  console.log(`${names.size} functions`);
} finally {
  await world.destroy();
  fs.rmSync(folder, { recursive: true });
}
