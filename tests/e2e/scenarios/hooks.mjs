// OpenClaw's webhooks.
import assert from "node:assert/strict";
import { call, startListening } from "../rig/api.mjs";
import { agentOf, BUILD, CTO, forever, RANDOM, until, visibleText } from "../rig/index.mjs";

const token = "rig-hook-token-0123456789";
const hook = (w, name, body, options) => call(w, `/hooks/${name}`, { token, body, ...options });
const posts = (w, channel, text) => w.slack.botMessages(channel).filter((m) => visibleText(m).includes(text));

function startHooks(w, settings) {
  w.config.hooks = { enabled: true, token, ...settings };
  return startListening(w);
}

export default {
  async "an agent runs once for a key, and its reply is posted where asked"(w) {
    await startHooks(w);
    const send = () => hook(w, "agent", { agentId: "cto", message: "ask-1" }, { headers: { "idempotency-key": "k" } });
    const first = await send();
    assert.equal(first.json.ok, true);
    assert.deepEqual(await send(), first);
    await hook(w, "agent", { agentId: "cto", message: "ask-2", channel: "slack", to: `channel:${BUILD}` });
    await hook(w, "wake", { agentId: "builder", text: "ask-3" }, { token: "", headers: { "x-openclaw-token": token } });
    await until("the replies", () =>
      [
        [CTO, 1],
        [BUILD, 2],
        [BUILD, 3],
      ].every(([c, n]) => posts(w, c, `ans-${n}`).length),
    );

    const quiet = await hook(w, "agent", { agentId: "cto", message: "ask-4", deliver: false, waitForCompletion: true });
    assert.equal(quiet.json.text, "ans-4");
    await w.quiet();
    assert.deepEqual(w.model.requests.map(agentOf).sort(), ["builder", "cto", "cto", "cto"]);
    assert.equal(posts(w, CTO, "ans-").length, 1);
  },

  async "a hook whose agent has gone is reported by what it asked"(w) {
    await startHooks(w);
    w.model.script = forever;
    await hook(w, "agent", { agentId: "cto", message: "Check the nightly build" });
    await until("a model request", () => w.model.requests.length);
    await w.gateway.stop();
    w.config.agents.list = w.config.agents.list.filter(({ id }) => id !== "cto");
    w.config.bindings = w.config.bindings.filter(({ agentId }) => agentId !== "cto");
    await w.start();
    await until("a notice", () => posts(w, CTO, '"Check the nightly build" has stalled').length);
  },

  async "their token and their limits are their own"(w) {
    const limits = { allowedAgentIds: ["cto"], allowRequestSessionKey: true, allowedSessionKeyPrefixes: ["hook:"] };
    await startHooks(w, limits);
    const body = { agentId: "cto", message: "ask-1", waitForCompletion: true };
    const statusOf = async (change, options) => (await hook(w, "agent", { ...body, ...change }, options)).status;
    assert.equal(await statusOf({}, { token: w.config.gateway.auth.token }), 401);
    assert.equal((await call(w, "/api/crewd/status", { token })).status, 401);
    for (const agentId of ["ops", undefined]) assert.equal(await statusOf({ agentId }), 403);
    for (const change of [
      { sessionKey: "main" },
      { message: "" },
      { to: RANDOM },
      { channel: "sms" },
      { model: "x/y" },
    ])
      assert.equal(await statusOf(change), 400, JSON.stringify(change));
    assert.equal(await statusOf({ message: "x".repeat(300_000) }), 413);
    assert.equal(w.model.requests.length, 0);

    await statusOf({ sessionKey: "hook:ci" });
    await statusOf({ sessionKey: "hook:ci", message: "ask-2" });
    assert.match(w.model.requests.at(-1).all, /ask-1.*ask-2/s);
  },

  async "a reload moves them, and turns them off"(w) {
    await startHooks(w);
    const statusAt = async (path) => (await call(w, path, { token, body: {} })).status;
    w.config.hooks.path = "in/bound/";
    await w.reload();
    assert.deepEqual([await statusAt("/hooks/wake"), await statusAt("/in/bound/wake")], [404, 400]);
    w.config.hooks.enabled = false;
    await w.reload();
    assert.equal(await statusAt("/in/bound/wake"), 404);
  },

  async "an event can wait for the next heartbeat"(w) {
    w.agent("cto").heartbeat = { every: "1h" };
    await startHooks(w);
    await w.quiet();
    const later = (agentId, text) => hook(w, "wake", { agentId, text, mode: "next-heartbeat" });
    assert.equal((await later("cto", "ask-1")).json.mode, "next-heartbeat");
    assert.equal((await later("builder", "ask-2")).json.mode, "now");
    await until("the reply of the agent with no heartbeat", () => posts(w, BUILD, "ans-2").length);
    await w.ignored({ ask: "ask-1" });

    await w.stop();
    await w.gateway.sql("UPDATE timers SET due = due - 3600000");
    await w.start();
    await until("the held reply", () => posts(w, CTO, "ans-1").length);
  },
};
