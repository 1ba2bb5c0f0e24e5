// From a closeout to the knowledge officer, into the files, and back to a new task.
import assert from "node:assert/strict";
import fs from "node:fs";
import { agentOf, BUILD, CTO, Gate, KNOW, until, visibleText } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";

const SCAR = {
  action: "add",
  kind: "scar",
  text: "Adding an index locks the table",
  scope: "Large tables",
  counterExample: "An empty table",
};
const copiesOf = (w, title) => w.slack.botMessages(KNOW).filter((m) => visibleText(m).includes(title));

export default {
  async "the knowledge officer is woken from signal 2 up, with the closeout alone"(w) {
    await w.start();
    cast(w, { builder: [closeout("Fix a typo", { signal: 1 }), closeout("Speed up search", { signal: 3 })] });
    await posted(w, w.ask(BUILD), "Fix a typo");
    await w.quiet();
    assert.deepEqual([w.slack.botMessages(KNOW).length, requestsOf(w, "ko").length], [0, 0]);
    const question = w.ask(BUILD);
    const request = await until("the officer's turn", () => requestsOf(w, "ko")[0]);
    assert.equal(request.all.split("The table locked").length, 2);
    assert.ok(!request.all.includes(question.ask));
    await w.quiet();
    assert.deepEqual([copiesOf(w, "Speed up search").length, requestsOf(w, "ko").length], [1, 1]);
  },

  async "waiting closeouts reach the officer strongest first, through a kill"(w) {
    await w.start();
    const gate = new Gate();
    const closeouts = [
      closeout("First", { signal: 2 }),
      closeout("Weaker", { signal: 2 }),
      closeout("Stronger", { signal: 3 }),
    ];
    w.model.script = (request) =>
      agentOf(request) === "ko" ? gate.opened.then(() => ({ text: "Kept." })) : { text: closeouts.shift() };
    for (const title of ["First", "Weaker", "Stronger"]) {
      w.ask(BUILD);
      await until(`copy of ${title}`, () => copiesOf(w, title).length);
    }
    await w.quiet();
    await w.restart();
    gate.open();
    await until("three digests", () => copiesOf(w, "Kept.").length === 3);
    const order = requestsOf(w, "ko").map((request) => /First|Weaker|Stronger/.exec(request.all)[0]);
    assert.deepEqual([...new Set(order)], ["First", "Stronger", "Weaker"]);
  },

  async "an agent's own copies of a closeout appear nowhere twice, before or after it is stored"(w) {
    await w.start();
    const copy = (text) => call("message", { action: "send", target: `channel:${KNOW}`, message: text });
    const send = (text) =>
      call("sessions_send", { sessionKey: `agent:ko:slack:channel:${KNOW}`, message: text, timeoutSeconds: 0 });
    const [early, late] = [closeout("Copied early", { signal: 3 }), closeout("Copied late", { signal: 3 })];
    cast(w, { cto: [copy(early), send(early), early, late, copy(late), send(late), "Filed."] });
    w.ask(CTO);
    await until("the officer's turn", () => requestsOf(w, "ko").length);
    await w.quiet();
    const second = w.ask(CTO);
    await until("the second closeout", () => w.repliesWith(second, "Copied late").length);
    w.followUp(second);
    await until("the last reply", () => w.repliesWith(second, "Filed.").length);
    await w.quiet();
    assert.deepEqual(
      [copiesOf(w, "Copied early").length, copiesOf(w, "Copied late").length, requestsOf(w, "ko").length],
      [1, 1, 2],
    );
  },

  async "a stored lesson is readable, is stored once, and is shown to the task that it matches"(w) {
    await w.start();
    const store = call("knowledge", SCAR);
    cast(w, { builder: [closeout("Speed up search", { signal: 3 })], ko: [store, store, "Kept one scar."] });
    w.ask(BUILD);
    await until("the digest", () => copiesOf(w, "Kept one scar.").length);
    assert.match(
      fs.readFileSync(w.workspace("ko", "knowledge", "scars.md"), "utf8"),
      /^# Scars\n\n- Scar: Adding an index locks the table\n {2}- Scope: Large tables\n {2}- Counter-example: An empty table\n {2}- Source: builder's closeout "Speed up search".*\n$/,
    );
    const matching = w.ask(CTO, { before: "Add an index to the orders table" });
    assert.ok((await w.modelSaw(matching)).fresh.includes(SCAR.text));
    await w.quiet();
    assert.ok(
      !(await w.modelSaw(w.followUp(matching, { before: "And index the other table" }))).fresh.includes(SCAR.text),
    );
    assert.ok(!(await w.modelSaw(w.ask(CTO, { before: "Book a table for lunch" }))).all.includes("Lessons"));
  },

  async "what people write in the files is found, whether or not the gateway runs"(w) {
    w.save();
    const write = (text) => w.gateway.writeFile("workspace-ko/knowledge/patterns.md", text);
    const found = async (word) => (await w.gateway.json("knowledge", "search", word)).map((lesson) => lesson.text);
    write("\uFEFF# Patterns\r\n\r\n- Retry with jitter\r\n- 内容：迁移之前先备份\r\n");
    assert.deepEqual([await found("retries"), await found("备份")], [["Retry with jitter"], ["迁移之前先备份"]]);
    await w.start();
    write("# Patterns\n- Retry at most twice\n");
    assert.deepEqual([await found("retry"), await found("备份")], [["Retry at most twice"], []]);
  },

  async "a closeout of signal 1 stays with its author, who is told so when it passes it on"(w) {
    await w.start();
    const text = closeout("Fix a typo", { signal: 1 });
    const sessionKey = `agent:ko:slack:channel:${KNOW}`;
    cast(w, {
      cto: [
        text,
        call("message", { action: "send", target: `channel:${KNOW}`, message: text }),
        call("sessions_send", { sessionKey, message: text, timeoutSeconds: 0 }),
        "Filed.",
      ],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Fix a typo");
    w.followUp(question);
    await posted(w, question, "Filed.");
    await w.quiet();
    for (const request of requestsOf(w, "cto").slice(2))
      assert.match(request.results.at(-1).text, /stays with its author/);
    assert.deepEqual([w.slack.botMessages(KNOW).length, requestsOf(w, "ko").length], [0, 0]);
  },

  async "a delegate's lesson reaches the officer once, though the delegator retells it and closes its own task"(w) {
    await w.start();
    const message = "Builder 刚做完索引，closeout 要点：加索引会锁表。请写入知识库。";
    cast(w, {
      cto: [
        call("delegate", { to: "builder", title: "Index", objective: "Add it", doneWhen: "It is fast" }),
        "Handed over.",
        call("sessions_send", { sessionKey: `agent:ko:slack:channel:${KNOW}`, message, timeoutSeconds: 0 }),
        closeout("Search is fast", { signal: 2 }),
      ],
      builder: [() => posted(w, question, "Handed over.").then(() => closeout("Add the index", { signal: 2 }))],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Search is fast");
    await until("the officer's turn", () => requestsOf(w, "ko").length);
    await w.quiet();
    assert.deepEqual([w.slack.botMessages(KNOW).length, requestsOf(w, "ko").length], [1, 1]);
    assert.equal((await w.gateway.json("closeouts")).length, 2);
  },

  async "the officer is shown what is stored already on a closeout's subject"(w) {
    w.gateway.writeFile("workspace-ko/knowledge/scars.md", "- A table is locked while search builds its index\n");
    await w.start();
    cast(w, { builder: [closeout("Build the search index", { signal: 2 })] });
    w.ask(BUILD);
    assert.match(
      (await until("the officer's turn", () => requestsOf(w, "ko")[0])).fresh,
      /stored already.*\n.*is locked/,
    );
  },

  async "a folder's README holds no lesson, and a file on one scar is one"(w) {
    w.save();
    w.gateway.writeFile(
      "workspace-cto/scars/README.md",
      "# scars\n\n每条写清：\n- 现象\n- 根因\n- 解决\n- 以后如何避免（可选）\n",
    );
    w.gateway.writeFile("workspace-cto/scars/bom.md", "# 表头对不上\n\n文件开头有字节顺序标记。\n");
    const lessons = await w.gateway.json("knowledge", "list");
    assert.deepEqual(
      lessons.map((lesson) => lesson.text),
      ["表头对不上: 文件开头有字节顺序标记。"],
    );
  },
};
