#!/usr/bin/env node
// A seeded chaos run of a crewd binary. See README.md.
import fs from "node:fs";
import { parseArgs } from "node:util";
import { runChaos } from "./rig/chaos.mjs";
import { PLATFORMS } from "./rig/chat.mjs";
import { runCrewChaos } from "./rig/crew-chaos.mjs";
import { native } from "./rig/gateway.mjs";
import { World } from "./rig/world.mjs";

const USAGE =
  "usage: chaos.mjs --crewd BINARY [--crew | --platform NAME] [--messages N] [--kills N] [--seed N] [--rate PER_SECOND] [--verbose]";
const SHOWN = 10;

const text = (fallback) => ({ type: "string", default: fallback });
const { crewd, crew, platform, verbose, ...numbers } = parseArgs({
  options: {
    crewd: text(""),
    crew: { type: "boolean" },
    platform: text("slack"),
    verbose: { type: "boolean" },
    messages: text("5000"),
    kills: text("200"),
    seed: text("1"),
    rate: { type: "string" },
  },
}).values;
numbers.rate ??= crew ? 8 : 30;
const options = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Number(value)]));
const areCounts = Object.values(options).every((n) => Number.isInteger(n) && n >= 0);
if (
  !fs.existsSync(crewd) ||
  !PLATFORMS.includes(platform) ||
  !areCounts ||
  !options.rate ||
  options.kills > options.messages
) {
  console.error(USAGE);
  process.exit(2);
}

const started = performance.now();
const world = await World.create(native("crewd", crewd));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => world.destroy().finally(() => process.exit(1)));
try {
  const { counts, explained, notices, markedRepeats, ...wrong } = crew
    ? await runCrewChaos(world, { ...options, count: options.messages, troubles: ["faults"] })
    : await runChaos(world, { ...options, platform });
  await world.gateway.stop("SIGTERM");
  const problems = { ...wrong, accidents: world.gateway.accidents, refusedTranscripts: world.model.rejected };
  console.table({ seed: options.seed, ...counts, seconds: Math.round((performance.now() - started) / 1000) });
  for (const [name, list] of Object.entries({ ...problems, explained, markedRepeats, notices })) {
    if (list) console.log([`${name}: ${list.length}`, ...list.slice(0, verbose ? Infinity : SHOWN)].join("\n  "));
  }
  if (verbose) {
    for (const message of Object.values(wrong).flat().slice(0, SHOWN)) {
      console.log(message, (await world.gateway.run(["why", message.split(" ")[1]])).all);
    }
    console.log(world.gateway.output.slice(-20_000));
  }
  process.exitCode = Object.values(problems).some((list) => list.length) ? 1 : 0;
} finally {
  await world.destroy();
}
