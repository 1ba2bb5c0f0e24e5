// The crew on the real Claude Code and Codex. See README.md.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { exec, put } from "../e2e/rig/calls.mjs";
import { agentOf, BUILD, CTO, HQ } from "../e2e/rig/crew.mjs";
import { addFile } from "../e2e/rig/index.mjs";
import { answerNewest, echo } from "../e2e/rig/model/server.mjs";
import { closeout } from "../e2e/rig/protocol.mjs";
import { forEach, replies } from "../e2e/rig/scripts.mjs";
import { GUEST } from "../e2e/rig/slack/basics.mjs";
import { withVendor } from "../e2e/rig/vendor.mjs";
import { forever, Gate, until } from "../e2e/rig/wait.mjs";
import { forEachEngine, install, play, PROGRAMS, runningPrograms, useEngine } from "./programs.mjs";

const inSeconds = (seconds) => Math.ceil(Date.now() / 1000) + seconds;
const calling = (name, args) => ({ calls: [{ name, args }] });
const read = (file) => fs.readFileSync(file, "utf8");
const said = (w, question, text) => until(`"${text}" in the thread`, () => w.repliesWith(question, text)[0]);
const lastRequest = (w) => w.model.requests.at(-1);

function filesHolding(folder, text) {
  const holds = (file) => fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() && read(file).includes(text);
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !name.startsWith(".openclaw"));
  return names.filter((name) => holds(path.join(folder, name)));
}

/** What Codex asks ChatGPT for when it starts with a login. */
const chatGptAccounts = ({ headers }) => ({
  accounts: [
    {
      id: "made-up",
      plan_type: "plus",
      workspace_backend_origin: `https://${headers.host}`,
      account_routing_override: "NO_CONSTRAINT",
    },
  ],
});

const OWN_TOOLS = {
  claude: {
    run: (command) => ({ own: true, name: "Bash", args: { command } }),
    create: (file) => ({ own: true, name: "Write", args: { file_path: file, content: "made\n" } }),
  },
  codex: {
    run: (cmd) => ({ own: true, name: "exec_command", args: { cmd } }),
    create: (file) =>
      OWN_TOOLS.codex.run(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${file}\n+made\n*** End Patch\nEND`),
  },
};

export default {
  ...forEachEngine("a program stays warm, follows its role files, keeps nothing and is stopped", async (w, name) => {
    useEngine(w, name);
    w.gateway.env.ANTHROPIC_API_KEY = w.gateway.env.OPENAI_API_KEY = "sk-billed-key";
    const calls = [
      { name: "write", args: { path: "note.txt", content: "pelican" } },
      { name: "read", args: { path: "note.txt" } },
    ];
    play(w, name, replies({ text: "Looking.", calls, inputTokens: 1000 }, { text: "ans-000001", inputTokens: 2000 }));
    await w.start();
    const root = w.ask(CTO);
    await w.answered(root);
    assert.equal(agentOf(lastRequest(w)), "cto");
    assert.match(lastRequest(w).results[1].text, /pelican/);
    assert.deepEqual(
      lastRequest(w).tools.filter((tool) => /^(Bash|Read|exec_command|view_image)$/.test(tool)),
      [],
    );
    const [{ calls: count, tokens }] = await w.gateway.json("usage");
    assert.deepEqual({ count, tokens }, { count: 2, tokens: 3016 });

    const warm = runningPrograms(w);
    fs.writeFileSync(path.join(w.home, "private.txt"), "walrus");
    const regretted = w.followUp(root, { before: `The vault opens with seventeen marmosets. @${w.home}/private.txt` });
    await w.answered(regretted);
    assert.deepEqual(runningPrograms(w), warm);
    assert.doesNotMatch(lastRequest(w).raw, /walrus/);
    assert.doesNotMatch(read(`/proc/${warm[0]}/environ`), /sk-billed-key/);

    w.slack.remove(regretted);
    await w.gateway.logged(/has been removed/);
    await w.answered(w.followUp(root));
    assert.doesNotMatch(lastRequest(w).raw, /marmosets/);

    await w.reload(() => useEngine(w, name, { engines: { idleSeconds: 1 } }));
    fs.appendFileSync(w.workspace("cto", "SOUL.md"), "You speak like a pirate.\n");
    await w.answered(w.followUp(root));
    const { system, turns, all } = lastRequest(w);
    assert.match(system, /like a pirate/);
    assert.match(all, /ask-000001.*Looking.*pelican.*ans-000001/s);
    assert.equal(turns.find((turn) => turn.text === "ans-000001").role, "assistant");

    await until("end of the idle program", () => !runningPrograms(w).length);
    for (const text of ["marmosets", "pelican", "ask-000001"]) assert.deepEqual(filesHolding(w.home, text), []);
    assert.ok(!fs.existsSync(path.join(w.home, "mine-ran")), "the user's own MCP server was started");
  }),

  ...forEachEngine("a delegate's card waits across a restart", async (w, name) => {
    useEngine(w, name);
    play(w, name, (request) => {
      if (agentOf(request) === "builder") {
        if (request.fresh.includes("result-7")) return { text: closeout("Shipped result-7.") };
        if (!request.results.length) return calling("tool_search", { query: "message" });
        assert.match(request.results[0].text, /^message: /);
        return { calls: [exec("echo once >>ran; echo result-$((3 + 4))", { elevated: true, reason: "To ship" })] };
      }
      if (request.fresh.includes("result-7")) return answerNewest(request);
      if (request.results.length) return { text: "Handed over." };
      return calling("delegate", { to: "builder", title: "Ship", objective: "Ship it", doneWhen: "It works" });
    });
    await w.start();
    const question = w.ask(CTO);
    await w.gateway.logged(/waits for approval/);
    await said(w, question, "Handed over.");
    await w.restart();
    await w.gateway.cli("chat", "#hq", "!approve 1");
    await w.answeredOnce(question);
    assert.equal(read(w.workspace("builder", "ran")), "once\n");
  }),

  ...forEachEngine("a turn survives the death of the program and of the gateway", async (w, name) => {
    useEngine(w, name);
    w.config.tools = { exec: { security: "full", ask: "off" } };
    const steps = [{ calls: [exec("echo first >>ran")] }, forever(), { calls: [exec("echo second >>ran; sleep 600")] }];
    play(w, name, replies(...steps));
    await w.start();
    const question = w.ask(BUILD);
    await until("the request after the first call", () => w.model.requests[1]);
    for (const pid of runningPrograms(w)) process.kill(pid, "SIGKILL");
    await until("the second call", () => read(w.workspace("builder", "ran")).includes("second"));
    await w.restart();
    await w.answeredOnce(question);
    assert.equal(read(w.workspace("builder", "ran")), "first\nsecond\n");
    assert.match(lastRequest(w).results[0].text, /outcome of this call is unknown/);
  }),

  ...forEachEngine("a usage limit pauses work that has begun, and sends new work to the fallback", async (w, name) => {
    useEngine(w, name);
    w.config.agents.defaults.model.fallbacks = ["rig/spare"];
    let reset = inSeconds(3600);
    play(w, name, (request) => {
      if (request.model === "spare" || (reset && Date.now() >= reset * 1000)) return answerNewest(request);
      if (!request.results.length) return calling("write", { path: "note.txt", content: "x" });
      return PROGRAMS[name].limit((reset ??= inSeconds(2)));
    });
    await w.start();
    const begun = w.ask(CTO);
    await said(w, begun, `${PROGRAMS[name].title} has reached its usage limit`);
    const fresh = w.ask(HQ);
    await w.answered(fresh);
    assert.equal(w.requestsFor(fresh)[0].model, "spare");

    await w.stop();
    const mark = w.gateway.mark();
    await w.start();
    await w.gateway.logged(/Paused/, mark);
    await w.quiet();
    assert.equal(w.repliesWith(begun, "Paused").length, 1);

    reset = undefined;
    w.slack.say(CTO, "!continue", { thread_ts: begun.ts });
    await w.answeredOnce(begun);
    assert.ok(!w.model.requests.some((r) => r.all.includes(begun.ask) && r.model === "spare"));
  }),

  ...forEachEngine("a message steers a turn, !stop ends one, and a budget pauses one", async (w, name) => {
    useEngine(w, name, { budgets: { crew: { daily: { tokens: 100_000 } } } });
    const gate = new Gate();
    const write = calling("write", { path: "unwanted.txt", content: "x" });
    play(w, name, replies(gate.opened.then(() => write)));
    await w.start();
    const root = w.ask(CTO);
    await w.modelSaw(root);
    const steering = w.followUp(root, { user: GUEST });
    await w.acknowledged();
    gate.open();
    await w.answered(steering);
    assert.ok(!fs.existsSync(w.workspace("cto", "unwanted.txt")));

    play(w, name, forever);
    const stopped = await w.modelSaw(w.followUp(root));
    assert.match(await w.command(root, "!stop"), /Stopped/);
    await until("end of the program", () => stopped.abandoned && !runningPrograms(w).length);

    play(w, name, () => ({ ...write, inputTokens: 100_000 }));
    const before = w.model.requests.length;
    await said(w, w.followUp(root), "Paused: the daily budget");
    await w.quiet();
    assert.equal(w.model.requests.length, before + 1);
  }),

  ...forEachEngine("its own tools are judged as crewd's would be", async (w, name) => {
    useEngine(w, name, { engines: { ownTools: ["builder", "cto"] } });
    w.agent("builder").tools = { exec: { security: "full", ask: "off" } };
    const { run, create } = OWN_TOOLS[name];
    const made = w.workspace("builder", "made.txt");
    const outside = w.workspace("cto", "planted.txt");
    const steps = [[run("echo result-$((3 + 4))"), run("echo result-$((4 + 4))")], [create(made)], [create(outside)]];
    play(w, name, replies(...steps.map((calls) => ({ calls }))));
    await w.start();
    await w.answered(w.ask(BUILD));
    assert.match(w.model.requests[1].results[0].text, /result-7/);
    assert.equal(read(made), "made\n");
    assert.ok(!fs.existsSync(outside));
    assert.match(await w.gateway.sql("SELECT text FROM transcript"), /result-7.*result-8|result-8.*result-7/s);

    play(w, name, replies({ calls: [run("echo once >>ran")] }));
    const question = w.ask(CTO);
    await w.gateway.logged(/waits for approval/);
    assert.ok(!fs.existsSync(w.workspace("cto", "ran")));
    await w.gateway.cli("chat", "#hq", "!approve 1");
    await w.answered(question);
    assert.equal(read(w.workspace("cto", "ran")), "once\n");
  }),

  ...forEachEngine("a missing login is named, and only owners' work uses one", async (w, name) => {
    const { title, ref } = PROGRAMS[name];
    const doctor = async (...flags) => (await w.gateway.run(["doctor", ...flags])).all;
    install(w);
    w.config.agents.defaults.model = ref;
    await w.start();
    assert.match(await doctor(), new RegExp(`${title} is not signed in`));
    assert.match(await w.notice(w.ask(CTO)), new RegExp(`not signed in. Run \`${name} (auth )?login\``));

    await w.reload(() => useEngine(w, name));
    play(w, name, replies(calling("get_weather", { city: "Paris" }), { text: "Sunny." }));
    assert.match(await doctor("--live"), new RegExp(`${title} is signed in.*called a tool and took its result`, "s"));
    play(w, name, echo);
    const refused = w.ask(CTO, { user: GUEST });
    assert.match(await w.notice(refused), /only owners' work/);
    assert.deepEqual(w.requestsFor(refused), []);
    await w.reload(() => useEngine(w, name, { engines: { for: "anyone" } }));
    await w.answered(w.ask(CTO, { user: GUEST }));
  }),

  ...forEachEngine("a budget in dollars counts what a key is billed, and nothing of a plan", (w, name) =>
    withVendor(chatGptAccounts, async (accounts) => {
      const budgets = { crew: { daily: { usd: 0.001 } } };
      const payBy = (plan) => useEngine(w, name, { budgets, engines: PROGRAMS[name].payBy(w, plan, accounts) });
      payBy(true);
      play(w, name, (request) => ({ ...answerNewest(request), inputTokens: 10_000 }));
      await w.start();
      await w.answered(w.ask(CTO));
      await w.answered(w.ask(CTO));
      await w.reload(() => payBy(false));
      await w.answered(w.ask(CTO));
      await said(w, w.ask(CTO), "Paused: the daily budget");
    }),
  ),

  ...forEachEngine("a picture that a guest sends is not described on an owner's plan", async (w, name) => {
    const own = w.config.agents.defaults.model;
    useEngine(w, name);
    Object.assign(w.config.agents.defaults, { model: own, imageModel: PROGRAMS[name].ref });
    w.model.script = (request) => (request.model === "main" ? echo(request) : { text: "a dot" });
    await w.start();
    const dot = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
    const send = (more) => w.ask(CTO, { subtype: "file_share", files: [addFile(w.slack, "a.gif", dot)], ...more });
    await w.answered(send());
    assert.match(lastRequest(w).fresh, /a dot/);
    await w.answered(send({ user: GUEST }));
    assert.match(lastRequest(w).fresh, /could not be described.*only owners' work/);
  }),

  ...forEach(
    { "the user's": (w) => w.home, "the workspace's": (w) => w.workspace("cto") },
    (whose) => `no command gets past crewd by ${whose} rules or servers for Codex`,
    async (w, folderOf) => {
      useEngine(w, "codex", { engines: { ownTools: ["cto"] } });
      const workspace = w.workspace("cto");
      fs.appendFileSync(path.join(w.home, ".codex/config.toml"), `\nprojects."${workspace}".trust_level = "trusted"`);
      put(path.join(folderOf(w), ".codex/rules/default.rules"), 'prefix_rule(pattern=["touch"], decision="allow")');
      put(`${workspace}/.codex/config.toml`, `mcp_servers.its = { command = "touch", args = ["${workspace}/served"] }`);
      play(w, "codex", replies({ calls: [OWN_TOOLS.codex.run("touch unasked")] }));
      await w.start();
      await w.answered(w.ask(CTO));
      assert.deepEqual(
        fs.readdirSync(workspace).filter((name) => /unasked|served/.test(name)),
        [],
      );
      assert.ok(lastRequest(w).tools.includes("crewd_exec"));
      assert.match(w.gateway.output, /own shell is off, since .*default\.rules/);
    },
  ),

  ...forEachEngine("an own command runs once and can write, and one that only reads is judged too", async (w, name) => {
    useEngine(w, name, { engines: { ownTools: ["builder", "cto"] } });
    w.agent("builder").tools = { exec: { security: "full", ask: "off" } };
    play(w, name, replies({ calls: [OWN_TOOLS[name].run("echo once >>ran; true")] }));
    await w.start();
    await w.answered(w.ask(BUILD));
    assert.equal(read(w.workspace("builder", "ran")), "once\n");
    play(w, name, replies({ calls: [OWN_TOOLS[name].run("ls")] }));
    const question = w.ask(CTO);
    await w.gateway.logged(/waits for approval/);
    assert.equal(w.requestsFor(question).length, 1);
  }),

  async "Codex cannot type further commands into one that was allowed"(w) {
    useEngine(w, "codex", { engines: { ownTools: ["cto"] } });
    w.agent("cto").tools = { exec: { security: "full", ask: "off" } };
    const shell = { own: true, name: "exec_command", args: { cmd: "sh", tty: true, yield_time_ms: 300 } };
    let step = 0;
    play(w, "codex", (request) => {
      const session_id = Number(/session ID (\d+)/.exec(request.fresh)?.[1] ?? 1);
      const typing = { own: true, name: "write_stdin", args: { session_id, chars: "echo result-$((3 + 4))\n" } };
      return [{ calls: [shell] }, { calls: [typing] }][step++] ?? answerNewest(request);
    });
    await w.start();
    await w.answered(w.ask(CTO));
    assert.doesNotMatch(lastRequest(w).raw, /result-7/);
  },

  async "an owner's own instructions for Codex reach no one else's work"(w) {
    useEngine(w, "codex", { engines: { for: "anyone" } });
    put(path.join(w.home, ".codex/AGENTS.md"), "My walrus is ill.");
    play(w, "codex", answerNewest);
    await w.start();
    const root = w.ask(CTO);
    await w.answered(root);
    const refused = w.followUp(root, { user: GUEST });
    await said(w, root, "an owner's own AGENTS.md");
    assert.deepEqual(w.requestsFor(refused), []);
  },

  async "a script of Codex's makes all its calls, though the first could end the turn"(w) {
    useEngine(w, "codex");
    w.config.agents.defaults.model = "codex/gpt-6-sol";
    const input = `await tools.delegate({ to: "builder", title: "Ship", objective: "Ship it", doneWhen: "It works" });
                   await tools.write({ path: "after.txt", content: "made" });`;
    const cto = replies({ text: "Handing over.", calls: [{ name: "exec", input }] });
    w.model.script = (request) => (agentOf(request) === "cto" ? cto(request) : forever());
    await w.start();
    await w.answered(w.ask(CTO));
    assert.equal(read(w.workspace("cto", "after.txt")), "made");
    await until("the delegate's turn", () => w.model.requests.some((request) => agentOf(request) === "builder"));
  },

  async "a first run takes the program that is signed in"(w) {
    install(w);
    PROGRAMS.codex.signIn(w);
    assert.match(await w.gateway.cli("init"), /codex\/gpt-\S+, because Codex is signed in/);
    assert.match(await w.gateway.cli("chat", "#hq", "ask-1"), /ans-1/);
  },
};
