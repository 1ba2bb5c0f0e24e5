// Whatever happens to the gateway or its agents, every request ends in an answer or a visible reason.
// `../chaos.mjs --crew` runs the same for longer.
import assert from "node:assert/strict";
import { runCrewChaos } from "../rig/crew-chaos.mjs";
import { forEach } from "../rig/index.mjs";

const REQUESTS = 40;
/** With all agents there: a kill in the middle of a call, nothing but kills, or a platform that twice fails to answer. */
const GOOD_REASONS = /outcome (of this call )?is unknown|went down each time|not known who can read/;
const RUNS = {
  "kills and faults": { seed: 2, kills: 6, troubles: ["faults"] },
  "renames and removals": { seed: 3, kills: 0, troubles: ["renames", "removals"] },
  "all of these": { seed: 4, kills: 6, troubles: ["faults", "renames", "removals"] },
};

export default forEach(
  RUNS,
  (run) => `every request ends, on every platform at once, through ${run}`,
  async (w, run) => {
    const { counts, explained, ...wrong } = await runCrewChaos(w, { ...run, count: REQUESTS, rate: 8 });
    assert.deepEqual(wrong, { open: [], answeredTwice: [], runTwice: [], answeredUnrun: [] });
    assert.ok(explained.length <= REQUESTS * 0.75, explained.join("\n"));
    if (!counts.edits)
      assert.deepEqual(
        explained.filter((reason) => !GOOD_REASONS.test(reason)),
        [],
      );
  },
);
