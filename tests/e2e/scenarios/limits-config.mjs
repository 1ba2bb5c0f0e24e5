// The configuration's limits: at each, just past it, and far past it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { MB, says, text, times } from "../rig/cases.mjs";
import { CTO, forEach } from "../rig/index.mjs";

const VALID = /is valid/;
const TOO_LARGE = /takes the configuration past 128 MB/;
const named = (count, prefix, make = () => ({})) => Object.fromEntries(times(count, (i) => [prefix + i, make(i)]));
const only = (config) => ({ "openclaw.json": typeof config === "string" ? config : JSON.stringify(config) });
const ofSize = (bytes) => `{}//${text(bytes - 4)}`;
const including = (count, part) => ({ ...only({ $include: Array(count).fill("part") }), part });
const slackOf = (settings) => only({ channels: { slack: settings } });
const accounts = (count, own) =>
  named(count, "a", (i) => ({ botToken: `xoxb-bot-${i}`, appToken: `xapp-app-${i}`, ...own }));
const channels = (count) => named(count, "C00000000");
const crewOf = (count, defaults, more) => only({ agents: { defaults, entries: named(count, "a") }, ...more });

/** [limit, far past it, the files for a number, the refusal] */
const LIMITS = {
  "a file's size": [2 * MB, 20 * MB, (bytes) => only(ofSize(bytes)), /larger than the limit of 2097152 bytes/],
  "the size of all files": [16, 1000, (count) => including(count, ofSize(MB - 100)), /above 16 MB/],
  "the number of values": [
    200_000,
    1_000_000,
    (count) => only({ _a: Array(count - 2).fill(0) }),
    /more than 200000 values/,
  ],
  "the number of files read": [10_000, 100_000, (count) => including(count - 1, "{}"), /10000 included files/],
  "the depth of includes": [
    10,
    100,
    (depth) => ({
      ...only({ $include: "f0" }),
      ...named(depth, "f", (i) => (i + 1 < depth ? { $include: `f${i + 1}` } : {})),
    }),
    /more than 10 files deep/,
  ],
  nesting: [64, 500_000, (depth) => only(`{_a:${"[".repeat(depth)}${"]".repeat(depth)}}`), /nested more than 64/],
  "the length of a path of keys": [500, MB, (bytes) => only({ ["_" + text(bytes - 1)]: [1] }), /over 500 bytes/],
  "the text from variables": [
    15,
    100_000,
    (count) => ({ ...only({ _a: "${A}".repeat(count) }), ".env": `A=${text(MB)}` }),
    /16 MB of text or more/,
  ],
  "the number of agents": [1000, 10_000, (count) => crewOf(count), /more than 1000 agents/],
  "the number of accounts": [1000, 10_000, (count) => slackOf({ accounts: accounts(count) }), /more than 1000 acc/],
  "the number of roles": [
    1000,
    10_000,
    (count) => ({ ...only({}), "crewd.json": JSON.stringify({ roles: named(count, "r") }) }),
    /more than 1000 roles/,
  ],
};

/** [the files, what validate says] */
const CASES = {
  "fifty accounts that each read two thousand channels": [
    () => slackOf({ accounts: accounts(50, { requireMention: false }), channels: channels(2000) }),
    VALID,
  ],
  "a thousand agents with a name and five patterns each": [
    () => {
      const agent = (i) => ({
        identity: { name: `Agent ${i}` },
        groupChat: { mentionPatterns: times(5, (n) => `\\b@?name-${i}-${n}\\b`) },
      });
      return only({ agents: { entries: named(1000, "a", agent) } });
    },
    VALID,
  ],
  "a thousand accounts whose tokens are in one file": [
    () => {
      const tokens = named(1000, "a", (i) => ({ bot: `xoxb-${i}-${text(50)}`, app: `xapp-${i}-${text(90)}` }));
      const stored = (id) => ({ source: "file", provider: "vault", id });
      const account = (i) => ({ botToken: stored(`/a${i}/bot`), appToken: stored(`/a${i}/app`) });
      const secrets = { providers: { vault: { source: "file", path: "vault.json" } } };
      return {
        ...only({ secrets, channels: { slack: { accounts: named(1000, "a", account) } } }),
        "vault.json": tokens,
      };
    },
    /^\S+ is valid/,
  ],
  "a secret file over 2 MB": [
    () => ({
      ...only({
        secrets: { providers: { vault: { source: "file", path: "vault", mode: "singleValue" } } },
        channels: { slack: { botToken: { source: "file", provider: "vault", id: "value" } } },
      }),
      vault: text(2 * MB + 1),
    }),
    /botToken cannot be resolved.*limit of 2097152 bytes/,
  ],
  "a long text that every account inherits": [
    () => slackOf({ accounts: accounts(1000), responsePrefix: text(MB) }),
    TOO_LARGE,
  ],
  "a large wildcard that every channel inherits": [
    () => slackOf({ channels: { "*": { systemPrompt: text(MB) }, ...channels(20_000) } }),
    TOO_LARGE,
  ],
  "a large parameter that every agent inherits": [
    () => crewOf(1000, { params: { extra_body: { a: text(MB) } } }),
    TOO_LARGE,
  ],
  "a long heartbeat prompt that every agent inherits": [
    () => {
      const entries = named(1000, "a", () => ({ heartbeat: { every: "1h" } }));
      return only({ agents: { defaults: { heartbeat: { prompt: text(MB) } }, entries } });
    },
    TOO_LARGE,
  ],
  "twenty thousand patterns": [
    () => only({ messages: { groupChat: { mentionPatterns: times(20_000, (i) => `name${i}`) } } }),
    TOO_LARGE,
  ],
  "ten thousand bindings to unknown agents": [
    () => crewOf(300, {}, { bindings: times(10_000, (i) => ({ agentId: `b${i}`, match: { channel: "slack" } })) }),
    /\d more warnings are not shown/,
  ],
  "the largest .env, of short lines": [
    () => ({ ...only({}), ".env": times(150_000, (i) => `K${i}=value`).join("\n") }),
    /^\S+ is valid/,
  ],
  "a larger .env": [() => ({ ...only({}), ".env": `A=${text(2 * MB)}` }), /not used.*limit of 2097152 bytes/],
  "an agent's id of 64 letters": [
    () => only({ agents: { entries: { [text(64)]: {} } } }),
    /^(?!.*id of up to).*valid/s,
  ],
  "an agent's id of 65 letters": [() => only({ agents: { entries: { [text(65)]: {} } } }), /id of up to 64/],
  "a number out of its range": [() => slackOf({ mediaMaxMb: 1025 }), /mediaMaxMb must be a number from 0 to 1024/],
};

async function validate(w, files) {
  for (const [name, content] of Object.entries(files)) w.gateway.writeFile(name, content);
  // Under a sanitizer, the largest take many seconds.
  return w.gateway.run(["config", "validate"], { ms: 6 * w.patience });
}

export default {
  ...forEach(
    LIMITS,
    (subject) => `${subject} is bounded`,
    async (w, [limit, far, files, refusal]) => {
      says((await validate(w, files(limit))).all, VALID);
      for (const size of [limit + 1, far]) {
        const { code, all } = await validate(w, files(size));
        says(all, refusal);
        assert.equal(code, 78);
      }
    },
  ),

  ...forEach(
    CASES,
    (subject) => `validate copes with ${subject}`,
    async (w, [files, verdict]) => says((await validate(w, files())).all, verdict),
  ),

  async "a running gateway refuses an edit that is past a limit, and goes on answering"(w) {
    await w.start();
    for (const [config, refusal] of [
      [ofSize(20 * MB), /larger than the limit/],
      [CASES["a large wildcard that every channel inherits"][0]()["openclaw.json"], TOO_LARGE],
    ]) {
      await w.reload(() => w.gateway.writeFile("openclaw.json", config), refusal);
      await w.answered(w.ask(CTO));
    }
  },

  async "config set does not grow a file past its limit"(w) {
    w.gateway.writeFile("openclaw.json", ofSize(2 * MB));
    says((await w.gateway.run(["config", "set", "gateway.port", "1234"])).all, /too large/);
    assert.equal(fs.statSync(w.gateway.configPath).size, 2 * MB);
  },

  async "a program that gives secrets is stopped after 1 MB of output"(w) {
    const command = path.join(w.home, "endless");
    fs.writeFileSync(command, "#!/bin/sh\nwhile echo $0$0$0$0$0$0$0$0; do :; done\n", { mode: 0o700 });
    w.config.secrets = { providers: { endless: { source: "exec", command, timeoutMs: 60_000 } } };
    w.slackConfig.botToken = { source: "exec", provider: "endless", id: "bot" };
    w.save();
    says((await validate(w, {})).all, /printed more than 1 MB/);
  },

  async "a login shell that hangs is given up"(w) {
    fs.writeFileSync(path.join(w.home, ".profile"), "sleep 600\n");
    w.gateway.env.SHELL = "/bin/sh";
    says((await validate(w, only({ env: { shellEnv: { enabled: true, timeoutMs: 100 } } }))).all, /did not finish/);
  },

  async "the prompt takes 20,000 characters of a workspace file and 60,000 of all, from files of up to 2 MB"(w) {
    const files = { SOUL: ["①", 20_000], AGENTS: ["②", 20_001], IDENTITY: ["③", 600_000], USER: ["④", 100] };
    for (const [name, [mark, count]] of Object.entries(files))
      fs.writeFileSync(w.workspace("cto", `${name}.md`), mark.repeat(count));
    fs.writeFileSync(w.workspace("cto", "TOOLS.md"), text(2 * MB));
    const { system } = await w.modelSaw(await w.warmUp());
    const [whole, longer, longest, last] = Object.values(files).map(([mark]) => system.split(mark).length - 1);
    assert.deepEqual([whole, last], [20_000, 0]);
    for (const shown of [longer, longest]) assert.ok(shown > 19_000 && shown <= 20_000, `${shown} characters`);
    fs.appendFileSync(w.workspace("cto", "TOOLS.md"), "x");
    says(await w.notice(w.ask(CTO)), /TOOLS.md is larger than the limit/);
  },
};
