#!/usr/bin/env node
// Measures crewd at large sizes, prints a Markdown table, and fails if a figure misses its target. See README.md.
import { parseArgs } from "node:util";
import { native } from "../e2e/rig/gateway.mjs";
import ageing from "./wide/ageing.mjs";
import { Bench } from "./wide/bench.mjs";
import features from "./wide/features.mjs";
import { describe, misses } from "./wide/figures.mjs";
import load from "./wide/load.mjs";
import setups from "./wide/setups.mjs";
import store from "./wide/store.mjs";
import threads from "./wide/threads.mjs";

const { values } = parseArgs({
  options: { crewd: { type: "string", default: "build/release/crewd" }, only: { type: "string", default: "" } },
});
const wanted = new RegExp(values.only, "i");
const cases = Object.entries({ ...setups, ...load, ...threads, ...store, ...ageing, ...features }).filter(([name]) =>
  wanted.test(name),
);
if (!cases.length) throw new Error(`no case matches ${wanted}`);

console.log("| Case | Figures |\n|---|---|");
for (const [name, measure] of cases) {
  const bench = await Bench.create(native("crewd", values.crewd));
  try {
    const figures = await measure(bench);
    bench.checkHealth();
    console.log(`| ${name} | ${figures.map(describe).join("; ")} |`);
    if (figures.some(misses)) process.exitCode = 1;
  } catch (error) {
    console.error(`${name}: ${error.stack}\n${bench.gateway.output.slice(-2_000)}`);
    process.exitCode = 1;
  } finally {
    await bench.destroy();
  }
}
