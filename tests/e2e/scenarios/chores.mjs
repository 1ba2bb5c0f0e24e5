// Everyday commands: `config set`, `usage`, and jobs by name.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CTO, HQ, until } from "../rig/index.mjs";
import { call, cast, closeout, posted } from "../rig/protocol.mjs";

const stateFile = (w, ...parts) => path.join(w.gateway.stateDir, ...parts);
const written = (w, name) => JSON.parse(fs.readFileSync(stateFile(w, name), "utf8"));
const set = (w, ...args) => w.gateway.cli("config", "set", ...args);
const refusal = async (w, ...args) => {
  const { code, stderr } = await w.gateway.run(args);
  assert.equal(code, 1, args.join(" "));
  return stderr;
};

export default {
  async "config set, get and unset find a setting's file"(w) {
    w.save();
    await set(w, "budgets.crew.daily.tokens", "5000");
    await set(w, "agents.builder.desk", "shop");
    await set(w, "agents.entries.builder.model", "rig/spare");
    assert.deepEqual(written(w, "crewd.json"), {
      budgets: { crew: { daily: { tokens: 5000 } } },
      agents: { builder: { desk: "shop" } },
    });
    assert.equal(written(w, "openclaw.json").agents.list.find(({ id }) => id === "builder").model, "rig/spare");
    assert.equal(await w.gateway.cli("config", "get", "agents.builder.desk"), "shop\n");
    await w.gateway.cli("config", "unset", "budgets");
    assert.deepEqual(Object.keys(written(w, "crewd.json")), ["agents"]);
    assert.match(
      await refusal(w, "config", "set", "agents.entries.cto.role", "ops"),
      /crewd\.json: set agents\.cto\.role/,
    );
    assert.match(await refusal(w, "config", "set", "agents.cto.model", "rig/spare"), /set agents\.entries\.cto\.model/);
    const dotted = 'agents.defaults.models["rig/v4.1"].alias';
    assert.ok((await set(w, 'agents.defaults.models."rig/v4.1".alias', "four")).includes(`set ${dotted} to`));
    assert.ok((await w.gateway.cli("config", "unset", dotted)).includes(`remove ${dotted} (was "four")`));
  },

  async "config set appends, and refuses a probable typo"(w) {
    w.config.agents.entries = Object.fromEntries(w.config.agents.list.map(({ id, ...entry }) => [id, entry]));
    delete w.config.agents.list;
    w.save();
    const binding = { agentId: "cos", match: { channel: "slack" } };
    await set(w, "bindings[]", JSON.stringify(binding));
    assert.deepEqual(written(w, "openclaw.json").bindings, [...w.config.bindings, binding]);
    await set(w, "roles.cos.delegatesTo", "builder", "--append");
    assert.deepEqual(written(w, "crewd.json").roles.cos.delegatesTo, ["cto", "cio", "orchestrator", "builder"]);

    const typos = {
      "agents.entries.buidler.model": "builder",
      "agents.buidler.role": "builder",
      "budgts.request.usd": "budgets",
      "models.providers.rgi.api": "rig",
      "roles.biulder.level": "builder",
      "limits.keepDecisionDays": "keepDecisionsDays",
    };
    for (const [typo, meant] of Object.entries(typos)) {
      assert.match(await refusal(w, "config", "set", typo, "rig/spare"), new RegExp(`Did you mean "${meant}"`));
    }
    assert.match(await refusal(w, "config", "set", "bindings[].agentId", "cto"), /can only end a path/);
    assert.match(await refusal(w, "config", "set", "gateway.port[]", "1"), /not a list/);
    await set(w, "agents.entries.builder2.model", "rig/spare", "--force");
    assert.deepEqual(Object.keys(written(w, "openclaw.json").agents.entries).slice(5), ["builder2"]);
  },

  async "usage gives the total, the models, and the requests by cost, each with its delegates' calls"(w) {
    for (const model of w.provider.models) model.cost = { input: model.id === "spare" ? 100 : 1, output: 1 };
    w.agent("builder").model = "rig/spare";
    await w.start();
    const packet = { to: "builder", title: "Ship it", objective: "Do it", doneWhen: "Done" };
    cast(w, {
      cos: ["Hello."],
      cto: [call("delegate", packet), "Handed over.", "Back."],
      builder: [closeout("Ship it")],
    });
    await posted(w, w.slack.say(CTO, "Speed up the search"), "Back.");
    await posted(w, w.slack.say(HQ, "Good morning"), "Hello.");
    const rows = async (by, ...keys) =>
      (await w.gateway.json("usage", "--by", by)).map((row) => keys.map((key) => row[key]));
    assert.deepEqual(await rows("request", "title", "agent", "calls"), [
      ["Speed up the search", "cto", 4],
      ["Good morning", "cos", 1],
    ]);
    assert.deepEqual(await rows("model", "model", "calls"), [
      ["rig/spare", 1],
      ["rig/main", 4],
    ]);
    const all = await w.gateway.cli("usage");
    assert.match(all, /^AGENT.*\nbuilder[^]*Total since .*: 5 calls[^]*rig\/spare[^]*Speed up the search/);
    assert.match(await w.gateway.cli("usage", "--by", "request", "--limit", "1"), /There are more/);
  },

  async "a job goes by its name or the start of its id, and its cost is tidy"(w) {
    await w.start();
    const add = (agent, name) =>
      w.gateway.json("cron", "add", "--agent", agent, "--name", name, "--every", "1d", "--message", "Go");
    const { id } = await add("cto", "Morning brief");
    await w.gateway.cli("cron", "run", "morning BRIEF");
    await until("the run", async () => (await w.gateway.json("cron", "runs", "Morning brief"))[0].status === "ok");
    assert.match(await w.gateway.cli("cron", "disable", id.slice(0, 5)), /"Morning brief"/);
    assert.match(await refusal(w, "cron", "run", "Mornig brief"), /Did you mean "Morning brief"/);
    await add("cos", "Morning brief");
    assert.match(await refusal(w, "cron", "remove", "Morning brief"), new RegExp(`Several.*${id} \\(cto\\)`));
    await w.stop();
    await w.gateway.sql("UPDATE crew_jobs SET cost = 0.017603999999999998");
    assert.match(await w.gateway.cli("cron"), / 0\.0176 /);
  },

  async "an edit keeps a file's BOM, line ends and comments"(w) {
    const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    w.gateway.writeFile(
      "openclaw.json",
      saved(
        "{\n  // 我的\n  agents: { list: [\n    { id: 'a', default: true }, // first\n    { id: 'b' },\n  ] },\n}\n",
      ),
    );
    w.gateway.writeFile("crewd.json", saved("// ours\n{\n}\n"));
    await set(w, "bindings[]", '{ agentId: "b", match: { channel: "slack" } }');
    await set(w, "budgets.crew.daily.tokens", "5000");
    await w.gateway.cli("agents", "rename", "b", "c");
    const [main, own] = ["openclaw.json", "crewd.json"].map((name) => fs.readFileSync(stateFile(w, name), "utf8"));
    assert.match(main, /^\uFEFF\{\r\n {2}\/\/ 我的[^]*\/\/ first[^]*agentId: .c./);
    assert.match(own, /^\uFEFF\/\/ ours[^]*5000/);
    assert.doesNotMatch(main + own, /[^\r]\n/);
  },
};
