// Cancelling and stopping reach all the work beneath, and no agent can undo them.
import assert from "node:assert/strict";
import { askToRun, exec, openCard } from "../rig/calls.mjs";
import { BUILD, CTO, forEach, forever, Gate, HQ, until, visibleText } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";

const delegate = (to, title = `For ${to}`) => call("delegate", { to, title, objective: "Do it", doneWhen: "Done" });
const board = (args) => call("board", args);
const plan = (more) =>
  board({ action: "plan", name: "News", sub_tasks: [{ name: "Write", deliverable: "x", acceptance: "y" }], ...more });
const turnOf = (w, agent, index = 0) => until(`request ${index} of ${agent}`, () => requestsOf(w, agent)[index]);
const ended = (request) => until("the end of a model request", () => request.abandoned);
const anchorIn = (w, channel) => until("an anchor", () => w.slack.botMessages(channel)[0]);
const states = async (w) => (await w.gateway.json("tasks")).map(({ agent, state }) => `${agent} ${state}`).sort();
const tidIn = (request) => /TID:([\w-]+)/.exec(request.all)[1];

async function staysQuiet(w, asked) {
  await w.quiet();
  await w.restart();
  await w.quiet();
  assert.equal(w.model.requests.length, asked, "a model was asked after the work had ended");
}

function startBoard(w) {
  w.gateway.writeFile("crewd.json", { board: { members: { cos: "planner", cto: "executor", ko: "reviewer" } } });
  return w.start();
}

const WAYS = { "!task cancel": "!task cancel", "!stop": "!stop" };

export default {
  async "an agent that is told to go on after a stop knows that its delegation is gone"(w) {
    await w.start();
    const resume = (request) => call("delegate", { tid: tidIn(request), message: "Go on." });
    cast(w, { cto: [delegate("builder"), "Handed over.", resume, "Noted."], builder: [forever] });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await w.command(question, "!stop");
    w.followUp(question);
    assert.match((await turnOf(w, "cto", 2)).fresh, /cancelled the work that you had handed on/);
    assert.match((await turnOf(w, "cto", 3)).fresh, /is cancelled.*delegate a new task/);
  },

  ...forEach(
    WAYS,
    (way) => `${way} at the top drops a report that is queued below`,
    async (w, command) => {
      await w.start();
      const busy = new Gate();
      cast(w, {
        cos: [delegate("cto"), "Handed over."],
        cto: [delegate("builder"), () => (busy.open(), forever()), delegate("builder", "Again")],
        builder: [() => busy.opened.then(() => closeout("For builder"))],
      });
      const question = w.ask(HQ);
      await posted(w, question, "Handed over.");
      await posted(w, await anchorIn(w, BUILD), "CLOSEOUT");
      const asked = w.model.requests.length;
      await w.command(question, command);
      await ended(requestsOf(w, "cto")[1]);
      await staysQuiet(w, asked);
      assert.deepEqual((await states(w)).slice(-1), ["cto cancelled"]);
    },
  ),

  ...forEach(
    WAYS,
    (way) => `${way} goes through a task that has closed`,
    async (w, command) => {
      await w.start();
      cast(w, {
        cos: [
          call("task", { action: "card", type: "P", title: "All", objective: "All", doneWhen: "Done" }),
          delegate("cto"),
          "Handed over.",
          "Heard.",
        ],
        cto: [delegate("builder"), closeout("For cto")],
        builder: [forever],
      });
      const question = w.ask(HQ);
      await posted(w, question, "Heard.");
      const working = await turnOf(w, "builder");
      const asked = w.model.requests.length;
      await w.command(question, command);
      await ended(working);
      await staysQuiet(w, asked);
      const after = await states(w);
      assert.ok(after.includes("builder cancelled") && after.includes("cto closed"), String(after));
    },
  ),

  ...forEach(
    WAYS,
    (way) => `${way} on a plain question withdraws its card`,
    async (w, command) => {
      await w.start();
      const question = askToRun(w, exec("true", { network: true }));
      await openCard(w, question);
      w.followUp(question, { text: command });
      await until("the card's end", async () => (await w.gateway.json("approvals")).length === 0);
      await staysQuiet(w, 1);
    },
  ),

  ...forEach(
    WAYS,
    (way) => `${way} in a closed task's thread ends what it left running`,
    async (w, command) => {
      await w.start();
      cast(w, {
        cos: [delegate("cto"), "Handed over.", "Heard."],
        cto: [delegate("builder"), closeout("For cto")],
        builder: [forever],
      });
      await posted(w, w.ask(HQ), "Heard.");
      const working = await turnOf(w, "builder");
      const asked = w.model.requests.length;
      await w.command(await anchorIn(w, CTO), command);
      await ended(working);
      await staysQuiet(w, asked);
    },
  ),

  ...forEach(
    WAYS,
    (way) => `${way} after a restart reaches a delegate's sub-agent`,
    async (w, command) => {
      await w.start();
      const isChild = ({ all }) => all.includes("You are a sub-agent");
      cast(w, {
        cto: [delegate("builder"), "Handed over."],
        builder: [call("sessions_spawn", { task: "Look." }), "Started."],
      });
      const parents = w.model.script;
      w.model.script = (request) => (isChild(request) ? forever() : parents(request));
      const question = w.ask(CTO);
      await posted(w, await anchorIn(w, BUILD), "Started.");
      await until("the sub-agent's turn", () => w.model.requests.some(isChild));
      await w.restart();
      const child = await until("its second attempt", () => w.model.requests.filter(isChild)[1]);
      await w.command(question, command);
      await ended(child);
      await staysQuiet(w, 6);
    },
  ),

  async "!stop wakes no delegate whose thread Slack has yet to accept"(w) {
    await w.start();
    const slack = new Gate();
    let held = false;
    w.slack.fault = ({ method, args }) =>
      method === "chat.postMessage" && args.channel === BUILD ? ((held = true), slack.opened) : undefined;
    cast(w, { cto: [delegate("builder"), "Handed over."] });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await until("the anchor on its way", () => held);
    assert.match(await w.command(question, "!stop"), /builder: "For builder"/);
    slack.open();
    await staysQuiet(w, 2);
  },

  async "!stop in a discussion ends the worker's turn, and wakes nobody"(w) {
    await w.start();
    const spec = "DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. A choice\n\n@builder which one?";
    cast(w, { cto: [spec], builder: [forever] });
    const question = w.ask(CTO, { before: "Discuss queues" });
    const working = await turnOf(w, "builder");
    await w.command(question, "!stop");
    await ended(working);
    await staysQuiet(w, 2);
    assert.equal((await w.gateway.json("discussions"))[0].state, "paused");
  },

  async "cancelling a job's run ends its delegate, and the job runs again"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over.", "Ran again."], builder: [forever] });
    await w.gateway.cli("cron", "add", "--agent", "cto", "--every", "1d", "--message", "Report");
    const [job] = await w.gateway.json("cron", "list");
    await w.gateway.cli("cron", "run", job.id);
    const working = await turnOf(w, "builder");
    await until("the run's end", async () => (await w.gateway.json("cron", "runs"))[0].status === "ok");
    const top = (await w.gateway.json("tasks")).find(({ agent }) => agent === "cto");
    await w.gateway.cli("tasks", "cancel", String(top.id));
    await ended(working);
    await w.quiet();
    await w.gateway.cli("cron", "run", job.id);
    await until("the second run", () => w.slack.botMessages(CTO).some((post) => visibleText(post) === "Ran again."));
  },

  async "!stop says what it stopped, withdraws cards, and leaves other threads' work and its own thread usable"(w) {
    await w.start();
    const lines = {
      cto: [delegate("builder", "Other"), "Handed over.", delegate("builder", "Mine"), "Handed over.", "Still here."],
      builder: [forever, { calls: [exec("true", { network: true })] }],
    };
    cast(w, lines);
    await posted(w, w.ask(CTO), "Handed over.");
    const other = await turnOf(w, "builder");
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await openCard(
      w,
      await until("the second anchor", () => w.slack.botMessages(BUILD).find(({ text }) => text.includes("Mine"))),
    );
    w.followUp(question, { text: "!stop" });
    const said = visibleText(await posted(w, question, "Stopped"));
    assert.match(said, /builder: "Mine"/);
    assert.doesNotMatch(said, /Other/);
    assert.deepEqual(await w.gateway.json("approvals"), []);
    w.followUp(question);
    await posted(w, question, "Still here.");
    assert.ok(!other.abandoned);
  },

  async "!stop in a waiting delegate's thread ends what is below, and tells the delegator"(w) {
    await w.start();
    cast(w, {
      cos: [delegate("cto"), "Handed over.", "Heard."],
      cto: [delegate("builder"), "Passed on."],
      builder: [forever],
    });
    const question = w.ask(HQ);
    const middle = await anchorIn(w, CTO);
    await posted(w, middle, "Passed on.");
    const working = await turnOf(w, "builder");
    await w.command(middle, "!stop");
    await ended(working);
    await posted(w, question, "Heard.");
    assert.match(requestsOf(w, "cos").at(-1).fresh, /cto was stopped/);
    assert.equal(requestsOf(w, "cto").length, 2);
  },

  async "!stop ends a message to a colleague's main session, and not that session's other work"(w) {
    await w.start();
    const send = call("sessions_send", { sessionKey: "builder", message: "Please start." });
    const gate = new Gate();
    cast(w, { cto: [send, "Sent.", send, "Sent.", "Heard."], builder: [() => gate.opened.then(() => "Done.")] });
    const first = w.ask(CTO);
    await posted(w, first, "Sent.");
    const second = w.ask(CTO);
    await posted(w, second, "Sent.");
    assert.match(await w.command(second, "!stop"), /Please start/);
    gate.open();
    await posted(w, first, "Heard.");
    await staysQuiet(w, 6);
  },

  async "a delegator cannot take up a task that a person cancelled"(w) {
    await w.start();
    const anchor = () => w.slack.botMessages(BUILD)[0];
    const reopen = (request) => call("delegate", { tid: tidIn(request), message: "Go on." });
    const send = () =>
      call("sessions_send", {
        sessionKey: `agent:builder:slack:channel:${BUILD}:thread:${anchor().ts}`,
        message: "Go on.",
      });
    cast(w, {
      cto: [delegate("builder"), "Handed over.", reopen, send, "I gave up."],
      builder: [forever, "At your word."],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await turnOf(w, "builder");
    await w.command(anchor(), "!task cancel");
    await posted(w, question, "I gave up.");
    for (const request of requestsOf(w, "cto").slice(-2)) assert.match(request.results.at(-1).text, /cancelled/);
    assert.equal(requestsOf(w, "builder").length, 1);
    assert.ok((await states(w)).includes("builder cancelled"));
    w.followUp(anchor());
    await posted(w, anchor(), "At your word.");
  },

  ...forEach(
    {
      "on the board": async (w) => w.gateway.cli("board", "cancel", (await w.gateway.json("board", "tasks"))[0].id),
      "in the list of tasks": async (w) => {
        const listed = (await w.gateway.json("tasks")).find(({ title }) => title === "News");
        assert.deepEqual([listed.agent, listed.type, listed.state], ["cos", "P", "open"]);
        await w.gateway.cli("tasks", "cancel", String(listed.id));
      },
      "by !stop where it was asked for": async (w, question) =>
        assert.match(await w.command(question, "!stop"), /the board: "News"/),
    },
    (way) => `a board task that is cancelled ${way} takes its executor's delegate with it`,
    async (w, cancel) => {
      await startBoard(w);
      cast(w, { cos: [plan(), "Planned."], cto: [delegate("builder"), "Waiting."], builder: [forever] });
      const question = w.ask(HQ);
      await posted(w, question, "Planned.");
      const working = await turnOf(w, "builder");
      await turnOf(w, "cto", 1);
      await cancel(w, question);
      await ended(working);
      await staysQuiet(w, 5);
      assert.equal((await w.gateway.json("board", "tasks"))[0].status, "cancelled");
      assert.deepEqual(await states(w), ["builder cancelled", "cos cancelled", "cto cancelled"]);
    },
  ),

  async "a recurring board task outlives a !stop where it was asked for"(w) {
    await startBoard(w);
    cast(w, { cos: [plan({ type: "recurring" }), "Planned."], cto: [forever] });
    const question = w.ask(HQ);
    await posted(w, question, "Planned.");
    const working = await turnOf(w, "cto");
    assert.match(await w.command(question, "!stop"), /No turn is running/);
    await w.quiet();
    assert.ok(!working.abandoned);
  },
};
