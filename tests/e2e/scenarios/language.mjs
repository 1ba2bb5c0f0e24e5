// Among people who write Chinese, the gateway writes no English sentence of its own.
import assert from "node:assert/strict";
import { exec, openCard } from "../rig/calls.mjs";
import { BUILD, CTO, forever, GUEST, GUEST_DM, HQ, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, posted, requestsOf } from "../rig/protocol.mjs";

const task = (action, more) => call("task", { action, ...more });
const delegate = call("delegate", { to: "builder", title: "写脚本", objective: "汇总金额", doneWhen: "测试通过" });
const ask = (w, channel = CTO, extra = {}) => w.slack.say(channel, "请帮我把这件事情处理一下", extra);

/** Two English words in a row, or one as a label, outside code, diffs, links and the header of a form. */
const ENGLISH = /\b[A-Za-z]+ [a-z]{2,}\b|\b[A-Z][a-z]+\*?:/;
const prose = (text) =>
  text.replace(/`[^`\n]*`|<[^>\n]*>|\S*\/\S*|^([-+]\S|TASK CARD|CLOSEOUT|CHECKPOINT|A2A).*/gm, "…");

/** Looks at every version of every message, also those that an edit has replaced. */
async function assertNoEnglish(w) {
  await w.quiet();
  const texts = w.slack.calls.filter(({ method }) => method.startsWith("chat.")).map(({ args }) => visibleText(args));
  assert.ok(texts.some((text) => /\p{Script=Han}/u.test(text)));
  assert.deepEqual(
    [...new Set(texts.flatMap((text) => prose(text).split("\n")))].filter((line) => ENGLISH.test(line)),
    [],
  );
}

export default {
  async "every command, and each way to get one wrong"(w) {
    await w.start();
    cast(w, { cto: [call("write", { path: "notes/a.md", content: "甲" }), "写好了。"] });
    const root = ask(w);
    await posted(w, root, "写好了");
    const commands =
      "help|status|model|model default|folder|task|task x|task cancel|compact|undo list|undo show|undo|undo|" +
      "undo abc|undo what|approve|approve 9|deny x|review|review 9 approve|revert|revert 9|continue|continue 9|" +
      "board|stop|new";
    for (const command of commands.split("|")) await w.command(root, `!${command}`);
    for (const command of ["undo", "folder", "review 1 approve", "revert 1"])
      await w.command(root, `!${command}`, { user: GUEST });
    await assertNoEnglish(w);
  },

  async "a delegated job, with its forms, a card and a review"(w) {
    w.config.agents.list = w.config.agents.list.filter(({ id }) => id !== "ops");
    w.config.bindings = w.config.bindings.filter(({ agentId }) => agentId !== "ops");
    await w.start();
    cast(w, {
      cto: [delegate, "已转交。", "好了。"],
      builder: [
        task("card", { objective: "汇总金额", doneWhen: "测试通过", risks: "浮点误差" }),
        task("checkpoint", { progress: 50, done: "读完了表格", next: "写测试" }),
        { calls: [exec("true", { elevated: true, reason: "需要主机" })] },
        call("write", { path: "AGENTS.md", content: "周五不推送。" }),
        task("closeout", { done: "脚本写完了", pitfalls: "编码不对", rollback: "删掉脚本", signal: 1 }),
      ],
    });
    const root = ask(w);
    await openCard(w, root);
    await w.command(root, "!task");
    w.slack.say(CTO, "批准", { thread_ts: root.ts });
    assert.match(visibleText(await posted(w, root, "!review 1")), /它收到的要求是：写脚本/);
    w.slack.say(CTO, "拒绝", { thread_ts: root.ts });
    await posted(w, root, "驳回");
    await assertNoEnglish(w);
  },

  async "failures of the model, here and below"(w) {
    await w.start();
    const again = call("read", { path: "SOUL.md" });
    for (const lines of [[{ status: 401 }], [{ status: 404 }], [{ text: "" }, { text: "" }], Array(12).fill(again)]) {
      cast(w, { cos: lines });
      const root = ask(w, HQ);
      await until("the failure", () => w.slack.botReplies(root).length);
    }
    cast(w, { cto: [delegate, "已转交。"], builder: Array(4).fill({ status: 401 }) });
    const root = ask(w);
    await posted(w, root, "拒绝了 API 密钥");
    await w.command(root, "!stop");
    await assertNoEnglish(w);
  },

  async "a budget's warning and its pause"(w) {
    w.provider.models[0].contextWindow = 100_000_000;
    w.gateway.writeFile("crewd.json", { budgets: { crew: { daily: { tokens: 1_000_000 } } } });
    await w.start();
    const costing = (inputTokens) => ({ ...call("read", { path: `${inputTokens}.md` }), inputTokens });
    cast(w, { cto: [costing(850_000), costing(200_000), "好了。"] });
    const root = ask(w);
    assert.match(visibleText(await openCard(w, root)), /每日预算（已用 \d+ \/ 1000000 个 token）/);
    await posted(w, root, "80%");
    w.slack.say(CTO, "!continue", { thread_ts: root.ts });
    await posted(w, root, "好了");
    await assertNoEnglish(w);
  },

  async "the board, with a step that is rejected until it needs a person"(w) {
    w.gateway.writeFile("crewd.json", { board: { members: { cto: "planner", builder: "executor", ko: "reviewer" } } });
    await w.start();
    const sub_tasks = [{ name: "写日报", deliverable: "一份日报", acceptance: "有来源" }];
    cast(w, {
      cto: [call("board", { action: "plan", name: "每日摘要", sub_tasks }), "已安排。", "需要人来看看。"],
      builder: Array(12).fill(call("board", { action: "submit", summary: "写完了" })),
      ko: Array(6).fill(call("board", { action: "review", result: "rejected", score: 3, issues: "没有来源" })),
    });
    ask(w);
    const blocked = () => w.slack.botMessages(CTO).find((message) => visibleText(message).includes("需要人来处理"));
    const thread = { channel: CTO, ts: (await until("the call", blocked, w.patience)).thread_ts };
    for (const command of ["", " run", " cancel"]) await w.command(thread, `!board${command}`);
    await assertNoEnglish(w);
  },

  async "a stranger, a refused mention and a stop"(w) {
    w.slackConfig.channels[BUILD].users = [OWNER];
    await w.start();
    ask(w, GUEST_DM, { user: GUEST });
    await until("the code", () => w.slack.botMessages(GUEST_DM).length);
    cast(w, { builder: ["@cos 请你来做"], cto: [forever] });
    await posted(w, ask(w, BUILD), "没有唤醒");
    const root = ask(w);
    await until("the turn", () => requestsOf(w, "cto").length);
    await w.command(root, "!stop");
    await assertNoEnglish(w);
  },
};
