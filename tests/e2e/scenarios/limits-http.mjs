// The limits of the HTTP listener, the console's sign-in and the local chat.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { call, startCompletions } from "../rig/api.mjs";
import { MB, says, text, times } from "../rig/cases.mjs";
import { CTO, forEach, until } from "../rig/index.mjs";

const COMPLETIONS = "/v1/chat/completions";
const HOOK_TOKEN = "rig-hook-token-0123456789";
const asking = (more) => ({ model: "cto", messages: [{ role: "user", content: "ask-1" }], ...more });
const padded = (value, bytes) => JSON.stringify(value).padEnd(bytes);
const withValue = (json) => JSON.stringify(asking({ unused: 0 })).replace(":0", `:${json}`);
const hook = (w, body) => call(w, "/hooks/agent", { token: HOOK_TOKEN, body });
const signIn = (w, body) => call(w, "/api/crewd/console/sign-in", { token: "", body });

function start(w) {
  w.config.hooks = { enabled: true, token: HOOK_TOKEN };
  return startCompletions(w);
}

/** A connection that has sent these bytes. What it is told collects in `heard`. */
async function connection(w, ...pieces) {
  const socket = net.connect(w.config.gateway.port, "127.0.0.1");
  socket.heard = "";
  socket.on("data", (bytes) => (socket.heard += bytes)).on("error", () => {});
  await once(socket, "connect");
  pieces.forEach((piece) => socket.write(piece));
  return socket;
}

const post = (w, length) =>
  `POST ${COMPLETIONS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${w.config.gateway.auth.token}\r\n` +
  `Content-Length: ${length}\r\n\r\n`;

/** Node's own client gives up when the answer comes before it has sent everything. */
async function exchange(w, ...pieces) {
  const socket = await connection(w, ...pieces);
  await until("an answer", () => /\r\n\r\n./.test(socket.heard));
  socket.destroy();
  return { status: Number(socket.heard.slice(9, 12)), text: socket.heard };
}

const idAt = (key) => [
  256,
  MB,
  (w, bytes) => call(w, COMPLETIONS, { body: asking({ [key]: text(bytes) }) }),
  /^400 .*256 bytes each/,
];

/** [limit, far past it, the call for a number, the refusal's status and words] */
const LIMITS = {
  "a body": [
    4 * MB,
    40 * MB,
    (w, bytes) => exchange(w, post(w, bytes), padded(asking(), bytes)),
    /^413 .*over 4194304 bytes/s,
  ],
  "a head": [
    64 * 1024,
    MB,
    (w, bytes) => exchange(w, "GET /healthz HTTP/1.1\r\nHost: localhost\r\nA: ".padEnd(bytes - 4, "x"), "\r\n\r\n"),
    /^431 .*over 64 KB/s,
  ],
  "JSON's nesting": [
    128,
    MB,
    (w, depth) => call(w, COMPLETIONS, { body: withValue("[".repeat(depth - 1) + "]".repeat(depth - 1)) }),
    /^400 .*more than 128 levels/,
  ],
  "JSON's number of values": [
    500_000,
    2_000_000,
    (w, count) => call(w, COMPLETIONS, { body: withValue(`[${Array(count - 6).fill(0)}]`) }),
    /^400 .*more than 500000 values/,
  ],
  "a thread's id": idAt("thread_id"),
  "a user's id": idAt("user"),
  "a task's id": idAt("task_id"),
  "a caller's id": idAt("caller_id"),
  "a hook's body": [
    256 * 1024,
    3 * MB,
    (w, bytes) => hook(w, padded({ agentId: "cto", message: "ask-1" }, bytes)),
    /^413 .*262144 bytes/,
  ],
  "a sign-in": [
    8192,
    MB,
    (w, bytes) => signIn(w, padded({ token: w.config.gateway.auth.token }, bytes)),
    /^413 .*too long/,
  ],
  "a listing": [1000, 1e12, (w, rows) => call(w, `/api/crewd/messages?limit=${rows}`), /^400 .*from 0 to 1000/],
};

export default {
  ...forEach(
    LIMITS,
    (subject) => `${subject} is bounded`,
    async (w, [limit, far, send, refusal]) => {
      await start(w);
      for (const size of [far, limit + 1]) {
        const answer = await send(w, size);
        says(`${answer.status} ${answer.text}`, refusal);
      }
      assert.equal((await send(w, limit)).status, 200);
    },
  ),

  async "large requests hold 64 MB together, and small ones are served meanwhile"(w) {
    await start(w);
    const unfinished = Buffer.from(padded(asking(), 4 * MB - 1));
    const uploads = await Promise.all(times(24, () => connection(w, post(w, 4 * MB), unfinished)));
    const refused = () => uploads.filter(({ heard }) => /^\S+ 503.*hold 64 MB/s.test(heard));
    await until("refusal of all that do not fit", () => refused().length >= 24 - 16);
    assert.equal((await call(w, COMPLETIONS, { body: asking() })).status, 200);
    uploads.forEach((socket) => socket.destroy());
    await until("room again", async () => (await exchange(w, post(w, 4 * MB), unfinished, " ")).status === 200);
  },

  async "256 connections are served at once, and a further client is told"(w) {
    await start(w);
    const body = JSON.stringify(asking());
    const gate = w.holdModel();
    const callers = await Promise.all(times(256, () => connection(w, post(w, body.length), body)));
    const open = async () => Number(await w.gateway.sql("SELECT count(*) FROM http_calls"));
    await until("every call", async () => (await open()) === 256, 4 * w.patience);
    says((await exchange(w, post(w, body.length), body)).text, /^\S+ 503.*All 256 connections are busy/s);
    gate.open();
    await until("every answer", () => callers.every(({ heard }) => heard.includes("ans-1")), 4 * w.patience);
  },

  async "1,000 calls may wait for their turns"(w) {
    w.provider.timeoutSeconds = 3600;
    await start(w);
    w.holdModel();
    const send = () => hook(w, { agentId: "cto", message: "ask-1" });
    const statuses = [];
    for (let round = 0; round < 21; round++) statuses.push(...(await Promise.all(times(50, send))));
    assert.deepEqual(
      statuses.map(({ status }) => status),
      times(1050, (i) => (i < 1000 ? 200 : 429)),
    );
    says(statuses.at(-1).text, /1000 calls are waiting/);
    w.ask(CTO);
    await w.acknowledged();
  },

  async "the latest 32 links work, and the latest 100 sign-ins last"(w) {
    await start(w);
    const codes = [];
    while (codes.length < 33)
      codes.push((await call(w, "/api/crewd/console/link", { body: {} })).json.path.split("/").at(-1));
    assert.equal((await signIn(w, { code: codes[0] })).status, 401);
    assert.equal((await signIn(w, { code: codes[1] })).status, 200);

    const cookies = [];
    const request = { method: "POST", body: JSON.stringify({ token: w.config.gateway.auth.token }) };
    while (cookies.length < 101)
      cookies.push((await fetch(`${w.gatewayUrl}/api/crewd/console/sign-in`, request)).headers.get("set-cookie"));
    const statusWith = async (cookie) => (await call(w, "/metrics", { token: "", headers: { cookie } })).status;
    assert.deepEqual([await statusWith(cookies[0]), await statusWith(cookies[1])], [401, 200]);
  },

  async "chat takes 1 MB on its standard input"(w) {
    await start(w);
    const chat = (bytes) => w.gateway.run(["chat", "#cto"], { stdin: "ask-1 ".padEnd(bytes, "x") });
    for (const bytes of [MB + 1, 50 * MB]) says((await chat(bytes)).stderr, /over 1 MB/);
    assert.equal(w.model.requests.length, 0);
    says((await chat(MB)).stdout, /ans-1/);
  },
};
