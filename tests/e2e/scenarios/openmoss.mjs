// crewd import openmoss, and OpenMOSS's agents carrying on afterwards.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { put } from "../rig/calls.mjs";
import { CTO, until, visibleText } from "../rig/index.mjs";
import { OpenMoss } from "../rig/openmoss.mjs";

const bring = (w, moss, ...more) => w.gateway.cli("import", "openmoss", moss.folder, ...more);
const short = (row) => row.id.slice(0, 6);

/** Calls the agent API under an old key, and gives the body. */
const as =
  (w, agent, status = 200) =>
  async (method, route, body) => {
    const headers = { Authorization: `Bearer ${agent.api_key}`, "Content-Type": "application/json" };
    const response = await fetch(`${w.gatewayUrl}/api${route}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.equal(response.status, status, text);
    return text.startsWith("---") ? text : JSON.parse(text);
  };

async function start(w) {
  await w.start();
  await w.served("/api/health", 200);
}

/** A task whose one sub-task has been rejected, with all that follows from that. */
function install(w) {
  w.save();
  const moss = new OpenMoss(path.join(w.home, "Open MOSS"));
  const [boss, judge] = [moss.agent("boss", "planner"), moss.agent("judge", "reviewer")];
  const worker = moss.agent("小吴", "executor", { api_key: "ak_planted_worker", total_score: 15 });
  const task = moss.add("task", { name: "每日 News", type: "once", status: "active" });
  const module = moss.add("module", { task_id: task.id, name: "Sources" });
  const step = { task_id: task.id, module_id: module.id, assigned_agent: worker.id };
  const sub = moss.add("sub_task", { ...step, name: "Collect", status: "rework", priority: "urgent", rework_count: 1 });
  const about = { sub_task_id: sub.id };
  const review = { reviewer_agent: judge.id, round: 1, result: "rejected", score: 2, issues: "没有来源" };
  moss.add("review_record", { ...about, ...review });
  moss.add("reward_log", { ...about, agent_id: worker.id, reason: "No sources", score_delta: -5 });
  moss.add("activity_log", { agent_id: worker.id, action: "reflection", summary: "Link each fact." });
  moss.add("activity_log", { ...about, agent_id: boss.id, action: "claim", summary: `--key ${boss.api_key}` });
  moss.add("rule", { scope: "global", content: "{{project_name}} writes in {{workspace_root}}." });
  moss.add("rule", { scope: "task", task_id: task.id, content: "Be brief." });
  moss.add("rule", { scope: "task", task_id: task.id, content: "Be kind." });
  moss.save();
  const prompt = "\uFEFF---\r\nname: 小吴\r\n---\r\nFind news.\r\n## 🔧 平台对接\r\n--token planted-registration";
  put(path.join(moss.folder, "prompts/agents/executor-news.md"), prompt);
  return { moss, boss, judge, worker, task, sub };
}

export default {
  async "agents carry on under their old keys, with their work, points, reflections and rules"(w) {
    const { moss, judge, worker, task, sub } = install(w);
    const gone = moss.agent("gone", "executor", { status: "offline" });
    moss.save();
    const folder = `tasks/每日-News_${short(task)}/01-collect_${short(sub)}`;
    put(path.join(moss.workspace, folder, "out.md"), "");
    const source = () => [fs.readFileSync(moss.database), fs.readdirSync(path.dirname(moss.database))];
    const before = source();

    const preview = await bring(w, moss, "--dry-run");
    assert.match(preview, /Agents +4 new[^]*Logs +2 new[^]*Prompts +1 new[^]*nothing was changed/);
    assert.ok(!fs.existsSync(w.gateway.databasePath) && !fs.existsSync(path.join(w.gateway.stateDir, "board")));
    assert.ok(preview.startsWith(await bring(w, moss)));
    const dump = await w.gateway.sql(".dump");
    assert.ok(!dump.includes("ak_planted"));
    assert.doesNotMatch(await w.gateway.cli("import", "openmoss", { cwd: moss.folder }), /[1-9]\d* (new|changed)/);
    assert.equal(await w.gateway.sql(".dump"), dump);
    assert.deepEqual(source(), before);
    const prompt = path.join(w.gateway.stateDir, "board/prompts/specialisations/openmoss-executor-news.md");
    assert.equal(fs.readFileSync(prompt, "utf8"), "Find news.\n");
    assert.equal((await w.gateway.json("board", "sub-tasks"))[0].folder, folder);

    await start(w);
    assert.match((await w.gateway.run(["import", "openmoss", moss.folder])).all, /stop/i);
    await as(w, gone, 403)("GET", "/rules");
    const call = as(w, worker);
    const rules = await call("GET", `/rules?cli_version=2&task_id=${task.id}`);
    assert.equal(rules.content, [`快讯 writes in ${moss.workspace}.`, "Be brief.", "Be kind."].join("\n\n---\n\n"));
    const [mine] = (await call("GET", "/sub-tasks/mine")).items;
    assert.deepEqual(
      [mine.id, mine.module_id, mine.status, mine.priority, mine.rework_count, mine.created_at],
      [sub.id, sub.module_id, "rework", "medium", 1, sub.created_at.slice(0, 19).replace(" ", "T")],
    );
    assert.match((await call("GET", "/work/next?wait=0")).briefing, /没有来源[^]*15 points[^]*Link each fact/);
    for (const move of ["start", "submit"]) await call("POST", `/sub-tasks/${sub.id}/${move}`);
    const review = await as(w, judge)("POST", "/review-records", { sub_task_id: sub.id, result: "approved", score: 5 });
    assert.equal(review.round, 2);
    assert.equal((await call("GET", "/scores/me")).total_score, 20);
    assert.equal((await call("GET", `/tasks/${task.id}`)).status, "completed");
    assert.equal(w.model.requests.length, 0);
  },

  async "a repeat brings what has changed there, and keeps what has changed here"(w) {
    const { moss, boss, judge, worker, task, sub } = install(w);
    await bring(w, moss);
    await w.gateway.cli("board", "set-rule", "Ours.");
    await w.gateway.cli("board", "adjust", worker.id, "100", "A gift");
    moss.add("reward_log", { agent_id: worker.id, reason: "Good", score_delta: 5 });
    moss.add("sub_task", { task_id: task.id, name: "Write", status: "pending" });
    moss.save(`UPDATE sub_task SET status = 'review' WHERE id = '${sub.id}';
      UPDATE agent SET total_score = 20, api_key = 'ak_planted_second' WHERE id = '${worker.id}';
      UPDATE rule SET content = 'Theirs.' WHERE scope = 'global'; DELETE FROM agent WHERE id = '${judge.id}'`);
    const said = await bring(w, moss);
    assert.match(said, /Sub-tasks +1 new, 1 changed/);
    assert.match(said, /the global one has changed here too/);
    assert.match(said, /"judge" is no longer in OpenMOSS/);

    await start(w);
    await as(w, worker, 401)("GET", "/rules");
    assert.equal((await as(w, { api_key: "ak_planted_second" })("GET", "/scores/me")).total_score, 120);
    assert.equal((await as(w, boss)("GET", "/rules?cli_version=2")).content, "Ours.");
    assert.equal((await as(w, boss)("GET", "/sub-tasks?status=review")).total, 1);
    assert.equal((await as(w, boss)("GET", "/sub-tasks/available")).total, 1);
  },

  async "a planner goes on making a recurring task's rounds, until the task has a schedule"(w) {
    const { moss, boss, judge, worker } = install(w);
    const task = moss.add("task", { name: "Digest", type: "recurring", status: "in_progress" });
    const step = { task_id: task.id, type: "recurring", assigned_agent: worker.id };
    for (let round = 1; round <= 1000; round++) moss.add("sub_task", { ...step, name: `r${round}`, status: "done" });
    const last = moss.add("sub_task", { ...step, name: "r1001", status: "review" });
    moss.save();
    await bring(w, moss);
    await start(w);
    const approve = (sub) =>
      as(w, judge)("POST", "/review-records", { sub_task_id: sub.id, result: "approved", score: 4 });
    const newest = async () => {
      const [{ name, round, status }] = await w.gateway.json("board", "sub-tasks");
      return [name, round, status];
    };
    await approve(last);
    await w.quiet();
    assert.deepEqual(await newest(), ["r1001", 1001, "done"]);
    assert.equal((await as(w, boss)("GET", `/tasks/${task.id}`)).status, "in_progress");

    const next = await as(w, boss)("POST", "/sub-tasks", { ...step, name: "Gather" });
    for (const move of ["start", "submit"]) await as(w, worker)("POST", `/sub-tasks/${next.id}/${move}`);
    await approve(next);
    await w.gateway.cli("board", "set-schedule", task.id, "0 8 1 1 *");
    await w.gateway.cli("board", "run", task.id);
    assert.deepEqual(await newest(), ["Gather", 1003, "assigned"]);
    assert.equal((await as(w, boss)("GET", `/sub-tasks?task_id=${task.id}&status=assigned`)).total, 1);
  },

  async "the crew takes up open work in a thread, and what does not fit the board is mended or named"(w) {
    const { moss, task } = install(w);
    w.gateway.writeFile("crewd.json", { board: { members: { cto: "planner", builder: "executor" } } });
    moss.agent("Builder", "executor");
    moss.add("sub_task", { task_id: task.id, name: "Of a deleted agent", status: "in_progress" });
    const dropped = moss.add("task", { name: "Dropped", status: "cancelled" });
    moss.add("sub_task", { task_id: dropped.id, name: "Stray", status: "pending" });
    moss.add("sub_task", { task_id: "nowhere", name: "Orphan", status: "pending" });
    moss.add("task", { id: "../../up", name: "Odd", status: "active" });
    moss.save();
    const said = await bring(w, moss);
    for (const warning of [/"Builder" is taken/, /"Dropped" is cancelled, so/, /task is missing/, /id is not one/])
      assert.match(said, warning);

    w.model.script = () => ({ calls: [{ name: "board", args: { action: "submit", summary: "Done." } }] });
    await start(w);
    const statuses = async () => (await w.gateway.json("board", "sub-tasks")).map((sub) => sub.status).join();
    await until("the submission", async () => (await statuses()) === "cancelled,review,rework");
    const roots = w.slack.botMessages(CTO).map(visibleText);
    assert.equal(roots.filter((text) => text.includes("每日 News")).length, 1);
    assert.ok(!roots.join().includes("Dropped"));
  },

  async "one of the crew is handed an old agent's begun work, points and reflections"(w) {
    const { moss, worker, sub } = install(w);
    moss.save(`UPDATE sub_task SET status = 'in_progress' WHERE id = '${sub.id}'`);
    w.gateway.writeFile("crewd.json", { board: { members: { builder: "executor", ko: "patrol" } } });
    await bring(w, moss);
    w.model.script = () => ({ calls: [{ name: "board", args: { action: "submit", summary: "Done." } }] });
    await start(w);
    assert.match((await w.gateway.run(["board", "hand-over", "小吴", "ko"])).all, /must be in board.members.*executor/);
    for (let times = 0; times < 2; times++) await w.gateway.cli("board", "hand-over", "小吴", "builder");
    await until("the submission", async () => (await w.gateway.json("board", "sub-tasks"))[0].status === "review");
    assert.match(w.model.requests[0].all, /没有来源[^]*15 points[^]*Link each fact/);
    assert.equal(await w.gateway.sql("SELECT id, score FROM board_members WHERE score"), "builder|15\n");
    await as(w, worker, 403)("GET", "/rules");
  },

  async "what is no OpenMOSS installation is refused, and nothing is made"(w) {
    const { moss } = install(w);
    const refused = async (pattern, folder = moss.folder) => {
      const { code, all } = await w.gateway.run(["import", "openmoss", folder]);
      assert.equal(code, 1);
      assert.match(all, pattern);
    };
    await refused(/has no OpenMOSS database/, w.home);
    put(`${moss.database}-journal`, "x");
    await refused(/is being written/);
    fs.rmSync(`${moss.database}-journal`);
    moss.save("DROP TABLE rule");
    await refused(/cannot be read as an OpenMOSS database.*rule/, moss.database);
    put(path.join(moss.folder, "config.yaml"), "project: [");
    await refused(/config\.yaml cannot be read/);
    assert.ok(!fs.existsSync(w.gateway.databasePath));
  },

  async "each role's SKILL.md names only commands that task-cli.py has"(w) {
    const { moss, boss, judge, worker } = install(w);
    const guard = moss.agent("guard", "patrol");
    moss.save();
    await bring(w, moss);
    await start(w);
    const commands =
      /^(python task-cli\.py|rules$|agents$|--type |task (create|status) |st (create|list|get|mine|available|claim|start|submit|cancel|block|reassign)\b|review (create|list) |score logs$|log (create|mine|list) )/;
    for (const agent of [boss, judge, worker, guard]) {
      const named = [...(await as(w, agent)("GET", "/agents/me/skill")).matchAll(/`([^`]+)`/g)];
      assert.ok(named.length > 3);
      for (const [, command] of named) assert.match(command, commands);
    }
  },
};
