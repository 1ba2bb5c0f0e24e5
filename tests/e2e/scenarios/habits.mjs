// OpenClaw's bundled hooks, its memory flush, and hooks.mappings.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { call, startListening } from "../rig/api.mjs";
import { plainRequest, put, resultsOf } from "../rig/calls.mjs";
import { agentOf, answerNewest, BUILD, CTO, forEach, OWNER, until, visibleText } from "../rig/index.mjs";

const SECRET = "we are letting Wilhelmina go on Friday after the review";
const token = "rig-hook-token-0123456789";

const enable = (w, name, more) => (w.config.hooks = { internal: { entries: { [name]: { enabled: true, ...more } } } });

function notes(w) {
  const folder = w.workspace("cto", "memory");
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names
    .filter((name) => /^[-\d]{15,}\.md$/.test(name))
    .map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
}

/** Each sets the config, and returns what ends the thread's context. */
const ENDINGS = {
  "session-memory": (w) => {
    enable(w, "session-memory", { messages: 3 });
    return async (root) => {
      await w.command(root, "!new");
      await w.answered(w.followUp(root));
    };
  },
  memoryFlush: (w) => {
    w.config.agents.defaults.compaction = {
      keepRecentTokens: 1,
      recentTurnsPreserve: 0,
      memoryFlush: { enabled: true },
    };
    return (root) => {
      w.model.script = ({ system }) => ({ text: /about to lose/.test(system) ? `- ${SECRET}` : "A summary." });
      return w.command(root, "!compact");
    };
  },
};

async function talk(w) {
  w.model.script = answerNewest;
  const root = await w.warmUp();
  const told = w.followUp(root, { before: SECRET });
  await w.answered(told);
  return { root, told };
}

export default {
  ...forEach(
    ENDINGS,
    (name) => `${name} writes a note, which forgetting rewrites`,
    async (w, setUp) => {
      const end = setUp(w);
      const { root, told } = await talk(w);
      await end(root);
      assert.equal(notes(w).length, 1);
      assert.ok(notes(w)[0].includes(SECRET));
      assert.ok(!notes(w)[0].includes(root.ask), "more than the last messages were saved");
      assert.match((await resultsOf(w, [["memory_search", { query: "review" }]], CTO))[0], /Wilhelmina/);
      w.slack.remove(told);
      await until("the note's rewriting", () => !notes(w)[0].includes("Wilhelmina"), w.patience);
      assert.doesNotMatch(await w.gateway.sql("SELECT * FROM memory_passages, memory_words"), /Wilhelmina/i);
    },
  ),

  ...forEach(
    ENDINGS,
    (name) => `${name} writes nothing of a private channel`,
    async (w, setUp) => {
      const end = setUp(w);
      w.slack.makePrivate(CTO, [OWNER]);
      await end((await talk(w)).root);
      assert.deepEqual(notes(w), []);
      assert.match(w.gateway.output, /no note is taken/);
    },
  ),

  async "boot-md gives BOOT.md one turn at each start, and posts nothing"(w) {
    enable(w, "boot-md");
    put(w.workspace("ops", "BOOT.md"), "\uFEFFCheck the disks, ask-boot.\r\n");
    put(w.workspace("cto", "BOOT.md"), "\n");
    await w.start();
    await until("the turn", () => w.model.requests.length);
    await w.quiet();
    await w.restart();
    await until("the second turn", () => w.model.requests.length > 1);
    await w.quiet();
    assert.deepEqual(w.model.requests.map(agentOf), ["ops", "ops"]);
    assert.match(w.model.requests[1].fresh, /Check the disks/);
    assert.ok(!w.slack.calls.some(({ method }) => method === "chat.postMessage"));
  },

  async "command-logger records resets, and no other command"(w) {
    enable(w, "command-logger");
    const root = await w.warmUp();
    await w.command(root, "!help");
    await w.command(root, "!new");
    const line = JSON.parse(fs.readFileSync(path.join(w.gateway.stateDir, "logs", "commands.log"), "utf8"));
    assert.deepEqual([line.action, line.senderId, line.source], ["new", OWNER, "slack"]);
    assert.match(line.sessionKey, /^agent:cto:/);
  },

  async "bootstrap-extra-files adds role files from the workspace's folders, and nothing else"(w) {
    enable(w, "bootstrap-extra-files", { paths: ["packages/*/*.md", "../*/SOUL.md"] });
    put(w.workspace("builder", "packages", "api", "AGENTS.md"), "api-rules");
    put(w.workspace("builder", "packages", "api", "NOTES.md"), "api-notes");
    await w.start();
    const { system } = await plainRequest(w);
    assert.match(system, /## packages\/api\/AGENTS.md\napi-rules/);
    assert.doesNotMatch(system, /api-notes|soul-of-cto/);
  },

  async "the first mapping that matches turns a payload into a turn"(w) {
    const messageTemplate = "{{ commits[0].id }} {{payload.n}}{{none.x}} {{headers.X-Event}} {{query.q}} {{path}}";
    const mappings = [
      { match: { path: "/git/push/", source: "ci" }, action: "wake", agentId: "builder", textTemplate: "{{text}}" },
      { match: { path: "git/push" }, agentId: "cto", sessionKey: "hook:git", messageTemplate },
      { match: { path: "keyed" }, agentId: "cto", sessionKey: "hook:{{id}}" },
      { match: { path: "task-created" }, action: "agent", agentId: "cto", deliver: true },
    ];
    w.config.hooks = { enabled: true, token, mappings };
    await startListening(w);
    const hook = (name, body, more) =>
      call(w, `/hooks/${name}`, { token, body, headers: { "x-event": "push" }, ...more });
    const posted = (channel, text) =>
      until(text, () => w.slack.botMessages(channel).some((message) => visibleText(message).includes(text)));
    await hook("git/push?q=7", { commits: [{ id: "ask-1 {{now}}" }], n: 2, agentId: "ops" });
    await posted(CTO, "ans-1");
    assert.match(w.model.requests[0].fresh, /no owner's authority[^]*ask-1 \{\{now}} 2 push 7 git\/push/);
    await hook("git/push", { source: "ci", text: "ask-2" });
    await posted(BUILD, "ans-2");
    await hook("task-created", { title: "ask-3" });
    await posted(CTO, "ans-3");
    assert.equal((await hook("keyed", { id: "main" })).status, 400);
    assert.equal((await hook("other", {})).status, 404);
    assert.equal((await hook("task-created", {}, { token: "wrong" })).status, 401);
  },

  async "a mapping with forEach makes a call for each item, once"(w) {
    const messageTemplate = "{{box}}: {{messages[0].text}}";
    w.config.hooks = { enabled: true, token, mappings: [{ forEach: "messages", agentId: "cto", messageTemplate }] };
    await startListening(w);
    const hook = (messages, key) =>
      call(w, "/hooks/mail", { token, body: { box: "work", messages }, headers: { "Idempotency-Key": key } });
    for (const messages of [[], "ask-3", undefined]) assert.equal((await hook(messages, "none")).status, 200);
    assert.equal((await hook(Array(201).fill({ text: "ask-4" }), "many")).status, 413);
    for (let time = 0; time < 2; time++)
      assert.equal((await hook([{ text: "ask-1" }, { text: "ask-2" }], "two")).status, 200);
    await until("both turns", () => w.model.requests[1]);
    await w.quiet();
    const told = w.model.requests.map(({ fresh }) => fresh.match(/work: ask-\d/g).join());
    assert.deepEqual(told.sort(), ["work: ask-1", "work: ask-2"]);
  },
};
