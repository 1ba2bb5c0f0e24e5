// What doctor says works, differs and stops.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { MCP_SCRIPT, NODE } from "../rig/mcp.mjs";

/** The report's lines for all that does not simply work, and the whole output. */
async function report(w) {
  w.save();
  const { code, stdout } = await w.gateway.run(["doctor", "--json"]);
  const rows = JSON.parse(stdout).filter((row) => row.check === "report");
  const said = Object.fromEntries(rows.map((row) => [`${row.kind} ${row.name}`, row.message]));
  return { code, said, stdout, faring: rows.filter((row) => row.verdict !== "works").map((row) => row.name) };
}

const skill = (w, name, more = "") =>
  w.gateway.writeFile(`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Does it.\n${more}---\nDo it.\n`);

export default {
  async "none of OpenClaw's own keys is called unknown, and a typo of one gets a suggestion"(w) {
    const table = fs.readFileSync(new URL("../../../src/config/data/openclaw-keys.tsv", import.meta.url), "utf8");
    const rows = table.split("\n").map((line) => line.split("\t"));
    const config = { models: { catalogRefersh: {} } };
    for (const [section, keys] of rows.filter(([section, keys]) => keys && !/\*|^channels\./.test(section))) {
      const object = section.split(".").reduce((outer, key) => (key ? (outer[key] ??= {}) : outer), config);
      for (const key of keys.split(" ")) object[key] ??= null;
    }
    w.gateway.writeFile("openclaw.json", config);
    const { all } = await w.gateway.run(["config", "validate"]);
    assert.match(all, /models\.catalogRefresh is an OpenClaw setting/);
    assert.deepEqual(all.match(/\S+ is not a setting.*/g), [
      'models.catalogRefersh is not a setting that crewd knows, and is ignored. Did you mean "catalogRefresh"?',
    ]);
  },

  async "all of a sound crew works"(w) {
    skill(w, "notes");
    w.config.mcp = { servers: { files: { command: process.execPath } } };
    w.model.ollamaModels = ["main:latest"];
    w.gateway.writeFile(
      "workspace-cto/TOOLS.md",
      `${w.home}/.openclaw/later, https://x.test/home/a/b and ~/.openclaw/x`,
    );
    const { code, said, faring, stdout } = await report(w);
    assert.deepEqual([code, faring], [0, []]);
    for (const part of ["agent cto", "platform slack", "skill notes", "mcp files"])
      assert.equal(said[part], `${part} works.`);
    assert.match(stdout, /no effect here: .*gateway\.mode/);
  },

  async "a mistyped model is found also where the provider lists none"(w) {
    w.config.models.providers.anthropic = { baseUrl: w.model.url, apiKey: "sk-made-up-key" };
    w.agent("cto").model = "rig/spaer";
    w.agent("ko").model = "anthropic/claude-sonet-5-5";
    w.agent("ops").model = "rig/something-new";
    const { said, faring } = await report(w);
    assert.deepEqual(faring, ["cto", "ko"]);
    assert.match(said["agent cto"], /Did you mean "spare"/);
    assert.match(said["agent ko"], /Did you mean "claude-sonnet-5-5"/);
  },

  async "--live starts each MCP server"(w) {
    const [command, ...args] = [...NODE, MCP_SCRIPT, path.join(w.home, "journal")];
    w.config.mcp = { servers: { sound: { command, args }, broken: { command: "false" } } };
    w.save();
    const rows = JSON.parse((await w.gateway.run(["doctor", "--live", "--json"])).stdout);
    const said = rows.filter((row) => row.check === "live").map((row) => `${row.level}: ${row.message}`);
    assert.match(said.join("\n"), /^ok: The MCP server "sound" has \d+ tools/m);
    assert.match(said.join("\n"), /^error: The MCP server "broken" cannot be used/m);
  },

  async "the oldest spelling of the model is read"(w) {
    delete w.config.agents.defaults.model;
    w.config.agent = { model: "rig/spare" };
    assert.deepEqual((await report(w)).faring, []);
    await w.warmUp();
    assert.equal(w.model.requests[0].model, "spare");
  },

  async "whatever makes an agent less than its config says is found"(w) {
    w.save();
    await w.gateway.cli("cron", "add", "--agent", "ops", "--name", "audit", "--every", "1d", "--message", "Audit.");
    await w.gateway.cli(
      "cron",
      "add",
      "--agent",
      "cos",
      "--name",
      "sync",
      "--every",
      "1d",
      "--message",
      "Run /Users/gone-7/sync.sh.",
    );
    w.config.agents.list = w.config.agents.list.filter((agent) => agent.id !== "ops");
    w.config.bindings = w.config.bindings.filter((binding) => binding.agentId !== "ops");
    w.agent("cos").workspace = "/home/gone-7/.openclaw/workspace";
    fs.rmSync(w.workspace("cto", "SOUL.md"));
    fs.symlinkSync(path.join(w.home, "dotfiles/SOUL.md"), w.workspace("cto", "SOUL.md"));
    w.gateway.writeFile("workspace-ko/AGENTS.md", "Notes are in `/srv/old/.openclaw/notes`.");
    w.agent("builder").model = "rig/spaer";
    w.model.ollamaModels = ["main", "spare"];
    w.addAgent("scout");
    w.agent("scout").tools = { allow: ["read", "canvas"] };
    w.addAgent("poet");
    w.agent("poet").subagents = { delegationMode: "prefer" };
    w.config.mcp = { servers: { absent: { command: "no-such-program" }, empty: {}, off: { enabled: false } } };
    skill(w, "camera", 'metadata: {"openclaw":{"requires":{"bins":["no-such-program"]}}}\n');
    w.config.skills = { entries: { weather: { enabled: true } } };
    const { code, said } = await report(w);
    assert.equal(code, 1);
    const expected = {
      "agent cos": /stops: .*workspace \/home\/gone-7.* is missing/,
      "agent cto": /stops: .*SOUL\.md is a link/,
      "agent builder": /stops: .*spaer.*Did you mean "spare"/,
      "agent ko": /differs: .*\/srv\/old\/\.openclaw\/notes, which is not there/,
      "agent scout": /differs: .*lacks: canvas/,
      "agent poet": /differs: .*delegationMode is an OpenClaw setting/,
      'job "audit"': /stops: .*`ops`, which is not in the config/,
      'job "sync"': /differs: .*\/Users\/gone-7\/sync\.sh,/,
      "mcp absent": /stops: .*no-such-program is not found/,
      "mcp empty": /stops: .*left out/,
      "skill camera": /differs: .*needs .*no-such-program/,
      "skill weather": /differs: .*no folder of skills/,
    };
    for (const [part, pattern] of Object.entries(expected)) assert.match(said[part] ?? `no ${part}`, pattern);
    assert.equal(said["mcp off"], undefined);
  },
};
