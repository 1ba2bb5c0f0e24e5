// Agents that follow OpenCrew's own prompts, which say everything in several places.
import assert from "node:assert/strict";
import { BUILD, CTO, forEach, KNOW, OPS, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, posted, requestsOf, timesPosted } from "../rig/protocol.mjs";

const TID = "TID:20270105-0900-idx";
const ANCHOR = `A2A CTO→Builder | 加索引 | ${TID}\n---\n目标：加索引\n完成标准：10 ms`;
const CLOSEOUT = `CLOSEOUT A | 加索引 | ${TID}\n---\n## 做了什么\n- 加了索引\n## 踩坑\n- 锁表\n## Signal: 3（通用）`;
const RETOLD = `CLOSEOUT A | 加索引 | ${TID}\n## 做了什么\n- Builder 已完成，已验证\n## Signal: 3`;
const S_CLOSEOUT = "CLOSEOUT S | 改配置 | 20270105\n## 做了什么\n- 改了路由\n## 回滚方式\n还原\n## Signal: 1";
const VERDICT = "一致性：无冲突\n影响范围：小\n可回滚：是\n成本：无\n安全：无\n结论：Approved";
const round = (n) => `[Builder] Round ${n}/3\nDone: step ${n}\nRun: make\nOutput: ok\nWAIT: 等待上游指令`;

const delegate = call("delegate", { to: "builder", title: "加索引", objective: "加索引", doneWhen: "10 ms" });
const post = (channel, message, threadId) =>
  call("message", { action: "send", target: `channel:${channel}`, message, threadId });
const send = (agent, channel, message, thread) =>
  call("sessions_send", {
    sessionKey: `agent:${agent}:slack:channel:${channel}${thread ? `:thread:${thread}` : ""}`,
    message,
  });
const rootOf = (w, channel) => w.slack.botMessages(channel)[0].ts;
const wakesOf = (w, agent) => requestsOf(w, agent).filter((request) => request.results.length === 0);
const states = async (w) => (await w.gateway.json("tasks")).map((task) => task.state);

/** Asks the CTO, and returns the steps that its builder can take, the first of which waits for the CTO's turn to end. */
async function begin(w) {
  await w.start();
  const question = w.ask(CTO);
  return {
    question,
    first: (line) => (request) =>
      posted(w, question, "已派单").then(() => (typeof line === "function" ? line(request) : line)),
    inThread: (text) => () => post(BUILD, text, rootOf(w, BUILD)),
    toBuilder: (text) => () => send("builder", BUILD, text, rootOf(w, BUILD)),
    toCto: (text) => send("cto", CTO, text, question.ts),
  };
}

export default {
  async "rounds with WAIT, and a closeout that everyone passes on, show and wake once"(w) {
    const { question, first, inThread, toBuilder } = await begin(w);
    const next = [inThread("[CTO] 继续"), toBuilder("继续"), "NO_REPLY"];
    const passOn = [post(KNOW, RETOLD), send("ko", KNOW, RETOLD), `已验收\n\n${CLOSEOUT}`];
    const close = [inThread(CLOSEOUT), post(KNOW, CLOSEOUT), post(CTO, CLOSEOUT, question.ts), "REPLY_SKIP"];
    cast(w, {
      cto: [post(BUILD, ANCHOR), toBuilder("开始"), "已派单", ...next, ...next, ...passOn],
      builder: [first(inThread(round(1))), round(1), inThread(round(2)), "已汇报", ...close],
      ko: [`摘要\n${RETOLD.replace("CLOSEOUT A", "CLOSEOUT P")}`],
    });
    await posted(w, question, "已验收");
    await w.quiet();
    assert.deepEqual(
      ["cto", "builder", "ko"].map((agent) => wakesOf(w, agent).length),
      [4, 3, 1],
    );
    assert.match(wakesOf(w, "cto")[2].fresh, /Round 2\/3/);
    assert.deepEqual(
      [BUILD, CTO, KNOW].map((channel) => timesPosted(w, channel, "CLOSEOUT A")),
      [1, 1, 1],
    );
    assert.equal(timesPosted(w, BUILD, "Round 1/3"), 1);
    assert.equal((await w.gateway.json("closeouts")).length, 1);
  },

  ...forEach(
    {
      "a WAIT that is posted, and then a remark": [({ inThread }) => [inThread(round(1)), "已汇报"], /Round 1\/3/],
      "a question that is sent, and then replied": [({ toCto }) => [toCto("哪个库？"), "哪个库？"], /哪个库/],
      "a closeout, and then a note": [
        ({ inThread, toCto }) => [inThread(CLOSEOUT), toCto("请验收"), "REPLY_SKIP"],
        /锁表[^]*请验收/,
      ],
      "a status, and then a closeout": [({ toCto }) => [toCto("Status: success"), CLOSEOUT], /锁表/],
      "a closeout, and then other work": [
        ({ inThread }) => [inThread(CLOSEOUT), "TASK CARD\ntype: P\nobjective: 清理"],
        /锁表/,
      ],
    },
    (what) => `${what} wakes the delegator once`,
    async (w, [stepsFor, told]) => {
      const stage = await begin(w);
      const [opening, ...rest] = stepsFor(stage);
      cast(w, { cto: [delegate, "已派单", "收到"], builder: [stage.first(opening), ...rest] });
      await posted(w, stage.question, "收到");
      await w.quiet();
      assert.equal(wakesOf(w, "cto").length, 2);
      assert.match(wakesOf(w, "cto")[1].fresh, told);
    },
  ),

  async "an instruction that is posted with a name, and then sent, wakes the delegate once"(w) {
    const { question, first, inThread, toBuilder } = await begin(w);
    cast(w, {
      cto: [delegate, "已派单", inThread("[CTO] @builder 继续"), toBuilder("继续"), "NO_REPLY", "收到"],
      builder: [first(round(1)), () => until("the send", () => requestsOf(w, "cto")[4]).then(() => round(2))],
    });
    await posted(w, question, "收到");
    await w.quiet();
    assert.deepEqual([wakesOf(w, "cto").length, wakesOf(w, "builder").length], [3, 2]);
  },

  async "an anchor against the role matrix is not posted"(w) {
    await w.start();
    cast(w, { builder: [post(CTO, `A2A Builder→CTO | 你来做 | ${TID}`), "Refused."] });
    await posted(w, w.ask(BUILD), "Refused.");
    assert.match(w.model.requests[1].results[0].text, /may hand work to nobody/);
    assert.deepEqual(w.slack.botMessages(CTO), []);
  },

  ...forEach(
    {
      posted: (w) => post(OPS, VERDICT, rootOf(w, OPS)),
      "sent to the author": (w, question) => send("cto", CTO, VERDICT, question.ts),
    },
    (how) => `a closeout that its author takes to Ops is reviewed once, by a verdict that is ${how}`,
    async (w, verdict) => {
      const { question } = await begin(w);
      cast(w, {
        cto: [post(OPS, S_CLOSEOUT), send("ops", OPS, S_CLOSEOUT), S_CLOSEOUT],
        ops: [() => verdict(w, question)],
      });
      await posted(w, question, "approved, by ops");
      await w.quiet();
      assert.deepEqual(
        [wakesOf(w, "ops").length, wakesOf(w, "cto").length, timesPosted(w, OPS, "CLOSEOUT")],
        [1, 1, 1],
      );
      assert.deepEqual(await states(w), ["closed"]);
    },
  ),

  async "a person's spec starts a discussion, and criteria judged in words can stall it"(w) {
    await w.start();
    const stuck = "验收状态：\n1. 未满足\n2. 未满足\n\n@builder 再试";
    cast(w, { cto: ["@builder 先说说", stuck, stuck], builder: ["一", "二", "三"] });
    const spec = "DISCUSSION SPEC\n目标：选队列\n验收标准：\n1. 数据\n2. 选择\n最大轮次：5\n\n";
    const called = await posted(w, w.ask(CTO, { before: spec }), `<@${OWNER}>`);
    assert.match(visibleText(called), /第 2\/5 轮暂停：连续两轮在验收标准上没有进展/);
  },

  async "a chain stops four delegations deep"(w) {
    const chain = ["a", "b", "c", "d", "e", "f"];
    for (const id of chain) w.addAgent(id);
    w.config.bindings.find((binding) => binding.agentId === "cto").agentId = "a";
    await w.start();
    const onward = (id, at) => [id, [call("delegate", { ...delegate.calls[0].args, to: chain[at + 1] })]];
    cast(w, Object.fromEntries(chain.map(onward)));
    w.ask(CTO);
    const refused = await until("the fifth delegation's result", () => requestsOf(w, "e")[1]);
    assert.match(refused.results[0].text, /already 4 delegations deep/);
    assert.equal((await states(w)).length, 5);
  },

  async "a task has at most 32 delegations open"(w) {
    await w.start();
    const part = (_, n) => ({ name: "delegate", args: { ...delegate.calls[0].args, title: `Part ${n}` } });
    cast(w, { cto: [{ calls: Array.from({ length: 33 }, part) }] });
    w.ask(CTO);
    const { results } = await until("the results", () => requestsOf(w, "cto")[1]);
    assert.match(results[31].text, /Queued/);
    assert.match(results[32].text, /32 delegated tasks are open/);
  },

  async "a sub-agent's L2 action makes its parent's task owe a closeout"(w) {
    await w.start();
    const edit = call("write", { path: "TOOLS.md", content: "Use make.\n" });
    w.model.script = (request) => {
      if (request.all.includes("You are a sub-agent"))
        return request.results.length ? { text: "Status: success" } : edit;
      if (request.fresh.includes("Your sub-agent")) return { text: "It is back." };
      return request.results.length ? { text: "Started." } : call("sessions_spawn", { task: "Note the tools." });
    };
    const question = w.ask(BUILD);
    await posted(w, question, "It is back.");
    const tasks = await w.gateway.json("tasks");
    assert.deepEqual(
      tasks.map((task) => [task.agent, task.type, task.thread]),
      [["builder", "A", question.ts]],
    );
  },
};
