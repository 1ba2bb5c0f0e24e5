// Jobs and closeouts in the shapes that people's own files have.
import assert from "node:assert/strict";
import { BUILD, GUEST, GUEST_DM, OWNER, until, visibleText } from "../rig/index.mjs";
import { cast, requestsOf } from "../rig/protocol.mjs";

const CLOSEOUT = `## Closeout: 门店盘点

### 基本信息
- **Type**: A
- **Owner**: builder

### 踩坑/Scars
- 条码重复：先去重再汇总

### Signal Score: 2
<!-- 0 到 3 -->

### KO 同步
- [ ] KO 已收录（signal≥2 时需要）`;

export default {
  async "an imported job that names a colleague by a bare id posts to their DM"(w) {
    w.slackConfig.allowFrom = [OWNER, GUEST];
    w.agent("cos").default = true;
    const jobs = [
      {
        id: "stand-up",
        agentId: "builder",
        enabled: true,
        schedule: { kind: "cron", expr: "0 4 1 1 *" },
        sessionTarget: "isolated",
        payload: { kind: "agentTurn", message: "Ask for news" },
        delivery: { mode: "announce", channel: "slack", to: GUEST },
        state: { lastStatus: "error", consecutiveErrors: 2 },
      },
      {
        id: "nudge",
        enabled: false,
        schedule: { kind: "every", everyMs: 3_600_000 },
        sessionTarget: "main",
        payload: { kind: "systemEvent", text: "Stretch" },
      },
    ];
    w.gateway.writeFile("cron/jobs.json", { version: 1, jobs });
    w.save();
    await w.gateway.cli("import", "openclaw", "--yes");
    const states = Object.fromEntries((await w.gateway.json("cron", "list")).map(({ id, state }) => [id, state]));
    assert.deepEqual(states, { "stand-up": "active", nudge: "disabled" });

    w.model.script = () => ({ text: "Any news?" });
    await w.start();
    await w.gateway.cli("cron", "run", "stand-up");
    assert.equal(visibleText(await until("the post", () => w.slack.botMessages(GUEST_DM)[0])), "Any news?");
  },

  async "a closeout in a crew's own template is stored, and reaches the knowledge officer"(w) {
    await w.start();
    cast(w, { builder: [CLOSEOUT] });
    w.ask(BUILD);
    assert.match((await until("the officer's turn", () => requestsOf(w, "ko")[0])).all, /条码重复/);
    const [{ type, signal, title }] = await w.gateway.json("closeouts");
    assert.deepEqual({ type, signal, title }, { type: "A", signal: 2, title: "门店盘点" });
  },
};
