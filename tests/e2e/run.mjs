#!/usr/bin/env node
// Runs the scenarios against a crewd binary, each in a world of its own. See README.md.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { native } from "./rig/gateway.mjs";
import { within } from "./rig/wait.mjs";
import { World } from "./rig/world.mjs";

const USAGE = "usage: run.mjs --crewd BINARY [--only REGEX] [--every N] [--jobs N] [--capped] [--verbose] [FILE...]";
const TIME_LIMIT_MS = 600_000;
const CAPPED = fileURLToPath(new URL("../../scripts/capped", import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    crewd: { type: "string" },
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    jobs: { type: "string", default: "6" },
    capped: { type: "boolean" },
    verbose: { type: "boolean" },
  },
});
if (!fs.existsSync(values.crewd ?? "") || !(Number(values.jobs) >= 1 && Number(values.every) >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

async function findScenarios() {
  const folder = new URL("scenarios/", import.meta.url);
  const files = positionals.length
    ? positionals.map((file) => pathToFileURL(file))
    : fs.readdirSync(folder).map((name) => new URL(name, folder));
  const found = [];
  for (const file of files) {
    for (const [title, play] of Object.entries((await import(file)).default)) {
      found.push({ name: `${path.basename(file.pathname, ".mjs")}: ${title}`, play });
    }
  }
  return found.filter(({ name }) => new RegExp(values.only).test(name)).filter((_, n) => n % values.every === 0);
}

/** What went wrong, the likeliest cause first. */
async function problemsOf(play, world) {
  const problems = [];
  try {
    await within("end of the scenario", play(world), TIME_LIMIT_MS);
    // Leaks are reported only at an orderly exit.
    await world.gateway.stop("SIGTERM");
  } catch (error) {
    problems.push(values.verbose ? error.stack : error.message);
    await world.gateway.stop();
  }
  const refusals = world.model.rejected.slice(0, 1).map((why) => `the model refused a transcript: ${why}`);
  return [...world.gateway.accidents, ...refusals, ...problems];
}

function evidence({ gateway, slack }) {
  const calls = slack.calls.slice(-200).map(({ method, error }) => (error ? `${method}(${error})` : method));
  return [`--- the gateway's output\n${gateway.output.slice(-6_000)}`, `--- calls to Slack\n${calls.join(" ")}`];
}

const kind = { ...native("crewd", values.crewd), launcher: values.capped ? [CAPPED] : [] };
const worlds = new Set();
const tally = { passed: 0, failed: 0 };

async function run({ name, play }) {
  const started = performance.now();
  const world = await World.create(kind);
  worlds.add(world);
  const problems = await problemsOf(play, world);
  const failed = problems.length > 0;
  tally[failed ? "failed" : "passed"] += 1;
  console.log(`${failed ? "FAIL" : "ok  "}  ${name} (${((performance.now() - started) / 1000).toFixed(1)} s)`);
  if (failed)
    console.log([...problems, ...(values.verbose ? evidence(world) : [])].join("\n").replace(/^/gm, "      "));
  await world.destroy();
  worlds.delete(world);
}

async function abandon(reason) {
  console.error(reason);
  await Promise.allSettled([...worlds].map((world) => world.destroy()));
  process.exit(1);
}

for (const event of ["SIGINT", "SIGTERM", "uncaughtException"]) process.once(event, abandon);
const waiting = await findScenarios();
await Promise.all(
  Array.from({ length: Number(values.jobs) }, async () => {
    while (waiting.length) await run(waiting.shift());
  }),
);
process.stdout.write(`${tally.passed} passed, ${tally.failed} failed\n`, () =>
  process.exit(tally.failed || !tally.passed ? 1 : 0),
);
