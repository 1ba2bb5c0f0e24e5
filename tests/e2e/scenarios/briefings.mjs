// What a model is told agrees with its role files and its tools, so that it has no cause for a needless call.
import assert from "node:assert/strict";
import fs from "node:fs";
import { exec } from "../rig/calls.mjs";
import { BUILD, CTO, onLinux, replies } from "../rig/index.mjs";
import { cast, posted, requestsOf } from "../rig/protocol.mjs";

export default {
  async "an agent whose files have it copy closeouts to #know is told that task does so"(w) {
    fs.writeFileSync(w.workspace("builder", "AGENTS.md"), "每个任务 closeout 后：将摘要同步到 **#know**");
    fs.writeFileSync(w.workspace("cto", "AGENTS.md"), "Answer briefly.");
    await w.start();
    await w.answered(w.ask(BUILD));
    await w.answered(w.ask(CTO));
    assert.match(requestsOf(w, "builder")[0].system, /copy one to #know.*`task` does it all/);
    assert.doesNotMatch(requestsOf(w, "cto")[0].system, /does it all/);
  },

  async "the notes of a discussion name the task tool as well as the written forms"(w) {
    await w.start();
    const spec = "DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. Figures\n\n@builder which?";
    cast(w, { cto: [spec, "DISCUSSION_CLOSE\nConsensus: Use NATS"], builder: ["The first."] });
    await posted(w, w.ask(CTO, { before: "Discuss queues" }), "Use NATS");
    const [opening, judging] = requestsOf(w, "cto");
    assert.match(opening.fresh, /`task` with action discuss.*DISCUSSION SPEC/);
    assert.match(judging.fresh, /all that is still open in one message.*DISCUSSION_CLOSE.*`task` with action conclude/);
  },

  async "no tool's description names a chat platform, and a closeout is asked for its title"(w) {
    await w.start();
    await w.answered(w.ask(CTO));
    const tools = JSON.stringify(w.model.requests[0].body.tools);
    assert.doesNotMatch(tools, /slack/i);
    assert.match(tools, /closeout \([^)]*\): title/);
  },

  ...onLinux({
    async "npm does not look for its own updates in the sandbox"(w) {
      await w.start();
      w.model.script = replies({ calls: [exec("echo notifier=$npm_config_update_notifier")] });
      await w.answered(w.ask(BUILD));
      assert.match(w.model.requests[1].results[0].text, /notifier=false/);
    },
  }),
};
