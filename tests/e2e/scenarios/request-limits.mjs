// The limit on one request with all that it starts, and going on past any budget.
import assert from "node:assert/strict";
import { hasButtons, openCard } from "../rig/calls.mjs";
import { BUILD, click, CTO, DM, echo, forEach, GUEST, GUEST_DM, OWNER } from "../rig/index.mjs";
import { unknownCall, until, visibleText } from "../rig/index.mjs";
import { call, cast, posted } from "../rig/protocol.mjs";

const setBudgets = (w, budgets) => w.gateway.writeFile("crewd.json", { budgets });
const pauses = async (w) => (await w.gateway.json("inbox")).filter(({ kind }) => kind === "budget");
const cardIn = async (w, channel) =>
  structuredClone(await until("a card", () => w.slack.botMessages(channel).find(hasButtons)));
const pausedTurns = (w, count) =>
  until(`${count} paused turns`, async () => (await w.gateway.json("status")).pausedTurns.length === count);

/** A model that never finishes. Its reports are large, so it is given a window that they fit in. */
function neverFinish(w, inputTokens) {
  w.provider.models[0].contextWindow = 100_000_000;
  w.model.script = () => ({ calls: [unknownCall({ step: w.model.requests.length })], inputTokens });
}

export default {
  ...forEach(
    { "25 million tokens": [undefined, 5_000_000], $25: [{ input: 10, output: 10 }, 500_000] },
    (limit) => `by default a request pauses at ${limit}, and going on allows as much again, once`,
    async (w, [cost, tokens]) => {
      w.provider.models[0].cost = cost;
      neverFinish(w, tokens);
      await w.start();
      const question = w.ask(BUILD, { user: GUEST });
      const card = await openCard(w, question);
      assert.match(card.text, new RegExp(`<@${OWNER}> Paused.*one request.*\\$25\\.00`));
      assert.equal(w.model.requests.length, 5);

      click(w.slack, card, /^Go on$/);
      await until("a second card", () => w.slack.botReplies(question).find((m) => hasButtons(m) && m.ts !== card.ts));
      click(w.slack, card, /^Go on$/);
      await posted(w, question, "not paused now");
      await w.restart();
      await pausedTurns(w, 1);
      assert.equal(w.model.requests.length, 10);
      assert.equal(w.slack.botReplies(question).filter(hasButtons).length, 1);

      w.model.script = echo;
      await w.answered(w.ask(BUILD));
    },
  ),

  async "sub-agents share their request's limit, and one press after a restart resumes them all"(w) {
    neverFinish(w, 5_000_000);
    const stuck = w.model.script;
    let child = stuck;
    w.model.script = (request) => {
      if (request.all.includes("You are a sub-agent")) return child();
      if (request.fresh.includes("child-done")) return { text: "heard" };
      if (request.results.length) return { text: "Started." };
      return { calls: [1, 2, 3].map((n) => ({ name: "sessions_spawn", args: { task: `Part ${n}` } })) };
    };
    await w.start();
    const question = w.ask(BUILD);
    const card = await openCard(w, question);
    await w.quiet();
    const calls = w.model.requests.length;
    assert.ok(calls <= 2 + 5 + 2, `${calls} calls`);
    await w.stop();
    assert.deepEqual(
      (await pauses(w)).map(({ thread }) => thread),
      [question.ts],
    );

    await w.start();
    await w.quiet();
    assert.equal(w.model.requests.length, calls);
    let finished = 0;
    child = () => ({ text: `child-done ${++finished}` });
    click(w.slack, card, /^Go on$/);
    await until("three reports", () => w.repliesWith(question, "heard").length === 3);
    assert.deepEqual([finished, await pauses(w)], [3, []]);
    assert.equal(w.slack.botMessages(BUILD).filter(hasButtons).length, 0);
  },

  async "a delegate's pause is told in the person's thread, and going on frees only that request"(w) {
    setBudgets(w, { agents: { builder: { daily: { tokens: 0 } } } });
    await w.start();
    const other = w.ask(BUILD);
    await openCard(w, other);
    const hand = call("delegate", { to: "builder", title: "Ship it", objective: "Do it", doneWhen: "Done" });
    cast(w, { cto: [hand, "Handed over."], builder: ["builder-at-work"] });
    const question = w.ask(CTO);
    assert.match((await openCard(w, question)).text, /Paused.*daily budget for builder/);
    w.slack.say(CTO, "!continue", { thread_ts: question.ts });
    await until("the delegate", () => w.slack.botMessages(BUILD).some((m) => m.text.includes("builder-at-work")));
    assert.deepEqual(
      (await pauses(w)).map(({ thread }) => thread),
      [other.ts],
    );
  },

  async "a guest cannot lift their own limit, and an owner hears of a pause in their DM"(w) {
    w.slackConfig.dmPolicy = "open";
    w.slackConfig.allowFrom = [OWNER, "*"];
    neverFinish(w, 25_000_000);
    await w.start();
    const said = (pattern) => w.slack.botMessages(GUEST_DM).filter((m) => pattern.test(visibleText(m))).length;
    const question = w.ask(GUEST_DM);
    click(w.slack, await cardIn(w, GUEST_DM), /^Go on$/, GUEST);
    w.slack.say(GUEST_DM, "!continue");
    await until("two refusals", () => said(/Only an owner/) === 2);
    w.slack.say(GUEST_DM, "please go on");
    await until("a word on the new message", () => said(/Paused/) === 2);
    assert.equal(w.model.requests.length, 1);

    w.model.script = () => ({ text: question.ans });
    click(w.slack, await cardIn(w, DM), /^Go on$/);
    await w.answeredAnywhere(question);
  },

  async "each run of a job has a limit of its own, which the command line can lift"(w) {
    setBudgets(w, { request: { tokens: 100_000 } });
    w.model.script = () => ({ text: "the report", inputTokens: 100_000 });
    await w.start();
    await w.gateway.cli("cron", "add", "--agent", "cto", "--every", "1d", "--message", "Report");
    const [{ id }] = await w.gateway.json("cron");
    const reports = (count) =>
      until("a report", () => w.slack.botMessages(CTO).filter((m) => m.text === "the report").length === count);
    await w.gateway.cli("cron", "run", id);
    await reports(1);
    const usual = w.model.script;
    w.model.script = () => ({ calls: [unknownCall()], inputTokens: 100_000 });
    await w.gateway.cli("cron", "run", id);
    await cardIn(w, CTO);
    assert.equal(w.model.requests.length, 2);

    w.model.script = usual;
    const [pause] = await pauses(w);
    await w.gateway.cli("continue", pause.id);
    await reports(2);
    assert.match((await w.gateway.run(["continue", pause.id])).stderr, /Nothing is paused/);
  },

  async "a pause leaves the inbox when it is stopped, or when its limit is raised"(w) {
    setBudgets(w, { request: { usd: 0 } });
    await w.start();
    const [dropped, kept] = [w.ask(BUILD), w.ask(CTO)];
    await pausedTurns(w, 2);
    await w.command(dropped, "!stop");
    await until("one pause", async () => (await pauses(w)).length === 1);
    const gate = w.holdModel();
    await w.reload(() => setBudgets(w, { request: { usd: false } }));
    await w.modelSaw(kept);
    assert.deepEqual(await pauses(w), []);
    gate.open();
    await w.answered(kept);
    await w.ignored(dropped);
  },
};
