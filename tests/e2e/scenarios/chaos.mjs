// Every kind of fault at once. ../chaos.mjs runs the same for longer.
import assert from "node:assert/strict";
import { runChaos } from "../rig/chaos.mjs";
import { PLATFORMS } from "../rig/chat.mjs";
import { forEach } from "../rig/index.mjs";

export default forEach(
  Object.fromEntries(PLATFORMS.map((name) => [name, name])),
  (name) => `nothing is lost or answered twice (${name})`,
  async (w, platform) => {
    const size = platform === "slack" ? { messages: 150, kills: 6 } : { messages: 60, kills: 3 };
    const { lost, answeredTwice, misplaced } = await runChaos(w, { platform, ...size, seed: 1, rate: 25 });
    assert.deepEqual({ lost, answeredTwice, misplaced }, { lost: [], answeredTwice: [], misplaced: [] });
  },
);
