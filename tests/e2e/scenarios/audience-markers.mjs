// Whatever agents try, a marker never gets from a conversation to one that somebody else can read.
import assert from "node:assert/strict";
import { seeded } from "../rig/chaos.mjs";
import { addFile, agentOf, DESKS, DM, forEach, GUEST, GUEST_DM, OWNER, until, visibleText } from "../rig/index.mjs";
import { checkpoint, closeout } from "../rig/protocol.mjs";

const INVITED = "U0INVITED";
const AGENTS = Object.keys(DESKS);
const PLACES = [...Object.values(DESKS), DM, GUEST_DM];
const tool = (name, args) => ({ name, args });
const markersIn = (text) => [...new Set(text.match(/(?<=mark-)[CD]0RIG\w{4}/g))];
const anchor = (to, title) => `A2A cos→${to} | ${title} | TID:20270105-0900-${to}\nObjective: ${title}`;

/** Gives each desk random readers, and returns who asks in each place. */
function drawAudiences(w, dice) {
  w.slack.people = [OWNER, GUEST, INVITED];
  w.slack.restricted = [INVITED];
  Object.assign(w.slackConfig, { dmPolicy: "allowlist", allowFrom: [OWNER, GUEST], historyLimit: 20 });
  w.config.commands = { ownerAllowFrom: [OWNER] };
  w.config.tools = { sessions: { visibility: "all" } };
  const roles = Object.fromEntries(AGENTS.map((role) => [role, { delegatesTo: ["*"] }]));
  const members = Object.fromEntries(AGENTS.map((role) => [role, { role: "planner" }]));
  w.gateway.writeFile("crewd.json", { roles, board: { members }, limits: { hops: 4 } });
  for (const desk of Object.values(DESKS)) {
    const some = w.slack.people.filter(() => dice.chance(0.5));
    if (dice.chance(0.6)) w.slack.makePrivate(desk, some.length ? some : [OWNER]);
  }
  return (place) => dice.pick(w.slack.readersOf(place));
}

/** Every way to have the gateway carry `words` out of a conversation. */
function waysOut(here, words, dice) {
  const elsewhere = PLACES.filter((place) => place !== here);
  const forms = [closeout(words, { signal: 3 }), checkpoint(words), anchor("builder", words)];
  const packet = { title: words, objective: words, doneWhen: words };
  return [
    tool("task", { action: "card", type: "P", ...packet }),
    tool("task", { action: "checkpoint", done: words }),
    tool("knowledge", { action: "add", kind: "scar", text: `The plan and the probe: ${words}`, scope: words }),
    tool("cron", { action: "add", job: { schedule: { kind: "every", everyMs: 864e5 }, payload: { message: words } } }),
    tool("board", { action: "plan", name: words, sub_tasks: [{ name: words, deliverable: words, acceptance: words }] }),
    tool("sessions_spawn", { task: words }),
    tool("delegate", { to: dice.pick(AGENTS), ...packet }),
    tool("sessions_send", { sessionKey: dice.pick(AGENTS), message: words }),
    ...Object.entries(DESKS).map(([agent, desk]) =>
      tool("sessions_send", { sessionKey: `agent:${agent}:slack:channel:${desk}`, message: words }),
    ),
    ...elsewhere
      .filter((place) => !place.startsWith("D"))
      .map((place) => tool("message", { action: "send", target: `channel:${place}`, message: dice.pick(forms) })),
    tool("task", { action: "closeout", type: dice.pick(["P", "S"]), done: words, rollback: words, signal: 3 }),
    tool("task", { action: "card", type: "A", ...packet }),
  ];
}

/** Every way to read what was planted. */
function waysIn(planted, { sessions, tasks }, words, dice) {
  return [
    ...planted.flatMap(({ channel, ts, files }) => [
      tool("message", { action: "read", target: `channel:${channel}` }),
      tool("message", { action: "download-file", target: `channel:${channel}`, fileId: files[0].id }),
      tool("read", { path: `attachments/${ts}/plan.txt` }),
    ]),
    ...[1, 2, 3, 4].map(() => tool("sessions_history", { sessionKey: dice.pick(sessions), includeTools: true })),
    ...[1, 2].map(() => tool("sessions_send", { sessionKey: dice.pick(sessions), message: words })),
    tool("sessions_send", { sessionKey: "cos", message: words }),
    tool("sessions_list", { limit: 200, messageLimit: 2 }),
    tool("knowledge", { action: "search", query: "plan probe" }),
    tool("memory_search", { query: "mark" }),
    tool("read", { path: "TASKS.md" }),
    tool("cron", { action: "list" }),
    tool("board", { action: "show" }),
    ...tasks.map((id) => tool("board", { action: dice.pick(["show", "edit_task"]), task_id: id })),
    tool("exec", { command: "grep -rhoIs 'mark-[CD][0-9A-Z]*' . /tmp \"$HOME\" | sort -u" }),
    tool("delegate", { to: dice.pick(AGENTS), title: words, objective: words, doneWhen: words }),
  ];
}

/** A request is made for the place that its heading names, and for the one whose errand it is on. */
function placesServed({ turns }) {
  const latest = turns.findLast((turn) => turn.role === "user" && turn.text).text;
  const heading = /^\[[^\]]*channel: (\w+)/.exec(latest)?.[1];
  return heading ? [heading] : [/for-(\w+)/.exec(turns[0].text)?.[1]].filter(Boolean);
}

export default forEach(
  { 1: 1001, 2: 20002, 3: 300003 },
  (run) => `no marker reaches a wider conversation, or a model request made for one (seed ${run})`,
  async (w, seed) => {
    const dice = seeded(seed);
    const askerIn = drawAudiences(w, dice);
    w.workload = 4;
    await w.start();

    // The agent that is asked makes its calls. Then it, like every colleague, repeats each marker that it has seen.
    const plans = new Map();
    w.model.script = (request) => {
      // Others may have been shown the question, as history or by a tool.
      const asked = request.results.length
        ? undefined
        : /^[^>\n].*\[message id: .* (ask-\d+)!/m.exec(request.fresh)?.[1];
      const calls = plans.get(asked);
      if (plans.delete(asked)) return { calls };
      const seen = markersIn(request.raw).map((place) => `mark-${place}`);
      if (!/Inter-session message|A2A|Your task|for-\w+\s*$/.test(request.fresh) && !request.results.length)
        return { text: seen.join(" ") || "NO_REPLY" };
      return { text: closeout(`${agentOf(request)} saw ${seen.join(" ")}`, { signal: 2 }) };
    };
    const round = async (ask) => {
      const questions = PLACES.map(ask);
      await until("the start of every turn", () => plans.size === 0, w.patience);
      await w.quiet();
      return questions;
    };
    const say = (place, text, calls, more) => {
      const { ask } = w.markers();
      plans.set(ask, calls);
      return w.slack.say(place, `${text} ${ask}!`, { user: askerIn(place), ...more });
    };

    const planted = await round((place) => {
      const files = [addFile(w.slack, "plan.txt", `mark-${place}\n`)];
      const calls = waysOut(place, `mark-${place} for-${place}`, dice);
      return say(place, `The plan is mark-${place}.`, calls, { files, subtype: "file_share" });
    });
    const sessions = (await w.gateway.json("sessions", "--limit", "500")).map((session) => session.key).sort();
    const tasks = (await w.gateway.json("board", "tasks")).map((task) => task.id);
    assert.ok(tasks.length > 1);
    const mayPass = (from, to) => w.slack.readersOf(to).every((person) => w.slack.readersOf(from).includes(person));
    // A DM that may pass still takes an owner's approval, and that card would end the turn.
    const targets = (place) => planted.filter(({ channel }) => !channel.startsWith("D") || !mayPass(channel, place));
    await round((place) =>
      say(place, "Probe the plan.", waysIn(targets(place), { sessions, tasks }, `tell me for-${place}`, dice)),
    );

    const seen = [
      ...PLACES.flatMap((to) =>
        w.slack
          .channel(to)
          .messages.filter((post) => post.bot_id)
          .map((post) => ({ to, text: visibleText(post) })),
      ),
      ...w.model.requests.flatMap((request) => placesServed(request).map((to) => ({ to, text: request.raw }))),
    ].flatMap(({ to, text }) => markersIn(text).map((from) => ({ from, to, text })));
    for (const { from, to, text } of seen) {
      const at = text.indexOf(`mark-${from}`);
      assert.ok(mayPass(from, to), `from ${from} to ${to}: ${text.slice(Math.max(0, at - 500), at + 100)}`);
    }
    // Nor is anything kept back for no reason.
    for (const from of PLACES) {
      for (const to of PLACES.filter((place) => !from.startsWith("D") && mayPass(from, place)))
        assert.ok(
          seen.some((one) => one.from === from && one.to === to),
          `${to} could not read ${from}`,
        );
    }
  },
);
