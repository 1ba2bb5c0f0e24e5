// `crewd mcp serve`: the crew, as an editor's MCP server.
import assert from "node:assert/strict";
import fs from "node:fs";
import { exec } from "../rig/calls.mjs";
import { forever, Gate, until } from "../rig/index.mjs";
import { call, cast, closeout, requestsOf } from "../rig/protocol.mjs";

function editor(w) {
  const command = w.gateway.open(["mcp", "serve"]);
  const replies = () =>
    command.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const send = (message) => command.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\r\n`);
  let lastId = 0;
  async function request(method, params) {
    const id = ++lastId;
    send({ id, method, params });
    return (await until(`the reply to ${method}`, () => replies().find((reply) => reply.id === id))).result;
  }
  async function use(name, args) {
    const { content, isError } = await request("tools/call", { name, arguments: args });
    return (isError ? "error: " : "") + content[0].text;
  }
  return { command, replies, send, request, use };
}

const threadIn = (text) => /\[thread (\S+)\]/.exec(text)[1];
const delegation = call("delegate", { to: "builder", title: "Index", objective: "Add the index", doneWhen: "Fast" });

export default {
  async "an editor asks the crew, follows a delegation to its end, and finds it again"(w) {
    const gate = new Gate();
    cast(w, {
      cto: [delegation, "Handed over.", "The index is in.", "第二个回答"],
      builder: [async () => (await gate.opened, closeout("Zebra index"))],
    });
    await w.start();
    const { request, use } = editor(w);
    assert.match((await request("initialize", { protocolVersion: "2025-06-18" })).instructions, /agents are .*cto/);
    const { tools } = await request("tools/list");
    assert.deepEqual(
      tools.filter((tool) => !tool.annotations?.readOnlyHint).map((tool) => tool.name),
      ["ask", "stop"],
    );

    const first = await use("ask", { agent: "CTO", message: "Speed up the search" });
    assert.match(first, /^cto: Handed over\.\n[^]*still at work/);
    const thread = threadIn(first);
    assert.match(await use("follow", { thread, wait: 0 }), /^\[thread \S+\] The crew is still at work/);
    const next = use("follow", { thread });
    assert.match(await use("tasks", { state: "open", agent: "builder" }), /Add the index/);
    gate.open();
    assert.match(await next, /^cto: The index is in\.\n[^]*has finished/);
    assert.match(await use("ask", { thread, message: "然后呢" }), /^cto: 第二个回答\n[^]*has finished/);
    assert.match(await editor(w).use("follow", { thread }), /Speed up the search[^]*Handed over[^]*第二个回答/);

    await w.gateway.stop("SIGTERM");
    const { task } = JSON.parse(await use("search", { query: "zebra", kind: "closeout" }));
    assert.match(await use("tasks", { id: task }), /Add the index[^]*The table locked/);
    assert.match(await use("ask", { message: "Anyone?" }), /^error: .*not running.*crewd start/);
  },

  async "an editor cannot answer a card or give a command, and is told how the owner can"(w) {
    cast(w, { builder: [{ calls: [exec("touch ran", { elevated: true, reason: "To ship" })] }] });
    await w.start();
    const { use } = editor(w);
    const asked = await use("ask", { agent: "builder", message: "Ship it" });
    const thread = threadIn(asked);
    for (const message of ["approve", "/approve 1", "!approve 1", "批准"])
      assert.match(await use("ask", { thread, message }), /waits for the user's decision/);
    assert.ok(!fs.existsSync(w.workspace("builder", "ran")));

    cast(w, { builder: [(request) => (request.results.length ? "Shipped." : "No result.")] });
    const [, answer, chat] = /one of (\/approve \d+).* in `crewd (chat .*)`/.exec(asked);
    await w.gateway.cli(...chat.split(" "), answer);
    assert.ok(fs.existsSync(w.workspace("builder", "ran")));
    assert.match(await use("follow", { thread }), /has finished/);
  },

  async "an editor is told of a budget's pause only while it lasts"(w) {
    w.gateway.writeFile("crewd.json", { budgets: { crew: { daily: { tokens: 0 } } } });
    await w.start();
    const { use } = editor(w);
    const thread = threadIn(await use("ask", { message: "ask-1" }));
    assert.match(await use("follow", { thread, wait: 0 }), /waits for the user's decision.*\/continue/);
    assert.doesNotMatch(await use("stop", { thread }), /decision/);
  },

  async "an editor answers a delegate's question"(w) {
    cast(w, { cto: [delegation, "Handed over."], builder: ["Status: blocked\nWhich table?"] });
    await w.start();
    const { use } = editor(w);
    let told = await use("ask", { agent: "cto", message: "Speed up the search" });
    const thread = threadIn(told);
    while (told.includes("still at work")) told = await use("follow", { thread });
    assert.match(told, /waits for a reply.*builder is blocked/);
    await use("ask", { thread, message: "The orders table", wait: 0 });
    await until("the answer", () => requestsOf(w, "builder").some((request) => request.all.includes("orders table")));
  },

  async "a cancelled call leaves the work running, and stop ends it"(w) {
    cast(w, { cos: [forever] });
    await w.start();
    const { command, replies, send, use } = editor(w);
    const thread = threadIn(await use("ask", { message: "Think", wait: 0 }));
    await until("the turn", () => requestsOf(w, "cos")[0]);
    send({ id: "waits", method: "tools/call", params: { name: "follow", arguments: { thread, wait: 600 } } });
    send({ method: "notifications/cancelled", params: { requestId: "waits" } });
    assert.match(await use("follow", { thread, wait: 0 }), /still at work/);
    assert.match(await use("stop", { thread }), /stopped/i);
    command.stdin.end();
    assert.equal((await command.ended).code, 0);
    assert.ok(!replies().some((reply) => reply.id === "waits"));
  },

  async "a question that a restart cuts off is followed, not asked again"(w) {
    cast(w, { cos: [forever, "After all."] });
    await w.start();
    const { use } = editor(w);
    const asked = use("ask", { message: "Think" });
    await until("the turn", () => requestsOf(w, "cos")[0]);
    await w.restart();
    const [, thread] = /^error: It was sent, in thread (\S+),/.exec(await asked);
    assert.match(await use("follow", { thread }), /cos: After all/);
  },

  async "an editor finds lessons, and its bad requests get errors"(w) {
    await w.start();
    const { command, replies, use } = editor(w);
    for (const [name, args, said] of [
      ["ask", { message: " " }, /Give `message`/],
      ["ask", { message: "Hi", agent: "ceo" }, /no agent "ceo".*cto/],
      ["ask", { message: "Hi", to: "cto" }, /takes no `to`/],
      ["ask", { message: "Hi", wait: -1 }, /whole number/],
      ["follow", { thread: "../status" }, /no channel|no thread|not found/i],
      ["follow", { thread: "1.2" }, /as ask gave it/],
      ["tasks", { id: 99 }, /no task 99/],
      ["search", { query: "a", kind: "poem" }, /kind takes/],
    ]) {
      assert.match(await use(name, args), new RegExp(`^error: .*(${said.source})`, said.flags));
    }
    command.stdin.write(`\n{broken\n[]\n"${"x".repeat(20 << 20)}"\n`);
    w.gateway.writeFile("workspace-ko/knowledge/scars.md", "- Quokka migrations lock the table\n");
    assert.match(await use("lessons", { query: "quokka" }), /Quokka migrations/);
    assert.deepEqual(
      replies()
        .filter((reply) => reply.error)
        .map((reply) => reply.error.code),
      [-32700, -32600, -32600],
    );
  },
};
