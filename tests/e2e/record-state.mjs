#!/usr/bin/env node
// Stops a released crewd in the middle of every kind of work, and saves its state for scenarios/upgrade.mjs.
import fs from "node:fs";
import { parseArgs } from "node:util";
import { openCard } from "./rig/calls.mjs";
import { native } from "./rig/gateway.mjs";
import { faultOn, forever, until } from "./rig/index.mjs";
import { posted } from "./rig/protocol.mjs";
import { saveState } from "./rig/saved-state.mjs";
import { addBoardTeam, KINDS, playCrew, requestWork } from "./rig/work.mjs";
import { World } from "./rig/world.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { crewd: { type: "string" } } });
if (!fs.existsSync(values.crewd ?? "") || positionals.length !== 1) {
  console.error("usage: record-state.mjs --crewd BINARY FOLDER");
  process.exit(2);
}

/** Too long for one message. Slack takes the first part, and refuses the one with the answer. */
const longReply = (answer) => `The first part.\n\n${`${"and so on ".repeat(40)}\n\n`.repeat(32)}${answer}`;

async function beginWork(w) {
  const held = new Set();
  const last = (reply, kind) => (kind === "question" ? longReply(reply) : held.add(kind) && forever());
  w.model.script = playCrew({ last, jobDelay: "100s" });
  w.slack.fault = faultOn(({ args }) => JSON.stringify(args).includes("ans-"), { status: 503 });
  addBoardTeam(w);
  await w.start();
  const requests = {};
  for (const [index, kind] of Object.keys(KINDS).entries()) {
    const request = (requests[kind] = requestWork(w, kind, index + 1));
    if (kind === "question") await posted(w, request, "The first part.");
    else if (kind === "card") await openCard(w, request);
    else await posted(w, request, "wip-");
  }
  await until("held work", () =>
    ["delegation", "subagent", "handoff", "board", "discussion"].every((kind) => held.has(kind)),
  );
  await w.quiet();
  return requests;
}

const world = await World.create(native("crewd", values.crewd));
try {
  const requests = await beginWork(world);
  await world.stop("SIGTERM");
  await saveState(world, positionals[0], requests);
} finally {
  await world.destroy();
}
process.exit(0);
