// crewd with a real model behind a real server. Slack is simulated. No reply is scripted, and no tool call is forced.
import assert from "node:assert/strict";
import fs from "node:fs";
import { CTO, forEach, until, visibleText } from "../e2e/rig/index.mjs";
import { withLlamaCpp, withOllama } from "./servers.mjs";

const MINUTES = 60_000;
/** crewd's own notices about a model begin with its name. */
const NOTICE = /real\/\w+|summarising/;

/** Each calls `use` with a server that runs this model, and sets the config to use it. */
const SERVERS = {
  Ollama: (w, id, window, use) =>
    withOllama(w, [id], (server) => use(configure(w, server, { id, contextWindow: window }))),
  // crewd is not told the window: it has to ask.
  "llama.cpp": (w, id, window, use) => withLlamaCpp(w, id, window, (server) => use(configure(w, server, { id }))),
};

/** One tool, short files and short replies, since a model on a few cores reads some tens of tokens a second. */
function configure(w, server, model) {
  w.config.models.providers = {
    real: { ...server.provider, timeoutSeconds: 300, models: [{ ...model, maxTokens: 80 }] },
  };
  Object.assign(w.config.agents.defaults, {
    model: { primary: `real/${model.id}` },
    compaction: { keepRecentTokens: 1, recentTurnsPreserve: 0 },
  });
  w.config.tools = { allow: ["memory_search"] };
  w.addAgent("helper");
  for (const name of fs.readdirSync(w.workspace("helper"))) fs.rmSync(w.workspace("helper", name));
  fs.writeFileSync(w.workspace("helper", "SOUL.md"), "You are a helpful assistant.\n");
  w.config.bindings.find((binding) => binding.match.peer.id === CTO).agentId = "helper";
  w.slackConfig.streaming = "off";
  return server;
}

/** A Slack thread. The function posts in it, and returns what crewd answers. */
function thread(w) {
  let root;
  return async (text) => {
    const before = root ? w.slack.botReplies(root).length : 0;
    const message = w.slack.say(CTO, text, root && { thread_ts: root.ts });
    root ??= message;
    const reply = visibleText(await until(`reply to "${text}"`, () => w.slack.botReplies(root)[before], 5 * MINUTES));
    console.log(`      > ${text.slice(0, 100)}\n      < ${JSON.stringify(reply)}`);
    assert.doesNotMatch(reply, NOTICE);
    assert.doesNotMatch(reply, /<\/?tool_call>|<\|im_/);
    return reply;
  };
}

/** `crewd start` in a home with nothing in it, and only OLLAMA_HOST to go by. */
async function firstRun(w, { host }) {
  fs.rmSync(w.gateway.stateDir, { recursive: true });
  w.gateway.env.OLLAMA_HOST = host;
  const { code, stdout, stderr } = await w.gateway.run(["start"], { ms: 5 * MINUTES });
  console.log((stdout + stderr).replace(/^/gm, "      "));
  assert.equal(code, 0);
  const [usage] = await w.gateway.json("usage");
  assert.ok(usage.output > 0, "the model wrote nothing");
  return stdout;
}

export default {
  ...forEach(
    SERVERS,
    (name) => `${name}: a thread goes through a tool call and a compaction`,
    (w, serve) =>
      serve(w, "smol", 4096, async () => {
        fs.mkdirSync(w.workspace("helper", "memory"));
        fs.writeFileSync(w.workspace("helper", "memory", "door.md"), "The password is marmalade.\n");
        await w.start();
        const say = thread(w);
        assert.match(await say("Search your memory for the password."), /marmalade/i);
        await say("!compact");
        await w.gateway.logged(/entries were summarised/);
        assert.match(await say("What was the password?"), /marmalade/i);
      }),
  ),

  ...forEach(
    SERVERS,
    (name) => `${name}: a thread that outgrows the window is compacted, and the server cuts nothing`,
    (w, serve) =>
      serve(w, "tiny", 2048, async (server) => {
        await w.start();
        const say = thread(w);
        for (let day = 1; day <= 5; day++)
          await say(`${`On day ${day} the ship sailed north along the coast. `.repeat(36)}Where did it sail?`);
        assert.match(w.gateway.output, /entries were summarised/);
        assert.doesNotMatch(server.log, /truncating input|truncated = 1/);
      }),
  ),

  ...forEach(
    SERVERS,
    (name) => `${name}: doctor --live sees a tool call`,
    (w, serve) =>
      serve(w, "smol", 4096, async () => {
        w.save();
        const { stdout } = await w.gateway.run(["doctor", "--live"], { ms: 5 * MINUTES });
        assert.match(stdout, /ok: real\/smol .* called a tool and took its result/);
      }),
  ),

  "Ollama: the first run passes over newer models that cannot chat or call tools": (w) =>
    withOllama(w, ["tiny", "plain", "vectors"], async (server) => {
      assert.match(await firstRun(w, server), /ollama\/tiny/);
    }),

  "Ollama: the first run answers with a model that has no tools, and says what to pull": (w) =>
    withOllama(w, ["plain", "vectors"], async (server) => {
      assert.match(await firstRun(w, server), /ollama\/plain[^]*ollama pull/);
    }),
};
