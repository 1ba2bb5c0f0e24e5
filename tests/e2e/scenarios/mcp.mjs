// MCP servers: npm's reference servers, and a scripted one for faults and for the newer style of the protocol.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { askToRun, openCard, plainRequest, put, toldOf } from "../rig/calls.mjs";
import { sendJson, serve } from "../rig/http.mjs";
import { click, freePort, until } from "../rig/index.mjs";
import { answerMcp, MCP_SCRIPT } from "../rig/mcp.mjs";

const EVENTS = { "content-type": "text/event-stream" };
const reference = (name) =>
  createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
/** Node is not under test, and how much memory it reserves depends on its version, so it is freed from any cap. */
const UNCAPPED = 'ulimit -S -d "$(ulimit -H -d)" && exec "$0" "$@"';
const node = (...args) => ({ command: "/bin/sh", args: ["-c", UNCAPPED, process.execPath, ...args] });
const journalOf = (w) => path.join(w.home, "mcp.jsonl");
const scripted = (w, ...args) => node(MCP_SCRIPT, journalOf(w), ...args);
const received = (w, text) =>
  fs
    .readFileSync(journalOf(w), "utf8")
    .split("\n")
    .filter((line) => line.includes(text));
const sayPid = async (w) => Number((await toldOf(w, ["s__say-pid"])).match(/pid-(\d+)/)[1]);

/** Starts the gateway with these servers, and a rule that allows all their tools. */
function startAllowing(w, servers, more = {}) {
  w.config.mcp = { servers, ...more };
  w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["*"] } });
  return w.start();
}

function hasEnded(pid) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

/** The reference server listens on every interface, so it is made to listen on loopback. */
async function everythingOverHttp(port, transport = "streamableHttp") {
  const onLoopback = `import net from "node:net"; const { listen } = net.Server.prototype;
    net.Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done); };
    process.argv = ["", "", "${transport}"]; await import(${JSON.stringify(reference("everything"))});`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", onLoopback], {
    env: { PORT: port },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let said = "";
  child.stderr.on("data", (bytes) => (said += bytes));
  await until("the reference server", () => /listening|running on port/i.test(said), 60_000);
  return () => child.kill() && once(child, "exit");
}

export default {
  async "an MCP tool needs approval until it is always allowed"(w) {
    const folder = path.join(w.home, "docs");
    put(path.join(folder, "a.txt"), "from-the-server");
    w.config.mcp = {
      servers: { files: { ...node(reference("filesystem"), folder), toolFilter: { include: ["read_*"] } } },
    };
    await w.start();
    const call = ["files__read_text_file", { path: path.join(folder, "a.txt") }];
    const question = askToRun(w, [call]);
    const card = await openCard(w, question);
    assert.ok(!w.model.requests[0].tools.includes("files__write_file"));
    click(w.slack, card, /always/i);
    await w.answered(question);
    assert.match(w.model.requests.at(-1).fresh, /from-the-server/);
    assert.match(await toldOf(w, call), /from-the-server/);
  },

  async "the reference server works over stdio, and gets none of the gateway's variables"(w) {
    w.gateway.env.PLANTED = "for-the-gateway";
    await startAllowing(w, { all: { ...node(reference("everything"), "stdio"), env: { GIVEN: "for-the-server" } } });
    const text = await toldOf(
      w,
      ["all__echo", { message: "你好" }],
      ["all__get-env"],
      ["all__get-sum", { a: "x" }],
      ["all__get-tiny-image"],
    );
    assert.match(text, /Echo: 你好[^]*for-the-server[^]*invalid[^]*\[image\]/i);
    assert.doesNotMatch(text, /for-the-gateway/);
  },

  async "a picture from an MCP server is scaled, and described for a model that cannot see"(w) {
    Object.assign(w.config.agents.defaults, { imageModel: "rig/spare", imageMaxDimensionPx: 16 });
    await startAllowing(w, { all: node(reference("everything"), "stdio") });
    const question = askToRun(w, [["all__get-tiny-image"]]);
    const calling = w.model.script;
    w.model.script = (request) => (request.model === "spare" ? { text: "a small logo" } : calling(request));
    await w.answered(question);
    assert.match(w.model.requests[1].raw, /data:image\/jpeg/);
    assert.match(w.model.requests[2].fresh, /a small logo/);
  },

  async "the reference server works over HTTP, also after it has restarted"(w) {
    const port = await freePort();
    let stop = await everythingOverHttp(port);
    try {
      await startAllowing(w, { all: { url: `http://127.0.0.1:${port}/mcp`, transport: "streamable-http" } });
      assert.match(await toldOf(w, ["all__get-sum", { a: 6, b: 36 }]), /is 42/);
      await stop();
      stop = await everythingOverHttp(port);
      assert.match(await toldOf(w, ["all__echo", { message: "again" }]), /Echo: again/);
    } finally {
      await stop();
    }
  },

  async "the reference server works over the older transport, named or not, also after it has restarted"(w) {
    const port = await freePort();
    let stop = await everythingOverHttp(port, "sse");
    try {
      const url = `http://127.0.0.1:${port}/sse`;
      await startAllowing(w, { named: { url, transport: "sse" }, bare: { url } });
      const text = await toldOf(w, ["named__get-sum", { a: 6, b: 36 }], ["bare__echo", { message: "你好" }]);
      assert.match(text, /is 42[^]*Echo: 你好/);
      await stop();
      stop = await everythingOverHttp(port, "sse");
      assert.match(await toldOf(w, ["named__echo", { message: "again" }]), /Echo: again/);
    } finally {
      await stop();
    }
  },

  async "a server's headers follow it within its origin, and no further"(w) {
    let strays = 0;
    const other = await serve((request, response) => response.end(String(++strays)));
    const site = await serve((request, response, body) => {
      if (request.url === "/mcp") return response.writeHead(307, { location: "/mcp/" }).end();
      if (request.url === "/away") return response.writeHead(308, { location: other.url }).end();
      if (request.url === "/sse")
        return response.writeHead(200, EVENTS).write(`event: endpoint\ndata: ${other.url}\n\n`);
      const message = JSON.parse(body);
      if (message.id === undefined) return response.writeHead(202).end();
      sendJson(response, 200, [{ jsonrpc: "2.0", id: message.id, ...answerMcp(message) }]);
    });
    try {
      await startAllowing(w, {
        s: { url: `${site.url}/mcp` },
        away: { url: `${site.url}/away` },
        old: { url: `${site.url}/sse`, transport: "sse" },
      });
      assert.equal(await sayPid(w), process.pid);
      await w.gateway.logged(/"away" cannot be used.*308.*url/);
      await w.gateway.logged(/"old" cannot be used.*another host or port/);
      assert.equal(strays, 0);
    } finally {
      site.close();
      other.close();
    }
  },

  async "a stream that the server closes during a call is resumed, and the call is not repeated"(w) {
    const calls = [];
    const answer = (message) => ({ jsonrpc: "2.0", id: message.id, ...answerMcp(message) });
    const site = await serve((request, response, body) => {
      const after = request.headers["last-event-id"];
      if (after === "1") return response.writeHead(200, EVENTS).end("id: 2\ndata:\n\n");
      if (after === "2") return response.writeHead(200, EVENTS).end(`data: ${JSON.stringify(answer(calls[0]))}\n\n`);
      const message = JSON.parse(body);
      if (message.id === undefined) return response.writeHead(202).end();
      if (message.method !== "tools/call") return sendJson(response, 200, answer(message));
      calls.push(message);
      response.writeHead(200, EVENTS).end("id: 1\nretry: 1\ndata:\n\n");
    });
    try {
      await startAllowing(w, { s: { url: site.url } });
      assert.equal(await sayPid(w), process.pid);
      assert.equal(calls.length, 1);
    } finally {
      site.close();
    }
  },

  async "a server that outlives its input gets SIGTERM before it is killed"(w) {
    await startAllowing(w, { s: scripted(w, "lingering") }, { sessionIdleTtlMs: 300 });
    await sayPid(w);
    await until("SIGTERM", () => received(w, "SIGTERM").length, 60_000);
  },

  async "a server of the newer style works over stdio and HTTP"(w) {
    let headers;
    const site = await serve((request, response, body) => {
      const message = JSON.parse(body);
      const answer = answerMcp(message, true);
      if (message.method === "tools/call") headers = request.headers;
      sendJson(response, answer.error ? 400 : 200, { jsonrpc: "2.0", id: message.id, ...answer });
    });
    try {
      await startAllowing(w, {
        s: scripted(w, "stateless"),
        h: { url: site.url, headers: { Authorization: "Bearer rig-mcp-token" } },
      });
      assert.match(await toldOf(w, ["s__say-pid"], ["h__say-pid", { region: "华北" }]), /pid-\d+[^]*pid-\d+/);
      assert.deepEqual(
        ["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-region", "authorization"].map(
          (name) => headers[name],
        ),
        ["2026-07-28", "tools/call", "say.pid", "=?base64?5Y2O5YyX?=", "Bearer rig-mcp-token"],
      );
    } finally {
      site.close();
    }
  },

  async "an idle server is stopped, and its tools are offered without starting it"(w) {
    await startAllowing(w, { s: scripted(w) }, { sessionIdleTtlMs: 300 });
    const pid = await sayPid(w);
    await until("end of the server", () => hasEnded(pid));
    const { tools } = w.model.requests[0];
    const starts = received(w, '"initialize"').length;
    await w.restart();
    assert.deepEqual((await plainRequest(w)).tools, tools);
    assert.equal(received(w, '"initialize"').length, starts);
    assert.notEqual(await sayPid(w), pid);
    await until("answer to the server's ping", () => received(w, '"id":"p"').length);
  },

  async "a crashed server is started again, and a broken one costs a warning"(w) {
    await startAllowing(w, {
      s: scripted(w),
      gone: { command: "no-such-program" },
      quits: node("-e", "console.error('bad key')"),
    });
    assert.match(await toldOf(w, ["s__crash"], ["s__say-pid"]), /status 7[^]*may have taken effect[^]*pid-\d+/);
    assert.equal(received(w, '"crash"').length, 1);
    await w.gateway.logged(/"gone" cannot be used.*no-such-program/);
    await w.gateway.logged(/"quits" cannot be used.*bad key/);
  },

  async "a call that is stopped is cancelled at the server"(w) {
    await startAllowing(w, { s: scripted(w) });
    const pid = await sayPid(w);
    const question = askToRun(w, [["s__hang"]]);
    await until("the call", () => received(w, '"hang"').length);
    await w.command(question, "!stop");
    await until("the cancellation", () => received(w, "notifications/cancelled").length);
    assert.equal(await sayPid(w), pid);
  },

  async "a reload restarts only the servers that changed"(w) {
    await startAllowing(w, { s: scripted(w) });
    const pid = await sayPid(w);
    w.config.tools = { deny: ["s__crash"] };
    await w.reload();
    assert.equal(await sayPid(w), pid);
    assert.ok(!w.model.requests.at(-1).tools.includes("s__crash"));
    w.config.mcp.servers.s.requestTimeoutMs = 3000;
    await w.reload();
    await until("end of the old server", () => hasEnded(pid));
    assert.match(await toldOf(w, ["s__hang"]), /requestTimeoutMs/);
  },
};
