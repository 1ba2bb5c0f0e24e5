// The task board: the crew's own members, the command line, and outside agents over OpenMOSS's API.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { agentOf, CTO, forever, until, visibleText } from "../rig/index.mjs";

const TOKEN = "registration-token-0123456789";
const TEAM = { cto: "planner", builder: "executor", cos: "executor", ko: "reviewer", ops: "patrol" };

const board = (args) => ({ calls: [{ name: "board", args }] });
const step = (name, more) => ({ name, deliverable: "out.md", acceptance: "It has sources.", ...more });
const subTaskOf = (request) => /Sub-task \w{6} "([^"]+)"/.exec(request.all)?.[1];
const roundOf = (request) => Number(/round (\d+)/.exec(request.all)?.[1]);

async function startBoard(w, settings) {
  w.gateway.writeFile("crewd.json", { board: settings });
  await w.start();
  await w.served("/api/health", 200);
}

/** Calls the API with these headers, and gives `{status, body}`. */
const client = (w, headers) => async (method, route, body) => {
  const response = await fetch(`${w.gatewayUrl}/api${route}`, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  return { status: response.status, body: text.startsWith("---") ? text : JSON.parse(text) };
};

/** A new outside agent. `ok` gives the body of a call that must succeed. */
async function register(w, name, role) {
  const { body } = await client(w, { "X-Registration-Token": TOKEN })("POST", "/agents/register", { name, role });
  const call = client(w, { Authorization: `Bearer ${body.api_key}` });
  const ok = async (...args) => {
    const answer = await call(...args);
    assert.equal(answer.status, 200, JSON.stringify(answer.body));
    return answer.body;
  };
  return { ...body, call, ok };
}

async function activeSubTask(planner) {
  const task = await planner.ok("POST", "/tasks", { name: "News" });
  const sub = await planner.ok("POST", "/sub-tasks", { task_id: task.id, name: "Collect" });
  await planner.ok("PUT", `/tasks/${task.id}/status`, { status: "active" });
  return sub;
}

export default {
  async "a recurring pipeline runs three rounds, through a rejection, a stuck executor and a kill"(w) {
    const happened = new Set();
    const once = (event) => !happened.has(event) && happened.add(event);
    const execute = (request, [name, round]) => {
      if (request.fresh.includes("You lost")) return { text: "I gave no sources; I will link each fact." };
      if (request.results.length) return board({ action: "submit", summary: `${name} of round ${round} is in out.md` });
      if (round === 2 && name === "Publish" && agentOf(request) === "builder") return forever();
      const folder = /Folder: (.+)/.exec(request.all)[1];
      return { calls: [{ name: "write", args: { path: `${folder}/out.md`, content: `${name} ${round}` } }] };
    };
    // Patrol is impatient only around the step that hangs, so a slow machine cannot trip it.
    const settings = { members: TEAM, minRoundMinutes: 0.001 };
    const setPatrol = (patrol) => w.reload(() => w.gateway.writeFile("crewd.json", { board: { ...settings, patrol } }));
    const review = async (request, [name, round]) => {
      if (round === 2 && name === "Write") await setPatrol({ timeoutMinutes: 0.01 });
      if (round === 3 && name === "采集 news" && once("kill")) return forever();
      if (round === 4) return forever();
      const rejected = name === "Write" && once("rejection");
      return board({
        action: "review",
        result: rejected ? "rejected" : "approved",
        score: rejected ? 2 : 5,
        issues: "No sources.",
      });
    };
    const plan = (request) => {
      if (request.results.length) return { text: "Planned." };
      if (subTaskOf(request)) return setPatrol({}).then(() => board({ action: "reassign", agent_id: "cos" }));
      const sub_tasks = [
        step("采集 news", { assigned_agent: "builder" }),
        step("Write", { assigned_agent: "builder", after: ["采集 news"] }),
        step("Publish", { assigned_agent: "builder", after: ["Write"] }),
      ];
      return board({ action: "plan", name: "Daily news", type: "recurring", sub_tasks });
    };
    const scripts = { cto: plan, builder: execute, cos: execute, ko: review, ops: () => ({ text: "It looks dead." }) };
    w.model.script = (request) => scripts[agentOf(request)](request, [subTaskOf(request), roundOf(request)]);
    await startBoard(w, settings);

    w.ask(CTO);
    await until("the review in round 3", () => happened.has("kill"), 3 * w.patience);
    await w.restart();
    const posts = () => w.slack.botMessages(CTO).map(visibleText);
    await until("the end of round 3", () => posts().some((text) => text.includes("That was round 3")));
    const [task] = await w.gateway.json("board", "tasks");
    await w.gateway.cli("board", "cancel", task.id.slice(0, 6));

    const subs = (await w.gateway.json("board", "sub-tasks")).filter((sub) => sub.round <= 3).reverse();
    assert.deepEqual(
      subs.map((sub) => [sub.round, sub.name, sub.status]),
      [1, 2, 3].flatMap((round) => ["采集 news", "Write", "Publish"].map((name) => [round, name, "done"])),
    );
    assert.equal(subs[0].folder, `tasks/Daily_news_${task.id.slice(0, 6)}/采集_news_${subs[0].id.slice(0, 6)}`);
    for (const { folder, name, round } of subs)
      assert.equal(
        fs.readFileSync(path.join(w.gateway.stateDir, "board", folder, "out.md"), "utf8"),
        `${name} ${round}`,
      );
    assert.equal(subs[1].rework_count, 1);
    assert.equal(subs[5].assigned_agent, "cos");
    assert.equal((await w.gateway.json("board", "reviews")).length, 10);
    const rework = w.model.requests.findLast(
      (r) => agentOf(r) === "builder" && subTaskOf(r) === "Write" && roundOf(r) === 1,
    );
    for (const words of [subs[0].folder, "No sources.", "I will link each fact"])
      assert.ok(rework.all.includes(words), words);
    for (const words of ["Board task", "Rejected: Write", "Patrol critical", "That was round 2", "That was round 3"])
      assert.equal(posts().filter((text) => text.includes(words)).length, 1, words);
  },

  async "a person's task is planned, and its executor writes only in its own folder"(w) {
    w.model.script = (request) => {
      const folder = /Folder: (.+)/.exec(request.all)?.[1];
      if (agentOf(request) === "cto") return board({ action: "plan", sub_tasks: [step("Collect")] });
      if (request.results.length) return board({ action: "submit", summary: "Tried." });
      return { calls: [{ name: "write", args: { path: `${folder}/../stray.md`, content: "x" } }] };
    };
    w.gateway.writeFile("crewd.json", { board: { members: { cto: "planner", builder: "executor" } } });
    w.save();
    const task = await w.gateway.json("board", "add", "Report");
    await w.launch();
    await until("the submission", () => w.model.requests.some((request) => request.results.length));
    await w.quiet();
    const [sub] = await w.gateway.json("board", "sub-tasks", "--status", "review");
    assert.deepEqual(fs.readdirSync(path.join(w.gateway.stateDir, "board", task.folder)), [path.basename(sub.folder)]);
    await w.gateway.cli("board", "review", sub.id, "approved", "5");
    assert.match(await w.gateway.cli("board", "show", task.id), /"Report", completed/);
    assert.match(await w.gateway.cli("board", "members"), /executor +5/);
    for (const listing of ["tasks", "sub-tasks", "reviews"])
      assert.match(await w.gateway.cli("board", listing), /\d{4}-\d\d-\d\d \d\d:\d\d /);
    assert.match(await w.gateway.cli("board", "adjust", "builder", "-2", "Late"), /Recorded/);
  },

  async "work that waits for an approval goes on after it"(w) {
    w.model.script = (request) => {
      if (agentOf(request) === "cto") return board({ action: "plan", sub_tasks: [step("Publish")] });
      if (request.results.length) return board({ action: "submit", summary: "Published." });
      return { calls: [{ name: "exec", args: { command: "echo published", elevated: true } }] };
    };
    await startBoard(w, { members: { cto: "planner", builder: "executor" } });
    await w.command(w.slack.say(CTO, "!board"), "!board add Announce the release");
    const posted = (words) => w.slack.botMessages(CTO).find((message) => visibleText(message).includes(words));
    const card = await until("the approval card", () => posted("echo published"));
    const root = posted("Board task");
    assert.equal(card.thread_ts, root.ts);
    await w.quiet();
    assert.equal(w.model.requests.length, 2);
    const [{ id }] = await w.gateway.json("approvals", "list");
    w.slack.say(CTO, `!approve ${id}`, { thread_ts: root.ts });
    await until("the submission", () => posted("no agent can review it"));
  },

  async "50 simultaneous claims have one winner"(w) {
    await startBoard(w, { registrationToken: TOKEN });
    const sub = await activeSubTask(await register(w, "boss", "planner"));
    const rivals = await Promise.all(Array.from({ length: 50 }, (_, i) => register(w, `rival ${i}`, "executor")));
    const answers = await Promise.all(rivals.map((rival) => rival.call("POST", `/sub-tasks/${sub.id}/claim`, {})));
    assert.deepEqual(answers.map((answer) => answer.status).sort(), [200, ...Array(49).fill(400)]);
    const winner = rivals[answers.findIndex((answer) => answer.status === 200)];
    assert.equal((await winner.ok("GET", `/sub-tasks/${sub.id}`)).assigned_agent, winner.id);
  },

  async "outside agents work through the API, and a long poll brings the next piece"(w) {
    await startBoard(w, { registrationToken: TOKEN });
    const [boss, worker, judge] = await Promise.all(
      ["planner", "executor", "reviewer"].map((role) => register(w, `远程 ${role}`, role)),
    );
    assert.equal((await judge.ok("GET", "/work/next?wait=0")).sub_task, null);
    const waiting = judge.ok("GET", "/work/next?wait=60");
    const sub = await activeSubTask(boss);
    assert.equal((await worker.ok("GET", "/sub-tasks/available")).items[0].id, sub.id);
    await worker.ok("POST", `/sub-tasks/${sub.id}/claim`, {});
    await worker.ok("POST", `/sub-tasks/${sub.id}/start`, { session_id: "s1" });
    await worker.ok("POST", "/logs", { action: "delivery", summary: "See out.md", sub_task_id: sub.id });
    await worker.ok("POST", `/sub-tasks/${sub.id}/submit`);
    assert.match((await waiting).briefing, /See out\.md/);
    await judge.ok("POST", "/review-records", { sub_task_id: sub.id, result: "approved", score: 4 });

    const { items, ...page } = await worker.ok("GET", "/sub-tasks/mine?page_size=500");
    assert.deepEqual(page, { total: 1, page: 1, page_size: 100, total_pages: 1, has_more: false });
    assert.match(items[0].completed_at, /^\d{4}-\d\d-\d\dT[\d:]{8}$/);
    const { total_score, rank, total_agents } = await worker.ok("GET", "/scores/me");
    assert.deepEqual([total_score, rank, total_agents], [5, 1, 3]);
    assert.ok((await worker.ok("GET", "/agents/me/skill")).includes(worker.api_key));
    assert.ok(!(await w.gateway.sql(".dump")).includes(worker.api_key));
    assert.equal(w.model.requests.length, 0);
  },

  async "a list with no page size has everything, under short ids that differ"(w) {
    await startBoard(w, { registrationToken: TOKEN });
    const boss = await register(w, "boss", "planner");
    const made = [];
    for (const name of ["One", "Two"]) {
      const task = await boss.ok("POST", "/tasks", { name });
      const sub_tasks = Array.from({ length: 150 }, (_, i) => ({ name: `step ${i}` }));
      made.push(...(await boss.ok("POST", `/tasks/${task.id}/plan`, { sub_tasks })).sub_tasks);
    }
    const ids = (subs) => subs.map((sub) => sub.id);
    made.reverse();
    for (const [route, expected] of [
      ["/sub-tasks", made],
      ["/sub-tasks/available", made],
      ["/sub-tasks?status=pending&page=3", made],
      [`/sub-tasks?task_id=${made[0].task_id}`, made.slice(0, 150)],
    ]) {
      const { items, ...page } = await boss.ok("GET", route);
      assert.deepEqual(page, { total: expected.length, page: 1, page_size: 0, total_pages: 1, has_more: false });
      assert.deepEqual(ids(items), ids(expected));
    }
    const second = await boss.ok("GET", "/sub-tasks?page=2&page_size=100");
    assert.deepEqual([ids(second.items), second.has_more], [ids(made.slice(100, 200)), true]);
    assert.equal(new Set(made.map((sub) => sub.id.slice(0, 6))).size, made.length);
  },

  async "the API refuses as OpenMOSS does"(w) {
    await startBoard(w, {});
    const newcomer = { name: "boss", role: "planner" };
    const registering = (token) => client(w, { "X-Registration-Token": token });
    assert.equal((await registering(TOKEN)("POST", "/agents/register", newcomer)).status, 403);
    await w.reload(() => w.gateway.writeFile("crewd.json", { board: { registrationToken: TOKEN } }));
    const [boss, worker, gone] = [
      await register(w, "boss", "planner"),
      await register(w, "worker", "executor"),
      await register(w, "gone", "executor"),
    ];
    await w.gateway.cli("board", "set-member", "gone", "disabled");
    const { id, task_id } = await activeSubTask(boss);
    for (const [status, call, ...request] of [
      [403, registering("wrong"), "POST", "/agents/register", newcomer],
      [400, registering(TOKEN), "POST", "/agents/register", newcomer],
      [400, registering(TOKEN), "POST", "/agents/register", { name: "new", role: "king" }],
      [422, client(w, {}), "GET", "/tasks"],
      [401, client(w, { Authorization: "Bearer ak_0" }), "GET", "/tasks"],
      [401, client(w, { Authorization: `Basic ${boss.api_key}` }), "GET", "/tasks"],
      [403, gone.call, "GET", "/tasks"],
      [403, worker.call, "POST", "/tasks", { name: "Mine" }],
      [422, boss.call, "POST", "/tasks", { name: 7 }],
      [422, boss.call, "GET", "/tasks?page=x"],
      [400, boss.call, "POST", "/tasks", { name: "Odd", type: "weekly" }],
      [404, boss.call, "GET", `/sub-tasks/${id.slice(0, 6)}`],
      [404, boss.call, "GET", `/sub-tasks/latest?task_id=${task_id}`],
      [400, boss.call, "POST", "/sub-tasks/unknown/cancel", {}],
      [400, boss.call, "POST", "/sub-tasks", { task_id, name: "Collect" }],
      [400, worker.call, "POST", `/sub-tasks/${id}/submit`],
      [400, worker.call, "POST", "/logs", { action: "napping" }],
      [400, boss.call, "POST", "/scores/adjust", { agent_id: worker.id, score_delta: 0, reason: "x" }],
      [404, boss.call, "POST", "/scores/adjust", { agent_id: "unknown", score_delta: 1, reason: "x" }],
      [404, boss.call, "GET", "/tools/cli"],
      [404, boss.call, "GET", "/nowhere"],
      [404, client(w, {}), "POST", "/admin/login", {}],
      [405, boss.call, "DELETE", `/tasks/${task_id}`],
    ]) {
      const answer = await call(...request);
      assert.equal(answer.status, status, JSON.stringify([request, answer.body]));
      assert.ok(status === 422 ? Array.isArray(answer.body.detail) : typeof answer.body.detail === "string");
    }
    assert.equal((await boss.call("POST", "/crewd/board/act", { action: "create_task" })).status, 401);
  },

  async "init --board sets up a team whose prompts can be edited"(w) {
    await w.gateway.cli("init", "--board", { env: { OPENAI_API_KEY: "sk-not-used-0123456789" } });
    assert.ok(fs.existsSync(path.join(w.gateway.stateDir, "board/prompts/templates/executor.md")));
    const { id } = await w.gateway.json("board", "add", "Report");
    await w.gateway.cli("board", "add-sub-task", id, "Draft", "--assigned-agent", "writer");
    const roles = (await w.gateway.json("board", "members")).map((member) => member.role);
    assert.deepEqual([...new Set(roles)].sort(), ["executor", "patrol", "planner", "reviewer"]);
  },
};
