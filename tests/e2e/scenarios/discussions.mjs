// Discussion mode, with an app for the orchestrator and with one app for everyone; and calling a colleague by name.
import assert from "node:assert/strict";
import fs from "node:fs";
import { agentOf, BUILD, CTO, forEach, Gate, HQ, OWNER, until } from "../rig/index.mjs";
import { call, cast, posted, requestsOf } from "../rig/protocol.mjs";

const spec = (rounds = "") =>
  `DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. Figures\n2. A choice\n${rounds}\n`;
const marks = (first, second) => `Criteria Status:\n1. ${first}\n2. ${second}\n\n`;
const CLOSE = `DISCUSSION_CLOSE\nTopic: Queues\nConsensus: Use NATS\n${marks("✅", "✅")}Actions: cto sets it up`;
const answers = (count) => Array.from({ length: count }, (_, i) => `answer-${i + 1}.`);
const order = (w) => w.model.requests.map(agentOf);
const stored = async (w) => {
  const [{ state, reason, rounds }] = await w.gateway.json("discussions");
  return [state, reason, rounds];
};

/** Each starts the gateway and says who plays what. */
const SETUPS = {
  async "two apps"(w) {
    const app = w.addOrchestrator();
    await w.start();
    const begin = () => w.ask(CTO, { before: `<@${app.userId}> discuss queues` });
    return { lead: "orchestrator", worker: "cto", at: `<@${w.main.userId}>`, begin };
  },
  async "one app"(w) {
    await w.start();
    return { lead: "cto", worker: "builder", at: "@builder", begin: () => w.ask(CTO, { before: "Discuss queues" }) };
  },
};

const ENDINGS = {
  async "the criteria are met, though the worker forgets the mention"(w, { lead, worker, at, begin }) {
    cast(w, { [lead]: [`${spec()}${at} first?`, `${marks("✅", "❌")}${at} next?`, CLOSE], [worker]: answers(2) });
    const question = begin();
    await posted(w, question, "Use NATS");
    assert.match((await until("the officer's turn", () => requestsOf(w, "ko")[0])).fresh, /Use NATS/);
    await w.quiet();
    const closeouts = await w.gateway.json("closeouts");
    assert.deepEqual(
      closeouts.map(({ agent, title, signal }) => [agent, title, signal]),
      [[lead, "Pick a queue", 2]],
    );
    assert.equal(w.repliesWith(question, "Use NATS").length, 1);
    assert.deepEqual(order(w), [lead, worker, lead, worker, lead, "ko"]);
    assert.ok(w.model.requests[0].fresh.includes(at) && !w.model.requests[0].system.includes(at));
    assert.match(w.model.requests[3].fresh, /Round 2\/8/);
    assert.equal(w.repliesWith(question, `<@${OWNER}>`).length, 0);
    assert.deepEqual(await stored(w), ["closed", "criteria_met", 2]);
    assert.equal((await w.gateway.json("discussions"))[0].consensus, "Use NATS");
  },

  async "the round limit calls the person, whose reply lets it go on"(w, { lead, worker, at, begin }) {
    cast(w, { [lead]: [`${spec()}${at} first?`, ...Array(9).fill(`${at} more?`), CLOSE], [worker]: answers(9) });
    const question = begin();
    await posted(w, question, `<@${OWNER}>`);
    await w.quiet();
    assert.equal(order(w).length, 17);
    assert.deepEqual(await stored(w), ["paused", "round_limit", 8]);
    w.followUp(question);
    await posted(w, question, "Use NATS");
    assert.deepEqual(await stored(w), ["closed", "criteria_met", 9]);
  },

  async "two rounds without progress call the person, who has it closed"(w, { lead, worker, at, begin }) {
    const stuck = `${marks("❌", "❌")}${at} again?`;
    const close = "DISCUSSION_CLOSE\nConsensus: 未达成共识，原因：没有数据";
    cast(w, { [lead]: [`${spec()}${at} first?`, stuck, stuck, close], [worker]: answers(3) });
    const question = begin();
    await posted(w, question, `<@${OWNER}>`);
    await w.quiet();
    assert.deepEqual(await stored(w), ["paused", "no_progress", 2]);
    w.followUp(question);
    await posted(w, question, "没有数据");
    await w.quiet();
    assert.deepEqual(await stored(w), ["closed", "no_progress", 2]);
    assert.equal(w.repliesWith(question, `<@${OWNER}>`).length, 1);
  },

  async "a silent worker calls the person"(w, { lead, at, begin }) {
    cast(w, { [lead]: [`${spec("最大轮次：3\n")}${at} first?`] });
    await posted(w, begin(), `<@${OWNER}>`);
    assert.deepEqual(await stored(w), ["paused", "silence", 1]);
  },

  async "a worker cannot close it, and a kill loses no turn"(w, { lead, worker, at, begin }) {
    const early = "DISCUSSION_CLOSE\nConsensus: Use Kafka";
    cast(w, { [lead]: [`${spec()}${at} first?`, CLOSE], [worker]: [() => new Gate().opened, early] });
    const question = begin();
    await until("the worker's turn", () => requestsOf(w, worker).length);
    await w.restart();
    await posted(w, question, "Use NATS");
    assert.equal((await w.gateway.json("discussions"))[0].consensus, "Use NATS");
  },
};

export default {
  ...Object.assign(
    ...Object.entries(ENDINGS).map(([ending, play]) =>
      forEach(
        SETUPS,
        (apps) => `with ${apps}: ${ending}`,
        async (w, setUp) => play(w, await setUp(w)),
      ),
    ),
  ),

  async "the task tool starts and closes one, and its agents share a folder"(w) {
    await w.start();
    const path = "discussions/queues/spec.md";
    const begin = {
      action: "discuss",
      objective: "Pick a queue",
      doneWhen: "A choice",
      message: "@builder see the file",
    };
    const asked = new Gate();
    cast(w, {
      cto: [
        call("write", { path, content: "file-marker" }),
        { text: "Asked.", ...call("task", begin) },
        call("task", { action: "conclude", done: "Use NATS" }),
      ],
      builder: [() => asked.opened.then(() => call("read", { path })), "NATS."],
    });
    const question = w.ask(CTO, { before: "Discuss queues" });
    await posted(w, question, "Asked.");
    asked.open();
    await posted(w, question, "Use NATS");
    assert.match(requestsOf(w, "builder")[1].results[0].text, /file-marker/);
    assert.deepEqual(await stored(w), ["closed", "criteria_met", 1]);
  },

  async "a name wakes a colleague once, and code or an address wakes nobody"(w) {
    await w.start();
    cast(w, { cto: ["@Builder, @builder: look. Not `@ops` or me@ko.test", "Thanks."], builder: ["@cto looks fine"] });
    await posted(w, w.ask(CTO), "Thanks.");
    await w.quiet();
    assert.deepEqual(order(w), ["cto", "builder", "cto"]);
  },

  async "a name is subject to the role matrix, unless a person asked for that agent"(w) {
    await w.start();
    cast(w, { builder: ["@cto do it"], cos: ["@builder your view?"] });
    await posted(w, w.ask(BUILD), "did not wake cto");
    w.ask(HQ, { before: "Ask @builder" });
    await until("the builder's second turn", () => requestsOf(w, "builder").length === 2);
    assert.equal(requestsOf(w, "cto").length, 0);
  },

  async "names are subject to the limit on bot turns"(w) {
    w.setLimits({ botTurns: 4 });
    await w.start();
    cast(w, { cto: Array(9).fill("@builder you"), builder: Array(9).fill("@cto no, you") });
    await posted(w, w.ask(CTO), `<@${OWNER}>`);
    await w.quiet();
    assert.equal(order(w).length, 4);
  },

  async "the chief of staff may put a question to the builder, though not hand it work"(w) {
    await w.start();
    const begin = { action: "discuss", objective: "Pick a queue", doneWhen: "A choice" };
    cast(w, {
      cos: [
        call("task", { ...begin, message: "@bilder which?" }),
        call("task", { ...begin, message: "@builder which?" }),
        CLOSE,
      ],
      builder: ["NATS."],
    });
    const question = w.ask(HQ, { before: "Discuss queues" });
    await posted(w, question, "Use NATS");
    assert.match(requestsOf(w, "cos")[1].results[0].text, /mentions no colleague.*@builder/);
    assert.deepEqual(await stored(w), ["closed", "criteria_met", 1]);
    assert.equal(w.repliesWith(question, `<@${OWNER}>`).length, 0);
  },

  async "an agent that hands work to nobody gains nothing by a spec, and everyone is told"(w) {
    await w.start();
    const begin = { action: "discuss", objective: "Pick", doneWhen: "A choice", message: "@ops do it" };
    cast(w, { builder: [call("task", begin), `${spec()}@ops do it`, "@ops again"] });
    const question = w.ask(BUILD);
    await posted(w, question, "could not be woken");
    assert.match(requestsOf(w, "builder")[1].results[0].text, /hands work to nobody/);
    w.followUp(question);
    await until("the second pause", () => w.repliesWith(question, "could not be woken").length === 2);
    assert.equal(requestsOf(w, "ops").length, 0);
  },

  async "an orchestrator that waits for nobody is reminded once, and only then is the person called"(w) {
    await w.start();
    const waits = "Waiting for the Builder.";
    cast(w, { cto: [`${spec()}@builder first?`, waits, "@builder next?", waits, waits], builder: answers(2) });
    const question = w.ask(CTO, { before: "Discuss queues" });
    await posted(w, question, "no colleague has a question to answer");
    assert.match(requestsOf(w, "cto")[2].fresh, /Nobody is working on an answer/);
    assert.deepEqual(await stored(w), ["paused", "needs_person", 2]);
    assert.equal(w.repliesWith(question, `<@${OWNER}>`).length, 1);
  },

  ...forEach(
    {
      "the spec's stop conditions": { inSpec: "终止条件：标准满足，或最多 2 轮\n" },
      "the person's request": { asked: "in at most two rounds", inSpec: "Max rounds: 8\n" },
      "the orchestrator's role file": { rule: "5. **轮次上限**：同一 thread 内最多 2 轮，超过后暂停。" },
    },
    (place) => `a round limit in ${place} counts`,
    async (w, { asked = "", inSpec = "", rule = "" }) => {
      fs.writeFileSync(w.workspace("cto", "AGENTS.md"), `Fix a bug in at most 4 rounds.\n${rule}`);
      await w.start();
      cast(w, { cto: [`${spec(inSpec)}@builder first?`, "@builder more?", "@builder more?"], builder: answers(3) });
      await posted(w, w.ask(CTO, { before: `Discuss queues ${asked}` }), `<@${OWNER}>`);
      assert.deepEqual(await stored(w), ["paused", "round_limit", 2]);
      if (!inSpec) assert.match(requestsOf(w, "cto")[0].fresh, /Max rounds: 2/);
    },
  ),

  async "a discussion that is one step of a task leaves a checkpoint, and the task open"(w) {
    await w.start();
    const card = call("task", { action: "card", type: "A", objective: "Add a queue", doneWhen: "It runs" });
    cast(w, { cto: [card, `${spec()}@builder first?`, CLOSE], builder: answers(1) });
    await posted(w, w.ask(CTO, { before: "Discuss queues, then build one" }), "Use NATS");
    const [[task], checkpoints] = [await w.gateway.json("tasks"), await w.gateway.json("checkpoints")];
    assert.deepEqual([task.state, checkpoints.length, await w.gateway.json("closeouts")], ["open", 1, []]);
  },
};
