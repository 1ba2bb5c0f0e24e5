// Discussion mode, with an app for the orchestrator and with one app for everyone; and calling a colleague by name.
import assert from "node:assert/strict";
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
    await w.quiet();
    assert.deepEqual(order(w), [lead, worker, lead, worker, lead]);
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
};
