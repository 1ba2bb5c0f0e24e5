// Cron jobs and heartbeats through the real binary. Their arithmetic is tested with simulated time, in tests/unit.
import assert from "node:assert/strict";
import {
  BUILD,
  CTO,
  DM,
  echo,
  faultOn,
  forever,
  GUEST,
  GUEST_DM,
  HQ,
  method,
  OWNER,
  RANDOM,
  until,
} from "../rig/index.mjs";
import { askToRun } from "../rig/calls.mjs";
import { call, cast, closeout, requestsOf } from "../rig/protocol.mjs";

const soon = { schedule: { kind: "at", at: "1s" }, payload: { kind: "agentTurn", message: "Remind them" } };
const add = (w, ...options) => w.gateway.json("cron", "add", "--agent", "cto", "--message", "Report", ...options);
const runWith = (w, wanted) =>
  until(`a run like ${wanted}`, async () => (await w.gateway.json("cron", "runs")).find(wanted));

function beat(w, checklist) {
  w.agent("cos").heartbeat = { every: "1s", target: "slack", to: `channel:${HQ}` };
  w.gateway.writeFile("workspace-cos/HEARTBEAT.md", checklist);
}

export default {
  async "a job made in a thread answers there once, as its own agent, through a kill"(w) {
    const app = w.addOrchestrator();
    await w.start();
    const made = call("automations", { action: "add", job: soon });
    // The job may start before the turn that made it has ended.
    const openings = [made, forever(), { text: "Time is up." }];
    w.model.script = ({ results }) => (results.length ? { text: "Scheduled." } : openings.shift());
    const question = w.ask(CTO, { before: `<@${app.userId}>` });
    await until("the job's turn", () => openings.length === 1 && w.repliesWith(question, "Scheduled.").length);
    await w.restart();
    await runWith(w, (run) => run.delivery === "delivered");
    assert.deepEqual(
      w.repliesWith(question, "Time is up.").map((m) => m.bot_id),
      [app.botId],
    );
    assert.equal((await w.gateway.json("cron", "runs")).length, 1);
  },

  async "scheduled work has the memory in an owner's DM, and not in anyone else's"(w) {
    Object.assign(w.slackConfig, { dmPolicy: "open", allowFrom: [OWNER, "*"] });
    w.agent("cos").heartbeat = { every: "1s", target: "last", isolatedSession: true };
    await w.start();
    const hasMemory = async (text) => {
      const run = await until(text, () => w.model.requests.find(({ all }) => all.includes(text)));
      return run.tools.includes("memory_search");
    };
    await w.answeredAnywhere(w.ask(GUEST_DM, { user: GUEST }));
    await w.quiet();
    w.gateway.writeFile("workspace-cos/HEARTBEAT.md", "- checklist-marker");
    assert.equal(await hasMemory("checklist-marker"), false);
    askToRun(w, { name: "cron", args: { action: "add", job: soon } }, DM);
    assert.equal(await hasMemory("Scheduled job"), true);
  },

  async "a guest's turn is not offered the tool, and an owner's is offered it once"(w) {
    await w.start();
    const offers = async (sender) =>
      JSON.stringify((await w.modelSaw(w.ask(CTO, sender))).tools).match(/"(cron|automations)"/g);
    assert.deepEqual([await offers({ user: GUEST }), await offers({})], [null, ['"cron"']]);
  },

  async "nor is a turn that a guest's closeout leads to"(w) {
    await w.start();
    cast(w, { builder: [closeout("Add the index", { signal: 3 })] });
    w.ask(BUILD, { user: GUEST });
    const { tools } = await until("the knowledge officer's turn", () => requestsOf(w, "ko")[0]);
    assert.deepEqual(
      ["knowledge", "cron"].map((name) => tools.includes(name)),
      [true, false],
    );
  },

  async "a job is checked when it is made, and listing jobs changes nothing"(w) {
    w.save();
    const refusal = async (...options) =>
      (await w.gateway.run(["cron", "add", "--agent", "cto", "--message", "x", ...options])).stderr;
    assert.match(await refusal("--every", "1h", "--to", `channel:${RANDOM}`), /neither a channel/);
    assert.match(await refusal("--cron", "0 9 * * *", "--tz", "Berlin"), /not a time zone/);
    assert.match(await refusal("--at", "2020-01-01T00:00Z"), /has passed/);
    assert.match(await refusal("--every", "1h", "--cron", "0 9 * * *"), /Give one of/);
    const job = await add(w, "--cron", "0 9 29 2 *", "--tz", "Asia/Shanghai", "--to", "#build");
    assert.match(job.nextRun, /-02-29T01:00:00Z$/);
    const listed = await w.gateway.json("cron", "list");
    assert.deepEqual(
      listed.map((each) => each.channel),
      [BUILD],
    );
    await w.start();
    await w.restart();
    assert.deepEqual([await w.gateway.json("cron"), w.model.requests], [listed, []]);
    await w.gateway.cli("cron", "remove", job.id);
    assert.deepEqual(await w.gateway.json("cron"), []);
  },

  async "a run that went well but was not delivered shows both, and waits in the inbox"(w) {
    await w.start();
    w.model.script = () => ({ text: "The report." });
    w.slack.fault = faultOn(method("chat.postMessage"), { error: "is_archived" });
    await w.gateway.cli("cron", "run", (await add(w, "--every", "1d")).id);
    const run = await runWith(w, (each) => each.delivery === "failed");
    assert.deepEqual([run.status, /archived/.test(run.deliveryError)], ["ok", true]);
    assert.ok(
      (await w.gateway.json("inbox")).some((item) => item.kind === "undelivered" && item.detail === "The report."),
    );
  },

  async "a heartbeat costs nothing until its checklist has an item, shows its cost, and follows a reload"(w) {
    beat(w, "# Heartbeat\n> An empty list means no run\n");
    w.model.script = () => ({ text: "HEARTBEAT_OK" });
    await w.start();
    await runWith(w, (run) => run.status === "skipped");
    assert.equal(w.model.requests.length, 0);
    beat(w, "- Look for stuck agents\n");
    await runWith(w, (run) => run.status === "ok" && run.delivery === "silent");
    assert.ok((await w.gateway.json("cron"))[0].tokens > 0);
    w.agent("cos").heartbeat.every = "0m";
    await w.reload();
    await until("the heartbeat's end", async () => (await w.gateway.json("cron")).length === 0);
    assert.deepEqual(w.slack.botMessages(HQ), []);
  },

  async "a refused key pauses a heartbeat until it is enabled again"(w) {
    beat(w, "- Look for stuck agents\n");
    w.model.script = () => ({ status: 401, message: "bad key" });
    await w.start();
    await until("the pause", async () => (await w.gateway.json("inbox")).some((item) => item.kind === "paused_job"));
    assert.equal(w.model.requests.length, 3);
    w.model.script = echo;
    await w.gateway.cli("cron", "enable", "heartbeat:cos");
    await runWith(w, (run) => run.status === "ok");
  },
};
