// Handoffs between sessions, and looking into them.
import assert from "node:assert/strict";
import { resultsOf } from "../rig/calls.mjs";
import { agentOf, BUILD, CTO, DM, echo, forEach, Gate, HQ, RANDOM, until, visibleText } from "../rig/index.mjs";

const threadKey = (agent, { channel, ts }) => `agent:${agent}:slack:channel:${channel}:thread:${ts}`;
const handoff = (sessionKey, message = "the-order") => ({ name: "sessions_send", args: { sessionKey, message } });
const asked = (w, agent) => w.model.requests.filter((request) => agentOf(request) === agent);
const answersSeen = (w) => asked(w, "cto").filter((request) => request.fresh.includes("Inter-session answer"));

/** The CTO sends to the builder in a thread of #build. `builder` and `onAnswer` script what follows. */
async function handOver(w, builder, onAnswer = () => ({ text: "Thanks, noted." })) {
  await w.start();
  const thread = w.ask(BUILD);
  await w.answered(thread);
  const question = w.ask(CTO);
  const key = threadKey("builder", thread);
  w.model.script = (request) => {
    if (agentOf(request) === "builder") return builder(request, threadKey("cto", question));
    if (request.results.length) return { text: `Result: ${request.results[0].text}` };
    return request.fresh.includes(question.ask) ? { calls: [handoff(key.toUpperCase())] } : onAnswer(key);
  };
  await until("result of the send", () => w.repliesWith(question, "queued").length);
  return { thread, question };
}

export default {
  async "a late answer reaches the sender once, across a restart, and does not bounce"(w) {
    const gate = new Gate();
    const { thread, question } = await handOver(w, () => gate.opened.then(() => ({ text: "built-it" })));
    await w.restart();
    gate.open();
    await until("word from the sender", () => w.repliesWith(question, "Thanks").length);
    await w.quiet();
    assert.equal(w.repliesWith(thread, "built-it").length, 1);
    assert.equal(answersSeen(w).length, 1);
    assert.match(answersSeen(w)[0].fresh, /answered[^]*built-it/);
    assert.ok(asked(w, "builder").every((request) => !request.all.includes("Thanks")));
  },

  async "a target that fails is reported as failed"(w) {
    await handOver(w, () => ({ status: 401 }));
    assert.match((await until("outcome", () => answersSeen(w)[0])).fresh, /: failed/);
  },

  ...forEach(
    { REPLY_SKIP: [1, 0], ANNOUNCE_SKIP: [0, 1] },
    (token) => `${token} holds back one half of an answer`,
    async (w, [posts, answers]) => {
      const { thread } = await handOver(w, () => ({ text: `built-it\n${posts ? "REPLY_SKIP" : "ANNOUNCE_SKIP"}` }));
      await until("either half", () => w.repliesWith(thread, "built-it").length || answersSeen(w).length);
      await w.quiet();
      assert.deepEqual([w.repliesWith(thread, "built-it").length, answersSeen(w).length], [posts, answers]);
      assert.ok(w.slack.botReplies(thread).every((m) => !visibleText(m).includes("SKIP")));
    },
  ),

  async "a target that sends its answer back itself wakes the sender once"(w) {
    await handOver(w, (request, cto) =>
      request.results.length ? { text: "Sent." } : { calls: [handoff(cto, "mine")] },
    );
    await until("answer", () => answersSeen(w).length);
    await w.quiet();
    assert.deepEqual(
      answersSeen(w).map((request) => request.fresh.endsWith("mine")),
      [true],
    );
  },

  async "two agents that keep answering each other stop at the ping-pong limit"(w) {
    w.config.session = { agentToAgent: { maxPingPongTurns: 2 } };
    const { question } = await handOver(
      w,
      () => ({ text: "ack" }),
      (key) => ({ calls: [handoff(key, "ack")] }),
    );
    await until("refusal", () => w.repliesWith(question, "maxPingPongTurns").length);
    assert.equal(answersSeen(w).length, 3);
  },

  async "a send is refused against the roles, the allow list, and outside the crew"(w) {
    await w.start();
    const [upward] = await resultsOf(w, [handoff("cto")]);
    assert.match(upward, /"failed"/);
    const calls = [
      "bulder",
      "current",
      `agent:builder:slack:channel:${RANDOM}`,
      threadKey("builder", { channel: BUILD }),
    ];
    const results = await resultsOf(
      w,
      calls.map((key) => handoff(key)),
      CTO,
    );
    [/Did you mean/, /own session/, /not one of the crew's/, /ts of its first/].forEach((why, i) =>
      assert.match(results[i], why),
    );
    w.config.tools = { agentToAgent: { allow: ["cos"] } };
    await w.reload();
    assert.match((await resultsOf(w, [handoff("builder")], CTO))[0], /agentToAgent\.allow/);
    assert.ok(w.model.requests.every((request) => !request.fresh.includes("Inter-session")));
  },

  async "an agent sees its own sessions and its delegations, but no other's and no DM"(w) {
    const { thread } = await handOver(w, () => ({ text: "built-it" }));
    await until("answer", () => answersSeen(w).length);
    w.model.script = echo;
    const [foreign, direct] = [w.ask(BUILD), w.ask(DM)];
    await w.answered(foreign);
    await w.answeredAnywhere(direct);
    const history = (sessionKey) => ({ name: "sessions_history", args: { sessionKey } });
    const calls = [{ name: "sessions_list", args: {} }, history(threadKey("builder", thread))];
    const [list, delegated, hidden] = await resultsOf(w, [...calls, history(threadKey("builder", foreign))], CTO);
    assert.equal(JSON.parse(list).sessions.length, 3);
    assert.match(delegated, /the-order[^]*built-it/);
    assert.match(hidden, /visibility/);
    assert.match((await resultsOf(w, [history("main")], HQ))[0], /visibility/);

    w.config.tools = { sessions: { visibility: "all" } };
    await w.reload();
    assert.match((await resultsOf(w, [history(threadKey("builder", foreign))], CTO))[0], new RegExp(foreign.ans));
  },

  async "a long listing names every session once"(w) {
    await w.start();
    const questions = Array.from({ length: 120 }, () => w.ask(CTO));
    for (const question of questions) await w.answered(question);
    const [list] = await resultsOf(w, [{ name: "sessions_list", args: { limit: 200 } }], CTO);
    const keys = JSON.parse(list).sessions.map(({ key }) => key);
    for (const { ts } of questions) assert.equal(keys.filter((key) => key.endsWith(`:thread:${ts}`)).length, 1);
  },

  async "session_status shows the session and changes its model"(w) {
    await w.start();
    const results = await resultsOf(w, [{ name: "session_status", args: { model: "rig/spare" } }]);
    assert.equal(JSON.parse(results[0]).sessionKey, threadKey("builder", results.question).toLowerCase());
    w.model.script = echo;
    assert.equal((await w.modelSaw(w.followUp(results.question))).model, "spare");
  },
};
