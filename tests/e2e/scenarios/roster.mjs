// `crewd agents add`, `rename` and `remove`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openCard, put, resultsOf } from "../rig/calls.mjs";
import { onEachPlatform } from "../rig/chat.mjs";
import { agentOf, BUILD, click, CTO, echo, forever, HQ, OPS, RANDOM, until, visibleText } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";
import { addBoardTeam, playCrew, requestWork } from "../rig/work.mjs";

const PACKET = { title: "Ship it", objective: "Do it", doneWhen: "Done" };
const stateFile = (w, ...parts) => path.join(w.gateway.stateDir, ...parts);
const read = (w, ...parts) => fs.readFileSync(stateFile(w, ...parts), "utf8");
const agents = async (w) => Object.fromEntries((await w.gateway.json("agents", "list")).map((one) => [one.id, one]));
const change = async (w, ...args) => {
  const m = w.gateway.mark();
  await w.gateway.cli("agents", ...args);
  await w.gateway.logged(/config reloaded/, m);
};
const addJob = (w, agent) =>
  w.gateway.cli("cron", "add", "--agent", agent, "--name", "Nightly", "--every", "1d", "--message", "Build");

async function assertValid(w) {
  const { valid, warnings } = await w.gateway.json("config", "validate");
  assert.deepEqual({ valid, warnings }, { valid: true, warnings: [] });
}

export default {
  ...onEachPlatform({
    async "a new agent answers in its channel, and so does its successor"(w, chat) {
      const room = chat.venue.addRoom("design");
      await chat.start();
      const answerer = async (where) => {
        const question = chat.ask(where);
        await chat.posted(question.room, question.ans);
        return agentOf(w.requestsFor(question)[0]);
      };
      await change(w, "add", "designer", "--channel", String(room), "--about", "You are soul-of-designer.");
      assert.deepEqual([await answerer(room), await answerer(chat.desks.cto)], ["designer", "cto"]);
      await assertValid(w);
      await until("its rest", async () => (await w.gateway.json("inbox")).length === 0);
      await change(w, "remove", "designer", "--to", "builder");
      assert.equal(await answerer(room), "builder");
    },
  }),

  async "a new agent answers in its channel, and takes work from the CTO, who keeps its other delegates"(w) {
    await w.start();
    await change(w, "add", "Designer", "--channel", "#random", "--about", "You are soul-of-designer.");
    assert.deepEqual(await w.answeredBy(w.ask(RANDOM)), ["designer"]);
    assert.deepEqual(await w.answeredBy(w.ask(HQ)), ["cos"]);
    assert.deepEqual((await agents(w)).cto.delegatesTo, [
      "builder",
      "research",
      "ko",
      "ops",
      "orchestrator",
      "designer",
    ]);
    await assertValid(w);
    cast(w, {
      cto: [call("delegate", { to: "designer", ...PACKET }), "Handed over.", "It is back."],
      designer: [closeout("Ship it")],
    });
    await posted(w, w.ask(CTO), "It is back.");
  },

  async "agents add refuses a slip, and then leaves nothing behind"(w) {
    w.save();
    const before = fs.readdirSync(w.gateway.stateDir).concat(read(w, "openclaw.json"));
    const refusals = [
      [["builder"], /exists already/],
      [["../设计"], /letters, digits/],
      [["qa", "--channel", BUILD], /goes to builder already/],
      [["qa", "--channel", "#nowhere"], /#nowhere/],
      [["qa", "--role", "biulder"], /Did you mean "builder"/],
      [["qa", "--from", "ctoo"], /Did you mean "cto"/],
      [["qa", "--workspace", w.workspace("cto")], /workspace of cto/],
    ];
    for (const [args, expected] of refusals) {
      const { code, stderr } = await w.gateway.run(["agents", "add", ...args]);
      assert.equal(code, 1, args.join(" "));
      assert.match(stderr, expected);
    }
    assert.match(await w.gateway.cli("agents", "add", "qa", "--role", "builder", "--dry-run"), /^\+.*"qa"/m);
    assert.deepEqual(fs.readdirSync(w.gateway.stateDir).concat(read(w, "openclaw.json")), before);
  },

  async "an agent that was alone stays the default, in its workspace, through an addition and a rename"(w) {
    for (const listed of [{}, { entries: { main: {} } }, { ownership: "explicit", entries: { main: {} } }]) {
      w.gateway.writeFile("crewd.json", {});
      w.gateway.writeConfig({ models: w.config.models, agents: { defaults: w.config.agents.defaults, ...listed } });
      const { workspace } = (await agents(w)).main;
      await w.gateway.cli("agents", "add", "helper", "--channel", "help");
      await w.gateway.cli("agents", "rename", "main", "chief");
      const { chief, helper } = await agents(w);
      assert.deepEqual([chief.isDefault, chief.workspace, helper.channel], [true, workspace, "#help"]);
      assert.match((await w.gateway.run(["agents", "remove", "chief"])).stderr, /another agent the default/);
    }
  },

  async "a renamed agent keeps its thread, role, jobs, grants and the work that it waits for"(w) {
    w.agent("cto").heartbeat = { every: "12h" };
    w.gateway.writeFile("crewd.json", "{ budgets: { agents: { cto: {\n// Agreed in May\n} } } }");
    await w.start();
    await addJob(w, "cto");
    await w.gateway.cli("rules", "add", "cto", "fly", "status");
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    cast(w, {
      cto: [call("delegate", { to: "builder", ...PACKET }), "Handed over.", "It is back."],
      builder: [() => finished.then(() => closeout("Ship it"))],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await until("the delegate's turn", () => requestsOf(w, "builder").length);
    assert.match((await w.gateway.run(["agents", "rename", "builder", "maker"])).stderr, /builder is at work/);

    await change(w, "rename", "cto", "tech");
    finish();
    await posted(w, question, "It is back.");
    assert.ok(requestsOf(w, "cto").at(-1).raw.includes(question.ask));
    const { tech, cto } = await agents(w);
    assert.deepEqual([tech.role, tech.channel, tech.workspace, cto], ["cto", "#cto", w.workspace("cto"), undefined]);
    assert.match(read(w, "crewd.json"), /"tech": \{\n\/\/ Agreed in May/);
    const jobs = (await w.gateway.json("cron")).map(({ name, agent, state }) => `${name} ${agent} ${state}`);
    assert.deepEqual(jobs.sort(), ["Heartbeat tech active", "Nightly tech active"]);
    assert.match(await w.gateway.cli("rules"), /^tech .*fly status/m);
    assert.doesNotMatch(await w.gateway.sql("SELECT key FROM sessions UNION SELECT session FROM work"), /agent:cto:/);
    assert.deepEqual(await w.gateway.json("inbox"), []);
    await assertValid(w);
  },

  async "a warning about another agent, such as OpenCrew's placeholders bring, does not stop a rename"(w) {
    w.agent("cos").heartbeat = { every: "12h", to: "<SLACK_CHANNEL_ID_HQ>" };
    w.save();
    assert.match((await w.gateway.json("config", "validate")).warnings.join(), /placeholder/);
    await w.gateway.cli("agents", "rename", "builder", "maker");
    assert.equal((await agents(w)).maker.role, "builder");
  },

  async "a board task goes on with a member that was renamed in the middle of its work, with the gateway stopped"(w) {
    addBoardTeam(w);
    await w.start();
    const play = playCrew();
    w.model.script = (request) => (agentOf(request) === "maker" ? forever() : play(request));
    requestWork(w, "board", 1);
    await until("the executor's turn", () => requestsOf(w, "maker").length, w.patience);
    await w.stop();
    await w.gateway.cli("agents", "rename", "maker", "smith");
    w.model.script = play;
    await w.launch();
    await until("the end", async () => (await w.gateway.json("board", "tasks"))[0].status === "completed", w.patience);
    assert.doesNotMatch(
      await w.gateway.sql("SELECT id FROM board_members UNION SELECT assignee FROM board_subs"),
      /maker/,
    );
  },

  async "a removed agent's task and job end, its delegator hears of it, and its workspace stays"(w) {
    w.gateway.writeFile("crewd.json", { agents: { builder: { desk: "shop" } } });
    await w.start();
    await addJob(w, "builder");
    await w.gateway.cli("rules", "add", "builder", "fly", "status");
    cast(w, {
      cto: [call("delegate", { to: "builder", ...PACKET }), "Handed over.", "It was called off."],
      builder: [forever],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await until("the delegate's turn", () => requestsOf(w, "builder").length);
    const preview = await w.gateway.cli("agents", "remove", "builder", "--dry-run");
    assert.match(preview, /would end, unless --to.*\n {2}the task "Ship it"\n {2}the job "Nightly"/);
    const said = await w.gateway.cli("agents", "remove", "builder");
    assert.match(said, /Cancelled its task "Ship it"[^]*Removed its job "Nightly"/);
    await posted(w, question, "It was called off.");
    assert.doesNotMatch(read(w, "openclaw.json") + read(w, "crewd.json"), /builder/);
    assert.deepEqual(await w.gateway.json("cron"), []);
    assert.ok(fs.existsSync(w.workspace("builder", "SOUL.md")));
    await assertValid(w);
    await w.gateway.cli("agents", "add", "builder");
    assert.doesNotMatch(await w.gateway.cli("rules"), /fly status/);
  },

  async "a successor finishes a removed agent's task and runs its job, without its permissions or costs"(w) {
    w.agent("builder").heartbeat = { every: "12h" };
    await w.start();
    await addJob(w, "builder");
    await w.gateway.cli("rules", "add", "builder", "fly", "status");
    cast(w, {
      cto: [call("delegate", { to: "builder", ...PACKET }), "Handed over.", "It is back."],
      builder: [call("read", { path: "SOUL.md" }), forever],
      ko: [closeout("Ship it"), "Built."],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await until("the delegate's second step", () => requestsOf(w, "builder").length === 2);
    const refusals = { ko: /builder is at work/, koo: /Did you mean "ko"/, builder: /its own work/ };
    for (const [to, expected] of Object.entries(refusals))
      assert.match((await w.gateway.run(["agents", "remove", "builder", "--to", to])).stderr, expected);

    await w.stop();
    const said = await w.gateway.cli("agents", "remove", "builder", "--to", "ko");
    assert.match(said, /ko has its task "Ship it"\.\nko has its job "Nightly"[^]*go to ko/);
    await w.launch();
    await posted(w, question, "It is back.");
    assert.match(requestsOf(w, "ko")[0].raw, /Ship it/);
    const jobs = (await w.gateway.json("cron")).map(({ name, agent, state }) => `${name} ${agent} ${state}`);
    assert.deepEqual(jobs, ["Nightly ko active"]);
    w.model.script = echo;
    await w.gateway.cli("cron", "run", "Nightly");
    await until("the run", async () => (await w.gateway.json("cron", "runs", "Nightly"))[0].status === "ok");
    assert.deepEqual(await w.answeredBy(w.ask(BUILD)), ["ko"]);
    assert.doesNotMatch(await w.gateway.cli("rules"), /fly status/);
    assert.match(await w.gateway.cli("usage", "--by", "agent"), /^builder +1 /m);
    await assertValid(w);
  },

  async "a rename to the id of a removed agent says which conversations stay behind"(w) {
    await w.start();
    for (const agent of ["builder", "ko"]) {
      const job = ["--agent", agent, "--name", agent, "--every", "1d", "--message", "Go", "--session", "main"];
      await w.gateway.cli("cron", "add", ...job);
      await w.gateway.cli("cron", "run", agent);
      await until("the run", async () => (await w.gateway.json("cron", "runs", agent))[0].status === "ok");
    }
    await w.stop();
    await w.gateway.cli("agents", "remove", "ko");
    assert.match(await w.gateway.cli("agents", "rename", "builder", "ko"), /In 1 of its conversations/);
  },

  async "a crew with no orchestrator gets one with its account"(w) {
    const before = structuredClone(w.config);
    const app = w.addOrchestrator();
    w.config = before;
    fs.rmSync(w.workspace("orchestrator"), { recursive: true });
    await w.start([w.main]);
    const tokens = ["--bot-token", app.botToken, "--app-token", app.appToken];
    const said = await w.gateway.cli(
      "accounts",
      "add",
      "orchestrator",
      "--agent",
      "orchestrator",
      "--channel",
      "#cto",
      ...tokens,
    );
    assert.match(said, /Connected: orchestrator, default/);
    const question = w.ask(CTO, { before: app.mention });
    await w.answered(question);
    await until("its turn", () => w.requestsFor(question).some(({ system }) => system.includes("# Orchestrator")));
  },

  async "Ops adds an agent once an owner has approved, and reads what the crew has cost"(w) {
    put(stateFile(w, "crewd.json"), "{}");
    await w.start();
    const args = { action: "agents.add", agent: "qa", about: "You are soul-of-qa.", channels: [RANDOM] };
    cast(w, { ops: [call("gateway", args), call("gateway", args), "Added."] });
    const question = w.ask(OPS);
    const card = await openCard(w, question);
    assert.match(visibleText(card), /soul-of-qa/);
    assert.ok(!fs.existsSync(stateFile(w, "workspace-qa")));
    await w.reload(() => click(w.slack, card, /^Approve/));
    await posted(w, question, "Added.");
    w.model.script = echo;
    assert.deepEqual(await w.answeredBy(w.ask(RANDOM)), ["qa"]);
    const [usage] = await resultsOf(w, [["gateway", { action: "usage" }]], OPS);
    assert.match(usage, /^Total since .* calls[^]*"agent":"qa"/);
  },
};
