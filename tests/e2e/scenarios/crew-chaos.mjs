// Whatever happens to the gateway or its agents, every request ends in an answer or a visible reason.
import assert from "node:assert/strict";
import { runCrewChaos } from "../rig/crew-chaos.mjs";
import { forEach } from "../rig/index.mjs";

const REQUESTS = 40;
const RUNS = [
  [1, ["faults"]],
  [1, ["kills", "faults"]],
  [3, ["renames", "removals"]],
  [4, ["kills", "faults", "renames", "removals"]],
  [2, ["kills", "faults"]],
];

const described = (outcomes) => outcomes.map(({ ask, posts }) => `${ask}: ${posts.join(" | ").slice(-300)}`);

export default forEach(
  Object.fromEntries(RUNS.map(([seed, troubles]) => [`${troubles.join(", ")} (seed ${seed})`, { seed, troubles }])),
  (run) => `every request ends through ${run}`,
  async (w, { seed, troubles }) => {
    const { counts, outcomes, commands } = await runCrewChaos(w, { seed, troubles, count: REQUESTS });
    const those = (test) => described(outcomes.filter(test));
    assert.deepEqual(
      {
        open: those(({ outcome }) => outcome === "open"),
        answeredTwice: those(({ answers }) => answers > 1),
        runTwice: commands.filter((n, index) => commands.indexOf(n) !== index),
        answeredUnrun: those(({ kind, n, answers }) => kind === "card" && answers && !commands.includes(n)),
      },
      { open: [], answeredTwice: [], runTwice: [], answeredUnrun: [] },
    );
    // Only a kill in the middle of a call, or an agent that has gone, is a reason not to answer.
    const unanswered = those(({ answers }) => !answers);
    assert.ok(unanswered.length <= Math.min(3 * (counts.kills + counts.edits), REQUESTS * 0.75), unanswered.join("\n"));
  },
);
