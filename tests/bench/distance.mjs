#!/usr/bin/env node
// usage: node tests/bench/distance.mjs BINARY [--rest SECONDS] [PLATFORM...]
// Times turns when the platform and the model are each 40 ms away, behind TLS, and fails if one is more than one round trip
// over the fewest possible. The model thinks for 200 ms, which is not counted. `--rest` adds one turn
// after a real rest of that length.
import net from "node:net";
import { parseArgs } from "node:util";
import { Chat, PLATFORMS } from "../e2e/rig/chat.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { listen } from "../e2e/rig/http.mjs";
import { echo } from "../e2e/rig/model/server.mjs";
import { closeIdle, secure } from "../e2e/rig/tls.mjs";
import { sleep } from "../e2e/rig/wait.mjs";
import { World } from "../e2e/rig/world.mjs";
import { median, series } from "./timing.mjs";

const TRIP_MS = 40;
const THINKING_MS = 200;
const TURNS = 7;
/** Between turns: within every platform's rate for posts. */
const PAUSE_MS = 1_100;
/** Made once there is something to say: Discord's thread, and Telegram's topic with the link to it. */
const CALLS_TO_OPEN_THREAD = { discord: 1, telegram: 2 };

/** Passes on what `from` sends, half a round trip after the later of its sending and `opensAt`. */
function carry(from, to, opensAt = 0) {
  let arrived = Promise.resolve();
  const later = (act) => {
    const travel = sleep(Math.max(opensAt - performance.now(), 0) + TRIP_MS / 2);
    arrived = arrived.then(() => travel).then(act);
  };
  from.on("data", (bytes) => later(() => to.write(bytes)));
  from.on("error", () => {}).on("close", () => later(() => to.end()));
}

/** A TLS front at a distance. Loopback connects at once, so the first bytes wait for TCP's own handshake. */
async function distant(port, certificate) {
  const front = await secure(port, certificate);
  const accept = (client) => {
    const server = net.connect({ port: front.port, host: "127.0.0.1", noDelay: true });
    carry(client, server, performance.now() + TRIP_MS);
    carry(server, client);
  };
  const line = await listen(net.createServer({ noDelay: true }, accept));
  return { ...front, port: line.port, close: () => [line, front].forEach((each) => each.close()) };
}

/** From the message to the model, and from the model's last byte to the post. */
async function timeTurn(chat, where) {
  let [asked, answered] = [];
  chat.w.model.script = async (request) => {
    asked = performance.now();
    await sleep(THINKING_MS);
    answered = performance.now();
    return echo(request);
  };
  const sent = performance.now();
  const question = chat.ask(where);
  await chat.answered(question);
  return { question, before: asked - sent, after: performance.now() - answered };
}

/** Each row is a kind of turn, its times, and the fewest round trips in which it can be done. */
async function measure(world, name, restSeconds) {
  world.makeFront = distant;
  const { model } = await world.useTls();
  const chat = await Chat.open(world, name, { tls: true });
  const room = chat.desks.cto;
  const turns = (where, before = () => {}) =>
    series(TURNS, async () => {
      await sleep(PAUSE_MS / 2);
      before();
      await sleep(PAUSE_MS / 2);
      return timeTurn(chat, where);
    });
  await chat.start();
  const { question: root } = await timeTurn(chat, room);
  // A new connection to the model takes one round trip for TCP and one for TLS.
  const rows = [
    ["in a thread", await turns(root), 2],
    ["a new thread", await turns(room), 2 + (CALLS_TO_OPEN_THREAD[name] ?? 0)],
    ["in a thread, with no connection open", await turns(root, () => [model, chat.front].forEach(closeIdle)), 4],
  ];
  if (!restSeconds) return rows;
  await sleep(restSeconds * 1000);
  return [...rows, [`in a thread, after ${restSeconds} s of rest`, [await timeTurn(chat, root)], 4]];
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { rest: { type: "string" } } });
const [binary, ...chosen] = positionals;

async function rowsFor(name, index) {
  // Side by side, but out of step.
  await sleep(index * 370);
  const world = await World.create(native("crewd", binary));
  try {
    return (await measure(world, name, Number(values.rest))).map(([kind, turns, fewest]) => {
      const [before, after] = ["before", "after"].map((leg) => median(turns.map((turn) => turn[leg])));
      const trips = Math.floor((before + after) / TRIP_MS);
      if (trips > fewest + 1) process.exitCode = 1;
      return `| ${name}, ${kind} | ${before.toFixed(0)} ms | ${after.toFixed(0)} ms | ${trips} | ${fewest} |`;
    });
  } finally {
    await world.destroy();
  }
}

const rows = await Promise.all((chosen.length ? chosen : PLATFORMS).map(rowsFor));
console.log("| Turn | To the model | To the post | Round trips | Fewest |\n|---|---|---|---|---|");
console.log(rows.flat().join("\n"));
