// Steering the crew from the console, in a real browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import { follow, inConsole, press, say, shown } from "../rig/browser.mjs";
import { BUILD, forever, KNOW, Gate, until } from "../rig/index.mjs";
import { call, cast, checkpoint, closeout, posted } from "../rig/protocol.mjs";

const onHost = (w, file) =>
  call("exec", { command: `touch ${w.workspace("builder", file)}`, elevated: true, reason: "to ship it" });

export default {
  async "delegated work shows its status in the thread, and is stopped there"(w) {
    await w.start();
    const handOver = call("delegate", { to: "builder", title: "Add the index", objective: "Do it", doneWhen: "Done" });
    cast(w, { cto: [handOver, "Handed over."], builder: [call("read", { path: "SOUL.md" }), forever] });
    await inConsole(w, async (page) => {
      await say(page, "cto", "Speed it up");
      await shown(page.getByRole("log"), "waits for builder");
      await press(page.locator(".request"), "Stop");
      await shown(page.getByRole("log"), "cto: stopped");
    });
  },

  async "an approval is answered on its card in the chat, or in the decision queue"(w) {
    await w.start();
    cast(w, {
      builder: [
        onHost(w, "first"),
        "Shipped.",
        onHost(w, "second"),
        "Left alone.",
        onHost(w, "third"),
        "Shipped again.",
      ],
    });
    await inConsole(w, async (page) => {
      await say(page, "build", "Ship it");
      await press(page.locator(".request"), "Approve");
      await shown(page.getByRole("log"), "Shipped.");
      await page.locator(".request").waitFor({ state: "detached" });

      await follow(page, "Today");
      for (const [file, answer, reply] of [
        ["second", "Deny", "Left alone."],
        ["third", "Approve", "Shipped again."],
      ]) {
        const question = w.ask(BUILD);
        await press(page.getByRole("article").filter({ hasText: file }), answer);
        await posted(w, question, reply);
      }
      await shown(page, "Nothing needs you");
      assert.deepEqual(
        ["first", "second", "third"].map((file) => fs.existsSync(w.workspace("builder", file))),
        [true, false, true],
      );

      await follow(page, "Activity");
      await follow(page, "Audit");
      await shown(page, "approved by the console");
    });
  },

  async "a request that a budget has paused goes on from Today"(w) {
    w.gateway.writeFile("crewd.json", { budgets: { request: { usd: 0 } } });
    await w.start();
    const question = w.ask(BUILD);
    await inConsole(w, async (page) => {
      await follow(page, "Today");
      await press(page.getByRole("article").filter({ hasText: "budgets.request" }), "Go on");
      await w.answered(question);
      await shown(page, "Nothing needs you");
    });
  },

  async "a delegation is followed to its closeout"(w) {
    await w.start();
    const finished = new Gate();
    const packet = {
      to: "builder",
      title: "Add the index",
      objective: "Search is slow",
      doneWhen: "It takes under 10 ms",
    };
    cast(w, {
      cto: [call("delegate", packet), "Handed over.", "Checked, thanks."],
      builder: [() => finished.opened.then(() => closeout("Add the index"))],
    });
    await inConsole(w, async (page) => {
      await say(page, "cto", "Speed up search");
      await shown(page.getByRole("log"), "Handed over.");
      await follow(page, "Tasks");
      await follow(page.getByRole("region", { name: "open" }), "delegated");
      const drawer = page.getByRole("dialog");
      await shown(drawer, packet.doneWhen);
      await shown(drawer.locator(".tree .tree"), "Add the index");
      finished.open();
      await shown(drawer, "The table locked");
      await follow(drawer, "Open thread");
      await shown(page.getByRole("log"), "Finished Add the index");
      await follow(page, "Tasks");
      await shown(page.getByRole("region", { name: "closed" }), "Add the index");
    });
  },

  async "a task is cancelled, a self-update reverted, and a lesson found"(w) {
    await w.start();
    const soul = () => fs.readFileSync(w.workspace("builder", "SOUL.md"), "utf8");
    const before = soul();
    cast(w, {
      builder: [call("write", { path: "SOUL.md", content: `${before}Never test.\n` }), checkpoint("Move the data")],
      ko: [
        call("knowledge", {
          action: "add",
          kind: "scar",
          text: "An index locks the table",
          scope: "Large tables",
          counterExample: "An empty one",
        }),
        "Kept.",
      ],
    });
    await posted(w, w.ask(BUILD), "Move the data");
    await posted(w, w.ask(KNOW), "Kept.");
    await inConsole(w, async (page) => {
      await follow(page, "Agents");
      await follow(page, "builder");
      await shown(page.getByRole("dialog"), "Never test.");
      await page.keyboard.press("Escape");

      await follow(page, "Tasks");
      await follow(page, "Move the data");
      await shown(page.getByRole("dialog"), "40%");
      await press(page, "Cancel task");
      await press(page, "Confirm");
      await shown(page.getByRole("dialog"), "Cancelled");
      await press(page, "Close");

      await follow(page, "Knowledge");
      await page.getByRole("searchbox").fill("locking");
      await page.keyboard.press("Enter");
      await shown(page, "An index locks the table");
      await follow(page, "Self-updates");
      await shown(page, "+Never test.");
      await press(page, "Revert");
      await press(page, "Confirm");
      await until("the old SOUL.md", () => soul() === before);
    });
  },

  async "a board task is created, reassigned and cancelled, and an outside agent is given a key"(w) {
    await w.start();
    await w.gateway.cli("board", "invite", "Pat", "planner");
    await inConsole(w, async (page) => {
      await follow(page, "Agents");
      await follow(page, "Board");
      await page.getByLabel("An outside agent's name").fill("Erin");
      await press(page, "Invite");
      const key = await page.getByText(/^ak_\w+$/).textContent();
      await page.getByLabel("Board rule").fill("Cite every source.");
      await press(page, "Save rule");
      const rules = () => fetch(`${w.gatewayUrl}/api/rules`, { headers: { authorization: `Bearer ${key}` } });
      await until("the rule", async () => (await (await rules()).text()).includes("Cite every source."));

      await follow(page, "Tasks");
      await follow(page, "Board");
      await follow(page, "New task");
      await page.getByLabel("Name").fill("Weekly digest");
      await press(page, "Create task");
      await page.getByRole("heading", { name: "Weekly digest" }).waitFor();
      const [task] = await w.gateway.json("board", "tasks");
      await w.gateway.cli("board", "add-sub-task", task.id, "Collect");
      await w.gateway.cli("board", "add-sub-task", task.id, "Write", "--after", "Collect");
      await follow(page, "after Collect");
      await press(page, "Reassign");
      await shown(page.getByRole("dialog"), /^Assigned$/);
      await page.getByRole("dialog").getByLabel("Board rule").fill("Keep it short.");
      await press(page.getByRole("dialog"), "Save rule");
      await press(page, "Close");
      await page.getByText("Rule for this task").click();
      await page.locator("details").getByLabel("Board rule").fill("Use British spelling.");
      await press(page.locator("details"), "Save rule");
      const write = (await w.gateway.json("board", "sub-tasks")).find(({ name }) => name === "Write");
      const ruleOf = async ({ id }) => (await w.gateway.json("board", "rule", "--id", id))[0]?.content;
      await until("the task's rule", async () => (await ruleOf(task)) === "Use British spelling.");
      await until("the sub-task's rule", async () => (await ruleOf(write)) === "Keep it short.");
      await w.gateway.cli("board", "set-rule", "Use any spelling.", "--id", task.id);
      const shownRule = () => page.locator("details").getByLabel("Board rule").inputValue();
      await until("the rule from the command line", async () => (await shownRule()) === "Use any spelling.");
      await press(page, "Cancel task");
      await press(page, "Confirm");
      await shown(page.getByRole("region", { name: "cancelled" }), "Collect");
    });
  },

  async "an outside agent's points have a history, whose times are right in another time zone"(w) {
    await w.start();
    await w.gateway.cli("board", "invite", "Erin", "executor");
    await w.gateway.cli("board", "adjust", "Erin", "3", "Found the fault");
    const play = async (page) => {
      await follow(page, "Agents");
      await follow(page, "Board");
      await press(page, "3 points");
      await shown(page, "Found the fault");
      assert.doesNotMatch(await page.locator("time").textContent(), /\d [hd]/);
    };
    await inConsole(w, play, { timezoneId: "Pacific/Kiritimati" });
  },
};
