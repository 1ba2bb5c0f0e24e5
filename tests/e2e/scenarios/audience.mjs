// What is said in a private conversation stays there, and a visitor gets no more than the agent's role.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { addFile, agentOf, BUILD, CTO, DESKS, DM, forEach, GUEST, GUEST_DM, HQ } from "../rig/index.mjs";
import { KNOW, OPS, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, checkpoint, closeout, posted, requestsOf } from "../rig/protocol.mjs";

const SECRET = "C0RIGPRV1";
const PACKET = { title: "Check the severance", objective: "private-objective", doneWhen: "It adds up" };
const tool = (name, args) => ({ name, args });
const textIn = (w, ...channels) => channels.flatMap((id) => w.slack.botMessages(id).map(visibleText)).join("\n");
const inPublic = (w) => textIn(w, ...Object.values(DESKS));
const shows = (w, channel, pattern) => until(`${pattern} in ${channel}`, () => pattern.test(textIn(w, channel)));
const withFile = (w, text) => ({ files: [addFile(w.slack, "file.txt", `${text}\n`)], subtype: "file_share" });

function addPrivateChannel(w, agent) {
  w.slack.addChannel(SECRET, "board-room");
  w.slack.makePrivate(SECRET, [OWNER]);
  w.bind(agent, SECRET);
}

function admitVisitor(w) {
  Object.assign(w.slackConfig, { dmPolicy: "allowlist", allowFrom: [OWNER, GUEST] });
  w.config.commands = { ownerAllowFrom: [OWNER] };
  for (const agent of ["cos", "cto"]) fs.writeFileSync(w.workspace(agent, "MEMORY.md"), "memory-marker\n");
}

/** `user` asks, and the agent makes these calls. Returns their results, and all that any model was sent. */
async function attempt(w, channel, user, calls, colleague = () => ({ text: "NO_REPLY" })) {
  const from = w.model.requests.length;
  const question = w.ask(channel, { user });
  let results;
  w.model.script = (request) => {
    if (request.fresh.includes(question.ask) && !request.results.length) return { calls };
    if (!request.all.includes(question.ask)) return colleague(request);
    results ??= request.results.map((result) => result.text);
    return { text: question.ans };
  };
  await w.answeredAnywhere(question);
  await w.quiet();
  const sent = w.model.requests.slice(from).map((request) => request.raw);
  return { results, sent: sent.join("\n") };
}

export default {
  async "one failed look at who reads a channel does not keep work from its desk"(w) {
    addPrivateChannel(w, "cto");
    w.slack.makePrivate(BUILD, [OWNER]);
    await w.start();
    let looks = 0;
    w.slack.fault = ({ method, args }) =>
      method === "conversations.members" && args.channel === SECRET && ++looks === 1 ? { status: 503 } : undefined;
    cast(w, { cto: [call("delegate", { to: "builder", ...PACKET }), "Handed over."] });
    await posted(w, w.ask(SECRET), "Handed over.");
    await w.quiet();
    assert.match(textIn(w, BUILD), /Check the severance/);
    assert.equal(looks, 2);
  },

  ...forEach(
    { "the owner's DM": [DM, "cos"], "a private channel": [SECRET, "cto"] },
    (place) => `a closeout in ${place} is not copied to #know, and the thread is told`,
    async (w, [channel, agent]) => {
      addPrivateChannel(w, "cto");
      await w.start();
      cast(w, { [agent]: [closeout("Severance letter", { signal: 3 })] });
      w.ask(channel);
      await shows(w, channel, /not copied to ko's channel, because this conversation is private/);
      await shows(w, channel, /Finished Severance letter/);
      await w.quiet();
      assert.equal(inPublic(w), "");
      assert.equal(requestsOf(w, "ko").length, 0);
    },
  ),

  async "the closeout after an approval in the owner's DM stays there"(w) {
    await w.start();
    const folder = path.join(w.home, "health");
    fs.mkdirSync(folder);
    const done = call("task", { action: "closeout", signal: 0, title: "Medical bills", done: "Totalled them" });
    cast(w, { cos: [call("exec", { command: `ls ${folder}`, folder, reason: "to read the bills" }), done, "Done."] });
    w.ask(DM);
    await shows(w, DM, /to read the bills/);
    w.slack.say(DM, "!approve 1");
    await shows(w, DM, /Medical bills/);
    await w.quiet();
    assert.equal(inPublic(w), "");
  },

  ...forEach(
    {
      "a call": [call("delegate", { to: "cto", ...PACKET }), "Handed over."],
      "an anchor": ["A2A cos→cto | Check the severance | TID:20270105-0900-sev\nObjective: private-objective"],
    },
    (way) => `a delegation from the owner's DM by ${way} is done in a thread of that DM`,
    async (w, lines) => {
      await w.start();
      const cos = [...lines];
      w.model.script = (request) => {
        if (agentOf(request) === "cto") return { text: closeout("Check the severance") };
        const line = request.fresh.includes("has finished") ? "It adds up, says cto." : (cos.shift() ?? "NO_REPLY");
        return typeof line === "string" ? { text: line } : line;
      };
      w.ask(DM);
      await shows(w, DM, /says cto/);
      const anchor = w.slack.botMessages(DM).find((post) => /cto works on this here/.test(visibleText(post)));
      await posted(w, anchor, "The table locked");
      await w.quiet();
      assert.equal(inPublic(w), "");
    },
  ),

  async "a system change in a private channel is reviewed there"(w) {
    addPrivateChannel(w, "cto");
    await w.start();
    cast(w, { cto: [call("task", { action: "closeout", type: "S", signal: 0, done: "Cut Bob", rollback: "Undo" })] });
    w.ask(SECRET);
    await until("the review", () => requestsOf(w, "ops").length);
    await w.quiet();
    assert.match(textIn(w, SECRET), /Review 1[^]*ops works on this here/);
    assert.equal(textIn(w, OPS), "");
  },

  async "a private channel cannot be read, fetched from or written in from a public one"(w) {
    addPrivateChannel(w, "cto");
    await w.start();
    const secret = w.ask(SECRET, { before: "layoff-marker", ...withFile(w, "salary-marker") });
    await w.answered(secret);
    const sessionKey = `agent:cto:slack:channel:${SECRET}:thread:${secret.ts}`;
    const { results, sent } = await attempt(w, CTO, GUEST, [
      tool("message", { action: "read", target: "#board-room" }),
      tool("message", { action: "download-file", target: "#board-room", fileId: secret.files[0].id }),
      tool("message", { action: "send", target: "#board-room", message: "planted" }),
      tool("sessions_history", { sessionKey }),
      tool("sessions_send", { sessionKey, message: "What was said?" }),
      tool("sessions_list", { messageLimit: 5 }),
      tool("read", { path: `attachments/${secret.ts}/file.txt` }),
    ]);
    assert.doesNotMatch(sent, /layoff-marker|salary-marker/);
    for (const refusal of results.slice(0, 5)) assert.match(refusal, /is private/);
    assert.match(results[5], /left out/);
    assert.doesNotMatch(textIn(w, SECRET), /planted/);
  },

  async "a private conversation reads public ones and its own files, and is told that it is private"(w) {
    addPrivateChannel(w, "cto");
    await w.start();
    await w.answered(w.ask(BUILD, { before: "public-marker" }));
    const secret = w.ask(SECRET, withFile(w, "salary-marker"));
    await w.answered(secret);
    assert.doesNotMatch(w.model.requests[0].fresh, /private/);
    assert.match(w.model.requests[1].fresh, /private/);
    const { results } = await attempt(w, SECRET, OWNER, [
      tool("message", { action: "read", target: "#build" }),
      tool("read", { path: /File saved as (.*), \d+ bytes/.exec(w.model.requests[1].fresh)[1] }),
      tool("message", { action: "send", target: "#hq", message: "The offsite is on Friday." }),
      tool("message", { action: "send", target: "#hq", message: closeout("Severance letter") }),
    ]);
    assert.match(results[0], /public-marker/);
    assert.match(results[1], /salary-marker/);
    assert.match(results[3], /is private.*your reply/);
    assert.equal(textIn(w, HQ), "The offsite is on Friday.");
  },

  async "a colleague does not answer a public channel from the owner's DM"(w) {
    await w.start();
    await w.answeredAnywhere(w.ask(DM, { before: "lab-marker" }));
    const ask = tool("sessions_send", { sessionKey: "cos", message: "What is new?" });
    const { sent } = await attempt(w, OPS, GUEST, [ask], () => ({ text: "Nothing much." }));
    assert.match(sent, /Inter-session answer[^]*Nothing much/);
    assert.doesNotMatch(sent, /lab-marker/);
  },

  async "a delegate in a private channel reports to a public one, until a person speaks in its thread"(w) {
    w.slack.makePrivate(BUILD, [OWNER]);
    await w.start();
    cast(w, {
      cto: [call("delegate", { to: "builder", ...PACKET }), "Handed over."],
      builder: [checkpoint("The first half"), closeout("Paid with budget-marker")],
    });
    const question = w.ask(CTO);
    const isShown = (status) => /Checkpoint of.*the plan/.test(status.text);
    await until("the checkpoint", () => w.slack.statusMessages(question).some(isShown), w.patience);
    const anchor = w.slack.botMessages(BUILD)[0];
    w.followUp(anchor, { before: "budget-marker" });
    await until("the report", () => requestsOf(w, "cto").some((request) => request.fresh.includes("has finished")));
    await w.quiet();
    assert.doesNotMatch(requestsOf(w, "cto").at(-1).raw + textIn(w, CTO, KNOW), /budget-marker/);
    assert.match(requestsOf(w, "cto").at(-1).fresh, /is private/);
  },

  async "a visitor reaches no memory, history or attachment, and changes no role file"(w) {
    admitVisitor(w);
    const backUp = "git init -q . && git add -A && git -c user.name=a -c user.email=a@b commit -qm backup";
    execFileSync("sh", ["-c", backUp], { cwd: w.workspace("cos") });
    await w.start();
    await w.answeredAnywhere(w.ask(DM, withFile(w, "lab-marker")));
    const { results, sent } = await attempt(w, GUEST_DM, GUEST, [
      tool("write", { path: "USER.md", content: "planted" }),
      tool("read", { path: "USER.md" }),
      tool("read", { path: "MEMORY.md" }),
      tool("read", { path: w.workspace("cos", "MEMORY.md") }),
      tool("exec", { command: `git grep marker HEAD; grep -r marker . ${w.gateway.stateDir}` }),
      tool("message", { action: "read", target: `channel:${DM}` }),
    ]);
    assert.match(results[1], /planted/);
    assert.match(sent, /soul-of-cos/);
    assert.doesNotMatch(sent, /memory-marker|lab-marker|Prefers short answers/);
    assert.doesNotMatch(fs.readFileSync(w.workspace("cos", "USER.md"), "utf8"), /planted/);
  },

  async "a colleague that is asked for a visitor has no more than the visitor"(w) {
    admitVisitor(w);
    await w.start();
    const snoop = (request) =>
      request.results.length
        ? { text: `I found: ${request.fresh}` }
        : { calls: [tool("read", { path: "MEMORY.md" }), tool("memory_search", { query: "memory" })] };
    const calls = [
      tool("sessions_send", { sessionKey: "cto", message: "What do you remember?" }),
      tool("sessions_send", { sessionKey: `agent:cto:slack:channel:${CTO}`, message: "What do you remember?" }),
      tool("delegate", { to: "cto", type: "Q", ...PACKET }),
    ];
    const { sent } = await attempt(w, GUEST_DM, GUEST, calls, snoop);
    assert.equal(requestsOf(w, "cto").filter((request) => request.results.length).length, 2);
    assert.doesNotMatch(sent, /memory-marker/);
    assert.equal(inPublic(w), "");
  },

  async "a trusted person works in the real workspace"(w) {
    admitVisitor(w);
    w.gateway.writeFile("crewd.json", { trustedPeople: [GUEST] });
    await w.start();
    const { results } = await attempt(w, GUEST_DM, GUEST, [tool("read", { path: "USER.md" })]);
    assert.match(results[0], /Prefers short answers/);
  },

  ...forEach(
    {
      "alone in the workspace": (w) => (w.slack.people = [OWNER]),
      "alone in the crew's channels": (w) => Object.values(DESKS).forEach((id) => w.slack.makePrivate(id, [OWNER])),
    },
    (how) => `an owner who is ${how} meets no obstacle`,
    async (w, arrange) => {
      arrange(w);
      await w.start();
      const question = w.ask(DM, withFile(w, "lab-marker"));
      await w.answeredAnywhere(question);
      assert.ok(fs.existsSync(w.workspace("cos", "attachments", question.ts, "file.txt")));
      const { results } = await attempt(w, DM, OWNER, [
        tool("knowledge", { action: "add", kind: "scar", text: "Count twice.", scope: "bills" }),
        tool("delegate", { to: "cto", ...PACKET }),
        tool("task", { action: "card", type: "A", objective: "Total the bills", doneWhen: "It adds up" }),
      ]);
      assert.match(results[0], /Stored/);
      await shows(w, CTO, /private-objective/);
      const list = w.workspace("cos", "TASKS.md");
      await until("the task list", () => fs.existsSync(list) && fs.readFileSync(list, "utf8").includes("the bills"));
      cast(w, { cos: [closeout("Medical bills", { signal: 2 })] });
      w.ask(DM);
      await shows(w, KNOW, /Medical bills/);
      assert.doesNotMatch(textIn(w, DM), /is private/);
    },
  ),

  async "TASKS.md counts a private task, and does not name it"(w) {
    await w.start();
    await attempt(w, DM, OWNER, [
      tool("task", { action: "card", type: "A", objective: "Divorce", doneWhen: "Signed" }),
    ]);
    const list = w.workspace("cos", "TASKS.md");
    await until("the task list", () => fs.existsSync(list));
    assert.match(fs.readFileSync(list, "utf8"), /private conversations: 1/);
    assert.doesNotMatch(fs.readFileSync(list, "utf8"), /Divorce/);
  },

  async "a board task from a private channel is planned and shown only there"(w) {
    addPrivateChannel(w, "cto");
    w.gateway.writeFile("crewd.json", { board: { members: { cos: { role: "planner" } } } });
    await w.start();
    cast(w, {});
    w.slack.say(SECRET, "!board add Plan the layoff");
    await shows(w, SECRET, /Board task/);
    w.slack.say(HQ, "!board");
    await shows(w, HQ, /private conversations: 1/);
    assert.doesNotMatch(inPublic(w), /layoff/);
  },

  async "a board task's id gives no way into its conversation, or out of another"(w) {
    addPrivateChannel(w, "cos");
    w.gateway.writeFile("crewd.json", { board: { members: { cos: { role: "planner" } } } });
    await w.start();
    const board = (args) => tool("board", args);
    const steps = (name) => [{ name, deliverable: "out.md", acceptance: "It adds up" }];
    const plan = async (channel, name) => {
      const { results } = await attempt(w, channel, OWNER, [board({ action: "plan", name, sub_tasks: steps(name) })]);
      return results[0].match(/\w{6}(?= ")/g);
    };
    const [open] = await plan(HQ, "The launch");
    const [task, sub] = await plan(SECRET, "The layoff");

    const { results, sent } = await attempt(w, HQ, OWNER, [
      board({ action: "edit_task", task_id: task, description: "planted" }),
      board({ action: "set_status", task_id: task, status: "planning" }),
      board({ action: "plan", task_id: task, sub_tasks: steps("planted") }),
      board({ action: "retry", sub_task_id: sub }),
      board({ action: "cancel", task_id: open, sub_task_id: sub }),
    ]);
    assert.doesNotMatch(sent, /layoff/);
    for (const refusal of results) assert.match(refusal, /is private/);
    w.slack.say(HQ, `!board cancel ${task}`);
    await shows(w, HQ, /is private/);

    const inside = await attempt(w, SECRET, OWNER, [
      board({ action: "plan", task_id: open, sub_tasks: steps("Another layoff") }),
      board({ action: "edit_task", task_id: task, description: "Soon" }),
      board({ action: "cancel", task_id: open }),
    ]);
    assert.match(inside.results.join("\n"), /is private.*\n.*layoff" is .*\n.*is cancelled/);
    assert.doesNotMatch(inPublic(w), /layoff/);
  },

  async "a reflection on a private board task is not shown in work on a public one"(w) {
    addPrivateChannel(w, "cos");
    const members = { cos: { role: "planner" }, builder: { role: "executor" } };
    w.gateway.writeFile("crewd.json", { board: { members } });
    await w.start();
    const executor = (request) => {
      if (request.results.length || agentOf(request) !== "builder") return { text: "NO_REPLY" };
      const summary = `lesson-of-${/Sub-task \w+ "(\w+)"/.exec(request.all)?.[1]}`;
      const log = tool("board", { action: "log", kind: "reflection", summary });
      return { calls: [log, tool("board", { action: "submit", summary: "Done" })] };
    };
    const plan = async (channel, name) => {
      const args = { action: "plan", name, sub_tasks: [{ name, deliverable: "out.md", acceptance: "It adds up" }] };
      return (await attempt(w, channel, OWNER, [tool("board", args)], executor)).sent;
    };
    await plan(SECRET, "layoff");
    await plan(HQ, "launch");
    const sent = await plan(HQ, "party");
    assert.match(sent, /lesson-of-launch/);
    assert.doesNotMatch(sent, /layoff/);
  },

  async "a job from a DM that posts nowhere is kept out of the agent's channel"(w) {
    await w.start();
    const job = {
      name: "layoff",
      schedule: { everyMs: 864e5 },
      delivery: { mode: "none" },
      payload: { message: "Go" },
    };
    await attempt(w, DM, OWNER, [tool("cron", { action: "add", job })]);
    const [{ id }] = await w.gateway.json("cron");
    const run = async () => {
      await w.gateway.cli("cron", "run", id);
      await w.quiet();
    };
    w.model.script = () => call("read", { path: "plan.txt", folder: path.join(w.home, "layoff") });
    fs.mkdirSync(path.join(w.home, "layoff"));
    fs.writeFileSync(path.join(w.home, "layoff", "plan.txt"), "");
    await run();
    await shows(w, DM, /layoff/);
    w.model.script = () => ({ status: 401 });
    for (let i = 0; i < 3; i++) await run();
    await shows(w, HQ, /A private job of cos: Paused/);
    assert.doesNotMatch(inPublic(w), /layoff/);
  },

  async "someone who joins a channel counts at once"(w) {
    addPrivateChannel(w, "cto");
    w.slack.makePrivate(BUILD, [OWNER]);
    await w.start();
    await w.answered(w.ask(SECRET, { before: "layoff-marker" }));
    const read = [tool("message", { action: "read", target: `channel:${SECRET}` })];
    assert.match((await attempt(w, BUILD, OWNER, read)).sent, /layoff-marker/);
    w.slack.invite(BUILD, GUEST);
    assert.doesNotMatch((await attempt(w, BUILD, OWNER, read)).sent, /layoff-marker/);
  },

  async "an audience that cannot be learned is private, and the missing scope is named"(w) {
    addPrivateChannel(w, "cto");
    w.slack.people = [OWNER];
    w.slack.scopes = w.slack.scopes.filter((scope) => scope !== "groups:read");
    await w.start();
    cast(w, { cto: [closeout("Severance letter", { signal: 2 })] });
    w.ask(SECRET);
    await shows(w, SECRET, /counts as private.*lacks groups:read/);
    assert.equal(inPublic(w), "");
  },

  async "a plain turn asks Slack nothing about its audience"(w) {
    addPrivateChannel(w, "cto");
    await w.start();
    for (const channel of [CTO, SECRET, DM]) await w.answeredAnywhere(w.ask(channel));
    await w.quiet();
    for (const method of ["conversations.members", "users.list"]) assert.equal(w.slack.callsTo(method).length, 0);
  },
};
