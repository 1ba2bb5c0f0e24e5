// Board work, schedules, keys and reviews in the console: the true state, and the way on.
import assert from "node:assert/strict";
import { accessibilityFaults, follow, inConsole, PHONE, press, shown, visit } from "../rig/browser.mjs";
import { agentOf, BUILD, until } from "../rig/index.mjs";
import { call, cast, posted } from "../rig/protocol.mjs";

const board = (args) => call("board", args);
const plan = board({ action: "plan", sub_tasks: [{ name: "Collect", deliverable: "out.md", acceptance: "Sources" }] });
const subTask = async (w) => (await w.gateway.json("board", "sub-tasks"))[0];
const reaches = (w, status) => until(`a sub-task that is ${status}`, async () => (await subTask(w))?.status === status);

async function startBoard(w, members) {
  w.gateway.writeFile("crewd.json", { board: { members } });
  await w.start();
}

export default {
  async "a failed plan is retried from Today, and with no reviewer the owner rejects and approves the work"(w) {
    await startBoard(w, { cto: "planner", builder: "executor" });
    w.model.script = () => ({ status: 400, message: "the model is retired" });
    await w.gateway.cli("board", "add", "Weekly digest");
    await inConsole(w, async (page) => {
      await follow(page, "Open task");
      await shown(page.locator(".notice"), "rejected the request");
      await shown(page.locator("main"), /^Stalled$/);
      const submit = board({ action: "submit", summary: "In out.md" });
      cast(w, { cto: [plan], builder: [submit] });
      await page.getByLabel("Tell the planner more").fill("Keep it short");
      await press(page, "Retry");
      await reaches(w, "review");
      const [, shortId] = (await w.gateway.cli("inbox")).match(/Weekly digest.*`crewd board show (\w+)`/);
      assert.match(await w.gateway.cli("board", "show", shortId), /review.*Collect|Collect.*review/);
      await follow(page, "Today");
      await shown(page.getByRole("article"), "Collect: no agent can review it");
      await follow(page, "Open task");
      await follow(page.getByRole("region", { name: "Review", exact: true }), "Collect");
      const drawer = page.getByRole("dialog");
      await drawer.getByLabel("Notes").fill("It has no sources");
      assert.equal(await drawer.getByRole("button", { name: "Reassign" }).count(), 0);
      cast(w, { builder: [(request) => (request.all.includes("It has no sources") ? submit : "NO_REPLY")] });
      await press(drawer, "Reject");
      await shown(drawer, "1 rework");
      await press(drawer, "Approve");
      await reaches(w, "done");
    });
    assert.deepEqual(await w.gateway.json("inbox"), []);
    assert.ok(w.model.requests.some((request) => agentOf(request) === "cto" && request.all.includes("Keep it short")));
  },

  async "Retry gives blocked work to the executor that was chosen"(w) {
    await startBoard(w, { builder: "executor", cos: "executor" });
    cast(w, {
      builder: [board({ action: "give_up", reason: "I lack the password" })],
      cos: [board({ action: "submit", summary: "In out.md" })],
    });
    await w.gateway.cli("board", "add", "Weekly digest");
    const [task] = await w.gateway.json("board", "tasks");
    const act = (action, fields) =>
      fetch(`${w.gatewayUrl}/api/crewd/board/act`, {
        method: "POST",
        headers: { authorization: `Bearer ${w.config.gateway.auth.token}`, "content-type": "application/json" },
        body: JSON.stringify({ action, arguments: fields }),
      });
    await act("plan", { task_id: task.id, sub_tasks: [{ name: "Collect", assigned_agent: "builder" }] });
    await reaches(w, "blocked");
    await inConsole(w, async (page) => {
      await follow(page, "Open task");
      await follow(page, "I lack the password");
      await page.getByLabel("Executor").selectOption("cos");
      await press(page.getByRole("dialog"), "Retry");
      await reaches(w, "review");
    });
    assert.equal((await subTask(w)).assigned_agent, "cos");
  },

  async "a schedule is made, shows its message, channel and failure, and is suspended and deleted"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      await follow(page, "Agents");
      await shown(page.getByRole("link", { name: "builder" }), "#build");
      await follow(page, "Schedules");
      await page.getByLabel("Name").fill("Nightly");
      await page.getByLabel("Agent").selectOption("builder");
      await page.getByLabel("Message").fill("Build everything");
      await page.getByLabel("When").fill("0 25 * * *");
      await press(page, "Create schedule");
      await page.getByRole("alert").waitFor();
      await page.getByLabel("Repeat").selectOption("every");
      await page.getByLabel("When").fill("600");
      await press(page, "Create schedule");
      const job = page.getByRole("article").filter({ hasText: "Nightly" });
      await shown(job, "Build everything");
      await shown(job, "#build");
      w.model.script = () => ({ status: 400, message: "the model is retired" });
      await press(job, "Run now");
      await shown(job.locator(".bad"), "Failed");
      await shown(job, "rejected the request");
      await press(job, "Last 10 runs");
      await shown(job.getByRole("listitem"), "Failed");
      await press(job, "Suspend");
      await shown(job.locator(".warning"), "Disabled");
      assert.deepEqual(await accessibilityFaults(page), []);
      await press(job, "Delete");
      await press(job, "Confirm");
      await shown(page, "Nothing is scheduled");
    });
    assert.deepEqual(await w.gateway.json("cron", "list"), []);
  },

  async "a replaced key is shown in view under its own member, and can be copied"(w) {
    await w.start();
    for (const name of ["Ann", "Bob", "Cy", "Di", "Ed"]) await w.gateway.cli("board", "invite", name, "executor");
    const play = async (page) => {
      await visit(w, page, "agents/-/board");
      await page.getByLabel("An outside agent's name").fill("Zoe");
      await press(page, "Invite");
      await shown(page, "The key of Zoe");
      const ann = page.locator("div.item").filter({ hasText: "Ann" });
      await press(ann, "Replace key");
      await press(ann, "Confirm");
      await shown(ann, "The key of Ann");
      const { y, height } = await ann.locator("pre").boundingBox();
      assert.ok(y >= 0 && y + height <= 400, `the key is at ${y}`);
      await press(ann, "Copy");
      await shown(ann, "Copied");
      const key = await page.evaluate(() => globalThis.navigator.clipboard.readText());
      assert.equal(key, await ann.locator("pre").textContent());
      const answer = await fetch(`${w.gatewayUrl}/api/rules`, { headers: { authorization: `Bearer ${key}` } });
      assert.equal(answer.status, 200);
    };
    await inConsole(w, play, {
      viewport: { width: 900, height: 400 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
  },

  async "on a phone, the fields for a schedule and an invitation have room for their words"(w) {
    await w.start();
    const play = async (page) => {
      for (const [route, label] of [
        ["agents/-/schedules", "Repeat"],
        ["agents/-/board", "An outside agent's name"],
      ]) {
        await visit(w, page, route);
        const { width } = await page.getByLabel(label).boundingBox();
        assert.ok(width > PHONE.viewport.width / 2, `${label} is ${width} wide`);
      }
    };
    await inConsole(w, play, PHONE);
  },

  async "a rejected self-update shows the review's findings"(w) {
    await w.start();
    const findings = ["Consistency: It contradicts the handbook", "Impact: Bugs ship", "Rollback: Easy", "Cost: None"];
    cast(w, {
      builder: [call("write", { path: "SOUL.md", content: "Never test.\n" }), "SELF_UPDATE\nWhy: slow\nWhat: one rule"],
      ops: [[...findings, "Security: No change", "Verdict: Rejected"].join("\n")],
    });
    await posted(w, w.ask(BUILD), "rejected, by ops");
    await inConsole(w, async (page) => {
      await follow(page, "Knowledge");
      await follow(page, "Self-updates");
      await shown(page.getByRole("article"), "It contradicts the handbook");
      await shown(page.getByRole("article"), "Bugs ship");
    });
  },
};
