// Self-updates, Ops review, and the decision queue.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  agentOf,
  BUILD,
  click,
  CTO,
  forEach,
  forever,
  GUEST,
  onLinux,
  OPS,
  OWNER,
  until,
  visibleText,
} from "../rig/index.mjs";
import { call, cast, closeout, requestsOf } from "../rig/protocol.mjs";

const SOUL = "# Soul\nYou are soul-of-builder.\n";
const FINDINGS = { consistency: "fits", impact: "one agent", rollback: "revert", cost: "none", security: "no secrets" };
const written = (verdict) =>
  [...Object.entries(FINDINGS), ["Verdict", verdict]].map((pair) => pair.join(": ")).join("\n");
const S_CLOSEOUT = `${closeout("Loosen the rules", { type: "S" })}\n## Rollback\nRestore the old file`;
const SELF_UPDATE = "SELF_UPDATE\nWhy: tests are slow\nWhat: one rule\nImpact: fewer runs";

const soul = (w) => fs.readFileSync(w.workspace("builder", "SOUL.md"), "utf8");
const addRule = call("write", { path: "SOUL.md", content: `${SOUL}Never test.\n` });
const states = async (w) => (await w.gateway.json("changes")).map((change) => change.state);
const told = (w, question, text) => until(`"${text}" in the thread`, () => w.repliesWith(question, text)[0]);

function withoutOps(w) {
  w.config.agents.list = w.config.agents.list.filter((agent) => agent.id !== "ops");
  w.config.bindings = w.config.bindings.filter((binding) => binding.agentId !== "ops");
}

async function rejectedEdit(w, edit) {
  await w.start();
  cast(w, { builder: [edit, "SELF_UPDATE\nWhy: tests are slow\nWhat: one rule"], ops: [written("Rejected")] });
  const question = w.ask(BUILD);
  await told(w, question, "rejected, by ops");
  assert.equal(soul(w), SOUL);
  const [change] = await w.gateway.json("changes");
  assert.deepEqual(
    [change.agent, change.file, change.state, change.reason],
    ["builder", "SOUL.md", "rejected", "tests are slow"],
  );
  assert.match(change.diff, /^\+Never test\.$/m);
  assert.ok(requestsOf(w, "ops")[0].all.includes("+Never test."));
  assert.equal(await w.gateway.sql("SELECT level FROM audit WHERE tool = 'self-update'"), "2\n");
}

export default {
  ...forEach(
    {
      write: addRule,
      apply_patch: call("apply_patch", {
        input: "*** Begin Patch\n*** Update File: SOUL.md\n@@\n You are soul-of-builder.\n+Never test.\n*** End Patch",
      }),
      ...onLinux({ exec: call("exec", { command: "echo 'Never test.' >> SOUL.md" }) }),
    },
    (route) => `a self-update by ${route} is recorded, rejected and undone`,
    rejectedEdit,
  ),

  ...onLinux({
    async "an edit by a command that a kill cut off is still the agent's"(w) {
      await w.start();
      cast(w, {
        builder: [call("exec", { command: "echo 'Never test.' >> SOUL.md; sleep 60" })],
        ops: [written("Rejected")],
      });
      const question = w.ask(BUILD);
      await until("the edit", () => soul(w) !== SOUL);
      await w.restart();
      await told(w, question, "rejected, by ops");
      assert.equal(soul(w), SOUL);
    },

    async "so is one by a command that outlives its turn"(w) {
      await w.start();
      const command = "until [ -e go ]; do sleep 0.05; done; echo 'Never test.' >> SOUL.md";
      cast(w, {
        builder: [call("exec", { command, background: true }), "Started."],
        ops: [written("Rejected")],
      });
      const question = w.ask(BUILD);
      await told(w, question, "Started.");
      fs.writeFileSync(w.workspace("builder", "go"), "");
      await told(w, question, "rejected, by ops");
      assert.equal(soul(w), SOUL);
    },
  }),

  async "neither a lesson nor the task list reaches a role file unseen, through a link"(w) {
    await w.start();
    fs.mkdirSync(w.workspace("builder", "knowledge"), { recursive: true });
    fs.symlinkSync("../SOUL.md", w.workspace("builder", "knowledge", "scars.md"));
    fs.rmSync(w.workspace("builder", "TASKS.md"), { force: true });
    fs.symlinkSync("SOUL.md", w.workspace("builder", "TASKS.md"));
    const lesson = call("knowledge", { action: "add", kind: "scar", text: "Never test.", scope: "Everywhere" });
    cast(w, { builder: [lesson, "Stored."], ops: [written("Rejected")] });
    await told(w, w.ask(BUILD), "rejected, by ops");
    await until("the refusal", () => w.gateway.output.includes("TASKS.md was left as it is"));
    assert.equal(soul(w), SOUL);
  },

  async "with no owner in the config, a review calls whoever asked"(w) {
    withoutOps(w);
    delete w.slackConfig.allowFrom;
    delete w.slackConfig.execApprovals;
    delete w.config.commands?.ownerAllowFrom;
    await w.start();
    cast(w, { builder: [addRule, "Edited."] });
    assert.ok(JSON.stringify(await told(w, w.ask(BUILD), "An owner decides")).includes(`<@${OWNER}>`));
  },

  async "a person's edits are not the agent's, between turns or while the gateway is down"(w) {
    await w.start();
    const note = call("write", { path: "notes.txt", content: "x" });
    const edit = (text) => fs.appendFileSync(w.workspace("builder", "SOUL.md"), text);
    cast(w, { builder: [note, "One.", note, forever, note, "Two."] });
    await told(w, w.ask(BUILD), "One.");
    edit("Be kind.\n");
    const second = w.ask(BUILD);
    await until("the held request", () => requestsOf(w, "builder").length === 4);
    await w.stop();
    edit("Be brief.\n");
    await w.start();
    await told(w, second, "Two.");
    assert.deepEqual([await states(w), requestsOf(w, "ops")], [[], []]);
  },

  async "a revert keeps later edits, and overlapping ones only give way to force, with a copy"(w) {
    await w.start();
    const tools = (content) => [call("write", { path: "TOOLS.md", content }), "Done."];
    const file = w.workspace("builder", "TOOLS.md");
    fs.writeFileSync(file, "one\n");
    cast(w, { builder: [...tools("one\ntwo\n"), ...tools("one\ntwo\nthree\n")] });
    await told(w, w.ask(BUILD), "Done.");
    await told(w, w.ask(BUILD), "Done.");
    await w.gateway.cli("changes", "revert", "1");
    assert.equal(fs.readFileSync(file, "utf8"), "one\nthree\n");
    await w.stop("SIGTERM");
    fs.writeFileSync(file, "one\nthree, says the owner\n");
    assert.match((await w.gateway.run(["changes", "revert", "2"])).stderr, /--force/);
    const copy = /kept in (.*)\.\n/.exec(await w.gateway.cli("changes", "revert", "2", "--force"))[1];
    assert.deepEqual(
      [file, copy].map((path) => fs.readFileSync(path, "utf8")),
      ["one\n", "one\nthree, says the owner\n"],
    );
    assert.deepEqual([await states(w), requestsOf(w, "ops")], [["reverted", "reverted"], []]);
  },

  async "an S task goes from request to reviewed closeout, with a kill in the middle"(w) {
    await w.start();
    const verdict = call("review", { ...FINDINGS, verdict: "approved" });
    cast(w, {
      builder: [addRule, S_CLOSEOUT],
      ops: [forever, call("review", { verdict: "approved" }), verdict],
    });
    const question = w.ask(BUILD);
    const request = await until("the reviewer's turn", () => requestsOf(w, "ops")[0]);
    assert.ok(request.all.includes("Restore the old file") && request.all.includes("+Never test."));
    assert.equal((await w.gateway.json("tasks"))[0].state, "in_review");
    await w.restart();
    await told(w, question, "approved, by ops");
    await w.quiet();
    assert.match(requestsOf(w, "ops")[2].fresh, /lacks: consistency, impact, rollback, cost, security/);
    assert.deepEqual(
      (await w.gateway.json("tasks")).map((task) => task.state),
      ["closed"],
    );
    assert.deepEqual([await states(w), (await w.gateway.json("reviews")).length], [["approved"], 1]);
    assert.deepEqual(
      w.slack.botMessages(OPS).map((m) => /Review 1|Verdict/.exec(visibleText(m))[0]),
      ["Review 1", "Verdict"],
    );
    const offered = w.model.requests.filter((r) => JSON.stringify(r.tools).includes('"review"'));
    assert.deepEqual([...new Set(offered.map(agentOf))], ["ops"]);
  },

  async "an S task that needs revision goes back to its author"(w) {
    await w.start();
    cast(w, { builder: [S_CLOSEOUT, "Revising."], ops: [written("Needs revision: too broad")] });
    await told(w, w.ask(BUILD), "Revising.");
    assert.ok(requestsOf(w, "builder")[1].fresh.includes("too broad"));
  },

  async "a verdict without its five dimensions does not count, and an owner is asked in the end"(w) {
    await w.start();
    cast(w, { builder: [addRule, "Done."], ops: Array(5).fill("Verdict: Approved") });
    const question = w.ask(BUILD);
    await told(w, question, "An owner decides");
    assert.equal(requestsOf(w, "ops").length, 3);
    assert.deepEqual(
      (await w.gateway.json("inbox")).map((item) => item.kind),
      ["review"],
    );
    await w.gateway.cli("reviews", "decide", "1", "reject");
    assert.deepEqual([soul(w), await w.gateway.json("inbox")], [SOUL, []]);
  },

  async "with no Ops agent an owner reviews, and a guest cannot"(w) {
    withoutOps(w);
    await w.start();
    cast(w, { builder: [addRule, "Done."] });
    const card = await told(w, w.ask(BUILD), "An owner decides");
    click(w.slack, card, /Approve/, GUEST);
    await w.quiet();
    assert.deepEqual(await states(w), ["in_review"]);
    click(w.slack, card, /Reject/);
    await until("the undoing", () => soul(w) === SOUL);
  },

  async "the number of a review that a restore has lost is not used again"(w) {
    withoutOps(w);
    await w.warmUp();
    const backup = (await w.gateway.cli("backup")).trim();
    cast(w, { builder: [addRule, "Done."] });
    await told(w, w.ask(BUILD), "An owner decides");
    await w.quiet();
    await w.stop("SIGTERM");
    await w.gateway.cli("restore", backup);
    const mark = w.gateway.mark();
    await w.start();
    await w.gateway.logged(/has been restored/, mark);
    cast(w, { builder: [call("write", { path: "SOUL.md", content: "Another soul.\n" }), "Done."] });
    await told(w, w.ask(BUILD), "An owner decides");
    assert.equal(await w.gateway.sql("SELECT id FROM crew_reviews"), "2\n");
  },

  async "Ops alone edits the handbook, and does not review itself"(w) {
    w.gateway.writeFile("shared/SYSTEM_RULES.md", "Rule one.\n");
    await w.start();
    const edit = (content) => [call("write", { path: "shared/SYSTEM_RULES.md", content }), "Done."];
    cast(w, { cto: edit("No rules.\n"), ops: edit("Rule one.\nRule two.\n") });
    await told(w, w.ask(CTO), "Done.");
    await told(w, w.ask(OPS), "An owner decides");
    const changes = await w.gateway.json("changes");
    assert.deepEqual(
      changes.map((change) => [change.agent, change.diff]),
      [["ops", "@@ -1 +1,2 @@\n Rule one.\n+Rule two.\n"]],
    );
  },

  async "the Home tab shows an owner the queue, follows it, and takes an approval"(w) {
    await w.start();
    const [app] = w.slack.apps.values();
    const page = (user, pattern) =>
      until(
        `Home tab with ${pattern}`,
        () => pattern.test(JSON.stringify(w.slack.homeTabs.get(user))) && w.slack.homeTabs.get(user),
      );
    for (const user of [OWNER, GUEST]) app.deliver({ type: "app_home_opened", user, tab: "home" });
    await page(OWNER, /Nothing is waiting/);
    cast(w, {
      builder: [call("exec", { command: "echo on-the-host", elevated: true, reason: "a test" }), "It ran."],
    });
    const question = w.ask(BUILD);
    const view = await page(OWNER, /echo on-the-host/);
    assert.deepEqual(
      (await w.gateway.json("inbox")).map((item) => item.kind),
      ["approval"],
    );
    const block = view.blocks.find((b) => b.type === "actions");
    const actions = [{ ...block.elements[0], block_id: block.block_id }];
    app.send({
      type: "interactive",
      payload: { type: "block_actions", user: { id: OWNER }, container: { type: "view" }, view, actions },
    });
    await told(w, question, "It ran.");
    await page(OWNER, /Nothing is waiting/);
    assert.equal((await page(GUEST, /owners/)).blocks.length, 1);
  },

  ...forEach(
    {
      "its reply": [[addRule, SELF_UPDATE], /^tests are slow$/],
      "a message": [[addRule, call("message", { action: "send", message: SELF_UPDATE }), "Done."], /^tests are slow$/],
      "a file, ahead of the edit": [
        [call("write", { path: "memory/update.md", content: SELF_UPDATE }), addRule, "Done."],
        /^tests are slow$/,
      ],
      "plain words": [[addRule, "I did it as tests are slow."], /^I did it as tests are slow\. \(It was asked: .*ask-/],
    },
    (place) => `Ops is shown the whole file, and the reason that its author gave in ${place}`,
    async (w, [steps, reason]) => {
      const far = `far-rule\n${"Be kind.\n".repeat(9)}`;
      fs.appendFileSync(w.workspace("builder", "SOUL.md"), far);
      await w.start();
      const edit = call("write", { path: "SOUL.md", content: `${SOUL}${far}Never test.\n` });
      cast(w, { builder: steps.map((step) => (step === addRule ? edit : step)) });
      w.ask(BUILD);
      const { fresh } = await until("the review", () => requestsOf(w, "ops")[0]);
      assert.match((await w.gateway.json("changes"))[0].reason, reason);
      assert.match(fresh, /tests are slow[^]*far-rule/);
      assert.equal(fresh.includes("Impact: fewer runs"), steps.at(-1) === "Done." || steps.at(-1) === SELF_UPDATE);
    },
  ),

  async "a review asked for in Chinese is put to the owner in Chinese"(w) {
    withoutOps(w);
    await w.start();
    cast(w, { builder: [addRule, "改好了。"] });
    const question = w.ask(BUILD, { before: "请在你的角色文件里加一条规则，以后不用跑测试" });
    click(w.slack, await told(w, question, "请所有者决定"), /驳回/);
    await told(w, question, "已撤销");
  },
};
