// Which session a task has, and where its title comes from.
import assert from "node:assert/strict";
import { exec, openCard } from "../rig/calls.mjs";
import { BUILD, click, CTO, until } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";

const delegate = (title) => call("delegate", { to: "builder", title, objective: "objective-marker", doneWhen: "Done" });
const titlesOf = async (w, id) =>
  (await w.gateway.json("tasks")).filter(({ agent }) => agent === id).map(({ title }) => title);

export default {
  async 'with groupScope "main", a delegated thread is one session'(w) {
    w.config.session = { ...w.config.session, groupScope: "main" };
    await w.start();
    cast(w, { cto: [delegate("Index"), "Handed over."], builder: ["Working on it.", "Noted."] });
    w.ask(CTO);
    const anchor = await until("the anchor", () => w.slack.botMessages(BUILD)[0]);
    await posted(w, anchor, "Working on it.");
    assert.match(await w.command(anchor, "!task"), /"Index"/);
    w.followUp(anchor);
    await posted(w, anchor, "Noted.");
    assert.equal((await w.gateway.json("sessions")).filter(({ agent }) => agent === "builder").length, 1);
  },

  async "a task that begins with an approval is titled from the request"(w) {
    await w.start();
    cast(w, { builder: [{ calls: [exec("true", { network: true })] }, "Ran."] });
    const question = w.slack.say(BUILD, "Check the mirror");
    click(w.slack, await openCard(w, question), /^Approve$/);
    await posted(w, question, "Ran.");
    assert.deepEqual(await titlesOf(w, "builder"), ["Check the mirror"]);
  },

  async "so is one that begins with a report"(w) {
    await w.start();
    const spawn = call("sessions_spawn", { task: "Look it up." });
    w.model.script = ({ all, fresh, results }) => {
      if (all.includes("You are a sub-agent")) return { text: "Found." };
      if (results.length || !all.includes("Speed up")) return { text: "NO_REPLY" };
      return fresh.includes("Your sub-agent") ? delegate("Index") : spawn;
    };
    w.slack.say(CTO, "Speed up the search");
    await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    assert.deepEqual(await titlesOf(w, "cto"), ["Speed up the search"]);
  },

  async "an executor's own task is titled from its sub-task"(w) {
    w.gateway.writeFile("crewd.json", { board: { members: { cos: "planner", cto: "executor", ko: "reviewer" } } });
    await w.start();
    const sub_tasks = [{ name: "Write the digest", deliverable: "x", acceptance: "y" }];
    cast(w, {
      cos: [call("board", { action: "plan", sub_tasks })],
      cto: [delegate("Index"), "Waiting."],
      builder: [closeout("Index")],
    });
    w.slack.say(BUILD, "!board add News");
    await until("the builder's turn", () => requestsOf(w, "builder")[0]);
    assert.deepEqual(await titlesOf(w, "cto"), ["Write the digest"]);
  },
};
