// The board's limits, tried through the outside agents' API.
import assert from "node:assert/strict";
import { call } from "../rig/api.mjs";
import { plainRequest } from "../rig/calls.mjs";
import { around, KB, says, text, times } from "../rig/cases.mjs";

const TOKEN = "registration-token-0123456789";
const DONE = /^200 /;

const register = (w, name) =>
  call(w, "/api/agents/register", {
    token: "",
    headers: { "x-registration-token": TOKEN },
    body: { name, role: "planner" },
  });

/** Starts the board, and returns a planner's way to post, which gives the new thing, and a task of its own. */
async function planning(w) {
  w.gateway.writeFile("crewd.json", { board: { registrationToken: TOKEN } });
  await w.start();
  await w.served("/api/health", 200);
  const token = (await register(w, "planner")).json.api_key;
  const post = async (route, body, expected = DONE) => {
    const answer = await call(w, `/api${route}`, {
      token,
      body,
      method: route.endsWith("/status") ? "PUT" : undefined,
    });
    says(`${answer.status} ${answer.text}`, expected);
    return answer.json;
  };
  return { post, task: (await post("/tasks", { name: "First" })).id };
}

/** Makes `count` calls, ten at a time, so that they share commits. */
async function inBatches(count, make) {
  for (let from = 0; from < count; from += 10)
    await Promise.all(times(Math.min(10, count - from), (index) => make(from + index)));
}

export default {
  async "a field has 64 KB, a name 600 bytes, and a plan 200 sub-tasks with 200 inputs each"(w) {
    const { post, task } = await planning(w);
    const { id: agent_id } = (await register(w, "other")).json;
    const names = (count) => times(count, (index) => `Step ${index}`);
    const plan = (count) => [`/tasks/${task}/plan`, { sub_tasks: names(count).map((name) => ({ name })) }];
    const last = (count) => ["/sub-tasks", { task_id: task, name: `After ${count}`, after: names(count) }];
    const adjust = (score_delta) => ["/scores/adjust", { agent_id, score_delta, reason: "Because" }];
    const rows = [
      ...around(64 * KB, (bytes) => ["/tasks", { name: "Wordy", description: text(bytes) }], DONE, /at most 64 KB/),
      ...around(600, (bytes) => ["/tasks", { name: text(bytes) }], DONE, /1 to 600 bytes/),
      ...around(200, plan, DONE, /1 to 200 sub_tasks/),
      ...around(200, last, DONE, /at most 200 inputs/),
      ...around(1_000_000, adjust, DONE, /beyond 1000000/),
    ];
    for (const [request, expected] of rows) await post(...request, expected);
    assert.equal((await post(`/sub-tasks?task_id=${task}`)).total, 201);
  },

  async "1,000 tasks are open, with 200 modules each, reopened ones too, and cancelling one makes room"(w) {
    const { post, task } = await planning(w);
    const { id: done } = await post("/tasks", { name: "Done" });
    await post(`/tasks/${done}/status`, { status: "completed" });
    await inBatches(200, (index) => post(`/tasks/${task}/modules`, { name: `Module ${index}` }));
    await post(`/tasks/${task}/modules`, { name: "One more" }, /at most 200 modules/);
    await inBatches(999, (index) => post("/tasks", { name: `Task ${index}` }));
    await inBatches(20, () => post("/tasks", { name: "One more" }, /1000 tasks are open/));
    await post(`/tasks/${done}/status`, { status: "active" }, /1000 tasks are open/);
    await post("/sub-tasks", { task_id: done, name: "Again" }, /1000 tasks are open/);
    await post(`/tasks/${done}/plan`, { sub_tasks: [{ name: "Again" }] }, /1000 tasks are open/);
    await post(`/tasks/${task}/status`, { status: "active" });
    await post(`/tasks/${task}/cancel`, {});
    await post("/sub-tasks", { task_id: done, name: "Again" });
    await post("/tasks", { name: "One more" }, /1000 tasks are open/);
  },

  async "a task has 5,000 open sub-tasks, also in one chain, and a plan that would pass that leaves nothing"(w) {
    const { post, task } = await planning(w);
    const step = (index) => ({ name: `Step ${index}`, after: index ? [`Step ${index - 1}`] : [] });
    const plan = (from, count, expected) =>
      post(`/tasks/${task}/plan`, { sub_tasks: times(count, (index) => step(from + index)) }, expected);
    for (let from = 0; from < 4900; from += 100) await plan(from, 100);
    await plan(4900, 101, /at most 5000 open sub-tasks/);
    await plan(4900, 100);
    await plan(5000, 1, /at most 5000 open sub-tasks/);
    await post(`/tasks/${task}/cancel`, {});
  },

  async "a plan in which each step waits for all the later ones is checked for cycles"(w) {
    const { post, task } = await planning(w);
    const names = times(100, (index) => `Step ${index}`);
    const steps = names.map((name, index) => ({ name, after: names.slice(index + 1) }));
    const closed = [...steps.slice(0, -1), { name: names.at(-1), after: [names[0]] }];
    await post(`/tasks/${task}/plan`, { sub_tasks: closed }, /would be a cycle/);
    await post(`/tasks/${task}/plan`, { sub_tasks: steps });
  },

  async "the board has 500 members, with names of 100 characters"(w) {
    await planning(w);
    const joins = async (name, expected) => says((await register(w, name)).text, expected);
    for (const [name, expected] of around(100, (count) => "名".repeat(count), /api_key/, /at most 100 characters/, 200))
      await joins(name, expected);
    await inBatches(498, (index) => joins(`Member ${index}`, /api_key/));
    await inBatches(20, (index) => joins(`Late ${index}`, /at most 500 members/));
  },

  async "a member's prompt file has 64 KB, and past that the built-in text stands in"(w) {
    w.gateway.writeFile("crewd.json", { board: { members: { builder: "executor" } } });
    await w.start();
    for (const [bytes, isUsed] of around(64 * KB, Number, true, false)) {
      w.gateway.writeFile("board/prompts/templates/executor.md", "own-words ".padEnd(bytes, "x"));
      assert.equal((await plainRequest(w)).system.includes("own-words"), isUsed);
    }
    await w.gateway.logged(/executor.md is not used/);
  },
};
