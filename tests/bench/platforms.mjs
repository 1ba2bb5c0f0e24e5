#!/usr/bin/env node
// usage: node tests/bench/platforms.mjs BINARY [slack PLATFORM...]
// Connects one gateway to every platform, and gives its memory at rest and the time from a message to its answer on
// each. The model answers at once, so the time is the gateway's and the simulator's.
import { Chat, PLATFORMS } from "../e2e/rig/chat.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { usageOf } from "../e2e/rig/process.mjs";
import { World } from "../e2e/rig/world.mjs";
import { median, series, timed } from "./timing.mjs";

const TURNS = 40;
const names = process.argv.length > 3 ? process.argv.slice(3) : PLATFORMS;
const world = await World.create(native("crewd", process.argv[2]));
const show = (value, what) => console.log(`${value.toFixed(1).padStart(8)} ${what}`);

async function showMemory(when) {
  await world.quiet();
  show(usageOf(world.gateway.pid).rssMb, `MB resident ${when}; the target is under 20`);
}

try {
  const chats = [];
  for (const name of names) chats.push(await Chat.open(world, name));
  await chats[0].start();
  await showMemory(`with ${names.join(", ")} connected`);

  const kinds = { "in a new thread": (room) => room, "in a thread that is open": (room, root) => root };
  const times = new Map();
  // In turns, so that a busy moment costs all alike. The rooms take turns too, since some platforms limit each.
  await series(TURNS, async (turn) => {
    for (const chat of chats) {
      const rooms = Object.values(chat.desks);
      let question;
      for (const [kind, place] of Object.entries(kinds)) {
        const where = place(rooms[turn % rooms.length], question);
        const ms = await timed(() => chat.answered((question = chat.ask(where))));
        times.set(`${chat.name} ${kind}`, [...(times.get(`${chat.name} ${kind}`) ?? []), ms]);
      }
    }
  });
  for (const kind of Object.keys(kinds)) {
    for (const name of names) {
      const [ms, slack] = [name, "slack"].map((each) => median(times.get(`${each} ${kind}`)));
      show(ms, `ms for a turn on ${name} ${kind}: ${(ms / slack).toFixed(1)} times Slack's; the target is under 2`);
    }
  }
  await showMemory("after those turns");
} finally {
  await world.destroy();
}
