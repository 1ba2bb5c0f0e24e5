// A job's own list of tools, and the places that an imported job may post to.
import assert from "node:assert/strict";
import { GUEST, GUEST_DM, RANDOM, until } from "../rig/index.mjs";
import { cronJob, LAYOUTS } from "../rig/openclaw.mjs";
import { call, cast, requestsOf } from "../rig/protocol.mjs";

const limitedTo = (id, toolsAllow) => cronJob(id, "", { payload: { kind: "agentTurn", message: "Look.", toolsAllow } });
const states = async (w) => (await w.gateway.json("cron", "list")).map((job) => job.state);

async function startWith(w, ...jobs) {
  LAYOUTS.SQLite.jobs(w, jobs);
  w.save();
  await w.gateway.cli("import", "openclaw");
  await w.start();
}

/** The requests of one run. */
async function run(w, id, count = 1) {
  const before = w.model.requests.length;
  await w.gateway.cli("cron", "run", id);
  await until("the run", () => w.model.requests.length >= before + count);
  await w.quiet();
  return w.model.requests.slice(before);
}

export default {
  async "an agent's job arrives running with its tools, which an owner can change"(w) {
    await startWith(w, limitedTo("some", ["Read", "group:runtime", "browser"]), limitedTo("none", []));
    assert.deepEqual(await states(w), ["active", "active"]);
    assert.deepEqual((await run(w, "none"))[0].tools, []);
    cast(w, { ops: [call("write", { path: "note.md", content: "x" }), "NO_REPLY"] });
    const [first, second] = await run(w, "some", 2);
    assert.ok(first.tools.includes("read") && first.tools.includes("exec") && !first.tools.includes("write"));
    assert.match(JSON.stringify(second.results), /no tool|not (available|allowed|offered)/i);
    await w.gateway.cli("cron", "edit", "some", "--tools", "*");
    assert.ok((await run(w, "some"))[0].tools.includes("write"));
  },

  async "a job cannot get round its list through a sub-agent, a new job or an edit"(w) {
    await startWith(w, limitedTo("some", ["read", "automations", "sessions_spawn"]));
    const later = { name: "later", schedule: { kind: "cron", expr: "0 3 1 1 *" }, payload: { message: "Write." } };
    cast(w, {
      ops: [
        call("cron", { action: "update", jobId: "some", patch: { payload: { toolsAllow: ["*"] } } }),
        call("cron", { action: "add", job: later }),
        call("sessions_spawn", { task: "Write it." }),
      ],
    });
    await run(w, "some", 4);
    const made = (await w.gateway.json("cron", "list")).find((job) => job.name === "later");
    if (made) await run(w, made.id);
    await run(w, "some");
    assert.deepEqual(
      requestsOf(w, "ops").filter((request) => request.tools.includes("write")),
      [],
    );
  },

  async "an imported job posts to a paired colleague until the pairing ends, and to no stranger"(w) {
    const to = (id, target) =>
      cronJob(id, "Say ask-1.", { delivery: { mode: "announce", channel: "slack", to: target } });
    w.slackConfig.groupPolicy = "open";
    LAYOUTS.SQLite.pairing(w, GUEST);
    await startWith(
      w,
      to("paired", `user:${GUEST}`),
      to("open", `channel:${RANDOM}`),
      to("stranger", "user:U0STRANGER1"),
    );
    assert.deepEqual(await states(w), ["active", "active"]);
    await run(w, "paired");
    await w.answeredAnywhere({ channel: GUEST_DM, ans: "ans-1" });
    assert.match(await w.gateway.cli("doctor"), /stops +job "stranger"\n.*cannot come from OpenClaw/);
    await w.gateway.cli("pairing", "revoke", GUEST);
    await w.restart();
    await until("a pause", async () => (await states(w)).includes("paused"));
  },
};
