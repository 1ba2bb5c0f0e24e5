// What a warm engine adds to a turn, and what a cold one takes. Run it with `scripts/test-engines --bench`.
import fs from "node:fs";
import { CTO } from "../e2e/rig/crew.mjs";
import { forEachEngine, runningPrograms, useEngine } from "../engines/programs.mjs";

const TURNS = 40;
const median = (times) => [...times].sort((a, b) => a - b)[times.length >> 1];
const pssOf = (pid) => Number(/Pss:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1]) / 1024;

/** From a message in one thread to its answer, for each of the turns. */
async function timeTurns(w) {
  const times = [];
  for (let root; times.length <= TURNS;) {
    const began = performance.now();
    const question = root ? w.followUp(root) : (root = w.ask(CTO));
    await w.answered(question);
    times.push(performance.now() - began);
  }
  return { cold: times[0], warm: median(times.slice(1)) };
}

export default forEachEngine("turns", async (w, name) => {
  await w.warmUp();
  const direct = await timeTurns(w);
  useEngine(w, name);
  await w.restart("SIGTERM");
  const { cold, warm } = await timeTurns(w);
  const megabytes = runningPrograms(w).reduce((sum, pid) => sum + pssOf(pid), 0);
  console.log(
    `${name}: a warm turn takes ${warm.toFixed(1)} ms, and ${direct.warm.toFixed(1)} ms over the API, so it adds ` +
      `${(warm - direct.warm).toFixed(1)} ms; a cold turn takes ${cold.toFixed(0)} ms; ${megabytes.toFixed(0)} MB (PSS)`,
  );
});
