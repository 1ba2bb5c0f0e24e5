// Handing a task to a colleague, and hearing back once.
import assert from "node:assert/strict";
import { BUILD, CTO, faultOn, forEach, Gate, HQ, OPS, until, visibleText } from "../rig/index.mjs";
import { call, cast, checkpoint, closeout, posted, requestsOf, timesPosted } from "../rig/protocol.mjs";

const PACKET = { title: "Add the index", objective: "objective-marker", doneWhen: "It takes under 10 ms" };
const ANCHOR = "A2A CTO→Builder | Add the index | TID:20270105-0900-idx\nObjective: objective-marker";
const delegate = (to, more) => call("delegate", { to, ...PACKET, ...more });
const anchorIn = (w, channel) => until("anchor", () => w.slack.botMessages(channel)[0]);
const tidIn = (request) => /TID:([\w-]+)/.exec(request.fresh)[1];
const turnsOf = (w, ...agents) => agents.map((agent) => requestsOf(w, agent).length);

const postAnchor = call("message", { action: "send", channel: "slack", target: `channel:${BUILD}`, message: ANCHOR });
const trigger = (request) => {
  const sessionKey = `agent:builder:slack:channel:${BUILD}:thread:${/\d{10}\.\d{6}/.exec(request.results[0].text)[0]}`;
  return call("sessions_send", { sessionKey, message: "Please start.", timeoutSeconds: 0 });
};

export default {
  ...forEach(
    {
      "one call": () => [delegate("builder"), "Handed over."],
      "an anchor in the reply": () => [ANCHOR],
      "an anchor and then sessions_send": () => [postAnchor, trigger, "Handed over."],
    },
    (way) => `${way} starts the work, links the tasks and brings the closeout back once`,
    async (w, steps) => {
      await w.start();
      const lines = steps();
      const before = lines.length;
      const handed = new Gate();
      cast(w, {
        cto: [...lines, "Checked, thanks."],
        builder: [() => handed.opened.then(() => closeout("Add the index"))],
      });
      const question = w.ask(CTO);
      await until("the delegator's reply", () => w.slack.botReplies(question).length);
      handed.open();
      await posted(w, question, "Checked, thanks.");
      await w.quiet();
      const anchor = await anchorIn(w, BUILD);
      assert.match(visibleText(anchor), /^A2A cto→builder \| Add the index \| TID:/i);
      assert.equal(w.repliesWith(anchor, "The table locked").length, 1);
      assert.ok(requestsOf(w, "builder")[0].all.includes("objective-marker"));
      assert.ok(!requestsOf(w, "builder")[0].all.includes(question.ask));
      assert.ok(requestsOf(w, "cto")[before].fresh.includes("The table locked"));
      assert.deepEqual(turnsOf(w, "cto", "builder"), [before + 1, 1]);
      const [child, parent] = await w.gateway.json("tasks");
      assert.deepEqual([child.parent, child.state, parent.state], [parent.id, "closed", "closed"]);
    },
  ),

  ...forEach(
    {
      "the role matrix": [BUILD, "builder", delegate("cto"), /may hand work to nobody/],
      "an unknown agent": [CTO, "cto", delegate("bulder"), /no agent "bulder"/],
      "a thin packet": [CTO, "cto", delegate("builder", { doneWhen: "" }), /lacks doneWhen/],
      "tools.agentToAgent": [CTO, "cto", delegate("builder"), /agentToAgent/, { enabled: false }],
    },
    (cause) => `${cause} is a refusal with its reason`,
    async (w, [channel, agent, attempt, reason, agentToAgent]) => {
      if (agentToAgent) w.config.tools = { agentToAgent };
      await w.start();
      cast(w, { [agent]: [attempt, "Refused."] });
      await posted(w, w.ask(channel), "Refused.");
      assert.match(w.model.requests[1].results[0].text, reason);
      assert.deepEqual(await w.gateway.json("tasks"), []);
    },
  ),

  async "work cannot be handed back up its own chain"(w) {
    await w.start();
    cast(w, { ops: [delegate("cto"), "Handed over."], cto: [delegate("ops"), "Mine, then."] });
    w.ask(OPS);
    await posted(w, await anchorIn(w, CTO), "Mine, then.");
    assert.match(requestsOf(w, "cto")[1].results[0].text, /came from ops/);
  },

  async "a question comes up, its answer goes down, and a plain remark wakes nobody"(w) {
    await w.start();
    const answer = (request) => call("delegate", { tid: tidIn(request), message: "Use Postgres." });
    cast(w, {
      cto: [delegate("builder"), "Handed over.", answer, "Told it."],
      builder: ["Which database?", "Will do."],
    });
    w.ask(CTO);
    const anchor = await anchorIn(w, BUILD);
    await posted(w, anchor, "Will do.");
    await w.quiet();
    assert.equal(w.repliesWith(anchor, "Use Postgres.").length, 1);
    assert.deepEqual(turnsOf(w, "cto", "builder"), [4, 2]);
  },

  async "a checkpoint is mirrored up once to a delegate, under its author's name, and wakes nobody"(w) {
    await w.start();
    const text = checkpoint("Add the index");
    const repeat = `${text}\n\nThe builder is on its way.`;
    cast(w, {
      cos: [delegate("cto"), "Handed on."],
      cto: [delegate("builder"), "Handed over.", repeat],
      builder: [text, "Status: blocked"],
    });
    w.ask(HQ);
    const question = await anchorIn(w, CTO);
    const mirrored = await posted(w, question, "Progress: 40%");
    assert.match(mirrored.username, /builder/i);
    await w.quiet();
    assert.deepEqual(turnsOf(w, "cto"), [2]);
    w.followUp(await anchorIn(w, BUILD));
    await posted(w, question, "on its way");
    assert.equal(timesPosted(w, CTO, "CHECKPOINT"), 1);
    assert.equal((await w.gateway.json("checkpoints")).length, 1);
  },

  async "a failed turn wakes the delegator"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over.", "It failed."], builder: Array(4).fill({ status: 400 }) });
    await posted(w, w.ask(CTO), "It failed.");
    assert.match(requestsOf(w, "cto")[2].fresh, /builder failed/);
  },

  async "so does an anchor that cannot be posted"(w) {
    await w.start();
    const toBuild = ({ method, args }) => method === "chat.postMessage" && args.channel === BUILD;
    w.slack.fault = faultOn(toBuild, { error: "not_in_channel" });
    cast(w, { cto: [delegate("builder"), "Handed over.", "It never arrived."] });
    await posted(w, w.ask(CTO), "It never arrived.");
    assert.match(requestsOf(w, "cto")[2].fresh, /could not be posted/);
    assert.equal((await w.gateway.json("tasks"))[0].state, "stalled");
  },

  async "the outcome of a chain reaches the thread that asked, across a kill"(w) {
    await w.start();
    cast(w, {
      cos: [delegate("cto", { title: "Faster search" }), "Handed over.", "Search is fast now."],
      cto: [delegate("builder"), "Passed on.", closeout("Faster search")],
      builder: [() => new Gate().opened, closeout("Add the index")],
    });
    const question = w.ask(HQ);
    await posted(w, await anchorIn(w, CTO), "Passed on.");
    await until("the builder's turn", () => requestsOf(w, "builder").length);
    await w.quiet();
    await w.restart();
    await posted(w, question, "Search is fast now.");
    await w.quiet();
    assert.deepEqual(turnsOf(w, "cos", "cto"), [3, 3]);
    assert.equal(timesPosted(w, BUILD, "A2A") + timesPosted(w, CTO, "A2A"), 2);
  },

  async "an agent with no channel works in the delegator's"(w) {
    w.addAgent("research");
    await w.start();
    cast(w, { cto: [delegate("research", { type: "Q" }), "Asked.", "It is 42."], research: ["Forty-two."] });
    await posted(w, w.ask(CTO), "It is 42.");
    assert.equal(timesPosted(w, CTO, "Forty-two."), 1);
    assert.deepEqual(
      (await w.gateway.json("tasks")).map((task) => task.state),
      ["closed", "closed"],
    );
  },

  async "each agent speaks through its own app"(w) {
    const app = w.addOrchestrator();
    await w.start();
    cast(w, { orchestrator: [delegate("cto"), "Handed over.", "Checked."], cto: [closeout("Add the index")] });
    const thanks = await posted(w, w.ask(CTO, { before: app.mention }), "Checked.");
    const anchor = w.slack.botMessages(CTO).find((message) => visibleText(message).startsWith("A2A"));
    const closed = await posted(w, anchor, "The table locked");
    assert.deepEqual([anchor.user, closed.user, thanks.user], [app.userId, w.main.userId, app.userId]);
  },

  async "work begun in the local chat stays there"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over.", "Checked."], builder: [closeout("Add the index")] });
    await w.gateway.cli("chat", "#cto", "Please.");
    await until("the delegator's last turn", () => requestsOf(w, "cto").length === 3);
    assert.equal((await w.gateway.json("closeouts"))[0].account, "@local");
    assert.equal(w.slack.botMessages(BUILD).length, 0);
  },

  async "cancelling a task stops what it delegated"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: [() => new Gate().opened] });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    const working = await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    await w.command(question, "!task cancel");
    await until("end of the builder's request", () => working.abandoned);
    await w.quiet();
    assert.deepEqual(
      (await w.gateway.json("tasks")).map((task) => task.state),
      ["cancelled", "cancelled"],
    );
    assert.deepEqual(turnsOf(w, "cto"), [2]);
  },
};
