// The work of an agent that is renamed or removed is reported to the person, and waits in `crewd inbox`.
import assert from "node:assert/strict";
import { askToRun, exec, openCard } from "../rig/calls.mjs";
import { BUILD, click, CTO, forever, Gate, HQ, until, visibleText } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";
import { letHoursPass } from "../rig/saved-state.mjs";
import { addBoardTeam, playCrew, requestWork } from "../rig/work.mjs";

const delegate = (to) => call("delegate", { to, title: "Ship it", objective: "Do it", doneWhen: "Done" });
const gone = (id) => new RegExp(`${id}\\W* is no longer`);
const told = (w, root, pattern) =>
  until(`a notice like ${pattern}`, () => w.slack.botReplies(root).find((reply) => pattern.test(visibleText(reply))));
const inbox = async (w) => (await w.gateway.json("inbox")).map(({ kind, agent }) => `${kind} ${agent}`);

function rename(w, id, settings = {}) {
  return w.reload(() => {
    w.agent(id).id = `${id}2`;
    for (const binding of w.config.bindings) if (binding.agentId === id) binding.agentId = `${id}2`;
    w.gateway.writeFile("crewd.json", { agents: { [`${id}2`]: { role: id } }, ...settings });
    w.save();
  });
}

function remove(w, id) {
  w.config.agents.list = w.config.agents.list.filter((agent) => agent.id !== id);
  w.config.bindings = w.config.bindings.filter(({ agentId }) => agentId !== id);
}

export default {
  async "a board whose last executor has gone calls a person at once"(w) {
    addBoardTeam(w);
    await w.start();
    await w.stop();
    remove(w, "maker");
    w.gateway.writeFile("crewd.json", { board: { members: { planner: "planner", checker: "reviewer" } } });
    await w.start();
    w.model.script = playCrew();
    requestWork(w, "board", 1);
    const listed = async () => (await w.gateway.json("inbox")).some((item) => /no executor/.test(item.detail));
    await until("the task in the inbox", listed, w.patience);
  },

  async "a report for a renamed delegator is shown to the person, who can end its task"(w) {
    await w.start();
    const gate = new Gate();
    cast(w, {
      cto: [delegate("builder"), "Handed over."],
      builder: [() => gate.opened.then(() => closeout("Ship it"))],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    await rename(w, "cto");
    await told(w, question, gone("cto"));
    gate.open();
    await posted(w, question, "Finished Ship it");
    await w.quiet();
    assert.deepEqual(await inbox(w), ["stalled_task cto"]);
    assert.match(await w.command(question, "!task cancel"), /Cancelled/);
    assert.deepEqual(await inbox(w), []);
  },

  async "!stop ends the work that a renamed delegator had handed on"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: [forever] });
    const question = w.ask(CTO);
    await posted(w, question, "Handed over.");
    const working = await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    await rename(w, "cto");
    await told(w, question, gone("cto"));
    assert.match(await w.command(question, "!stop"), /builder: "Ship it"/);
    await until("the end of the builder's turn", () => working.abandoned);
  },

  async "a delegate that is removed while the gateway is down is reported up its chain"(w) {
    await w.start();
    cast(w, { cos: [delegate("cto"), "Handed over."], cto: [delegate("builder"), "Passed on."], builder: [forever] });
    const question = w.ask(HQ);
    await until("all three at work", () => w.model.requests.length === 5);
    await w.quiet();
    await w.stop();
    remove(w, "builder");
    await w.start();
    await told(w, question, gone("builder"));
    await until("the delegator's turn", () => requestsOf(w, "cto").some(({ fresh }) => gone("builder").test(fresh)));
    assert.deepEqual(await inbox(w), ["stalled_task builder"]);
  },

  async "a sub-agent's result for a renamed parent is shown to the person"(w) {
    await w.start();
    const gate = new Gate();
    w.model.script = ({ all, results }) => {
      if (all.includes("You are a sub-agent")) return gate.opened.then(() => ({ text: "the-finding" }));
      return results.length ? { text: "Started." } : call("sessions_spawn", { task: "Look." });
    };
    const question = w.ask(BUILD);
    await posted(w, question, "Started.");
    await rename(w, "builder");
    gate.open();
    await posted(w, question, "the-finding");
    assert.deepEqual(await inbox(w), ["stalled_task builder"]);
  },

  async "a card that is approved for a renamed agent says that nothing was run"(w) {
    await w.start();
    const question = askToRun(w, exec("true", { network: true }));
    const card = await openCard(w, question);
    await rename(w, "builder");
    click(w.slack, card, /^Approve$/);
    await told(w, question, /builder\W* is no longer.*Nothing was run/);
    assert.deepEqual(await inbox(w), ["stalled_task builder"]);
    assert.deepEqual(await w.gateway.json("audit"), []);
    await w.quiet();
    assert.equal(w.slack.botReplies(question).filter((reply) => gone("builder").test(visibleText(reply))).length, 1);
  },

  async "a renamed agent's job is paused, and says so"(w) {
    await w.start();
    await w.gateway.cli("cron", "add", "--agent", "cto", "--every", "1d", "--message", "Report");
    await rename(w, "cto");
    await until("the notice", () => w.slack.botMessages(CTO).some((post) => gone("cto").test(visibleText(post))));
    assert.deepEqual(await inbox(w), ["paused_job cto"]);
  },

  async "a one-time job that came due for a removed agent is paused, and not lost"(w) {
    await w.start();
    await w.gateway.cli("cron", "add", "--agent", "cto", "--at", "1h", "--message", "Report");
    await w.stop();
    remove(w, "cto");
    await letHoursPass(w, 2);
    await w.start();
    await until("the notice", () => w.slack.botMessages(CTO).some((post) => gone("cto").test(visibleText(post))));
    assert.deepEqual(await inbox(w), ["paused_job cto"]);
    assert.deepEqual(await w.gateway.json("cron", "runs"), []);
  },

  async "a discussion whose orchestrator is renamed pauses, and calls the person"(w) {
    await w.start();
    const spec = "DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. A choice\n\n@builder which one?";
    cast(w, { cto: [spec], builder: [forever] });
    const question = w.ask(CTO, { before: "Discuss queues" });
    await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    await rename(w, "cto");
    await told(w, question, gone("cto"));
    assert.deepEqual(await inbox(w), ["discussion cto"]);
  },

  async "an executor that is renamed at work loses its turn, and the planner is told"(w) {
    w.gateway.writeFile("crewd.json", { board: { members: { cto: "planner", builder: "executor" } } });
    await w.start();
    const sub_tasks = [{ name: "Write", deliverable: "x", acceptance: "y" }];
    cast(w, {
      cto: [call("board", { action: "plan", name: "News", sub_tasks }), "Planned.", forever],
      builder: [forever],
    });
    await posted(w, w.ask(CTO), "Planned.");
    const working = await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    await rename(w, "builder", { board: { members: { cto: "planner" } } });
    await until("the end of its turn", () => working.abandoned);
    await until("the planner's turn", () => requestsOf(w, "cto").some(({ all }) => /no longer an executor/.test(all)));
    await w.quiet();
    assert.deepEqual(await inbox(w), []);
  },

  async "board work whose only reviewer has gone calls a person"(w) {
    const members = { cto: "planner", builder: "executor" };
    w.gateway.writeFile("crewd.json", { board: { members: { ...members, ko: "reviewer" } } });
    await w.start();
    const sub_tasks = [{ name: "Write", deliverable: "x", acceptance: "y" }];
    cast(w, {
      cto: [call("board", { action: "plan", name: "News", sub_tasks }), "Planned."],
      builder: [call("board", { action: "submit", summary: "Done." })],
      ko: [forever],
    });
    w.ask(CTO);
    await until("the review", () => requestsOf(w, "ko")[0]);
    await rename(w, "ko", { board: { members } });
    await until("the notice", () =>
      w.slack.botMessages(CTO).some((post) => /no longer a reviewer/.test(visibleText(post))),
    );
    assert.deepEqual(await inbox(w), ["stalled_task cto"]);
  },
};
