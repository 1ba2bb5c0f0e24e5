#!/usr/bin/env node
// How long each page of the console takes to appear, with a large history stored. See README.md.
import { parseArgs } from "node:util";
import { closeBrowser, inConsole } from "../e2e/rig/browser.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { World } from "../e2e/rig/world.mjs";
import { LARGE_REQUEST, MESSAGES, storedId, storeHistory, TASKS } from "./history.mjs";
import { median } from "./timing.mjs";

const ROUNDS = 5;

const { values } = parseArgs({ options: { crewd: { type: "string", default: "build/release/crewd" } } });

/** Each page's route, and what shows once it has its data. */
const pages = {
  Today: ["today", ".today article"],
  Search: ["search?q=nightly+exp", ".match"],
  Chat: [`chat/CTO/${storedId(MESSAGES - 9)}`, ".message"],
  Request: [`request/${LARGE_REQUEST}`, ".turn"],
  Tasks: ["tasks", ".column .item"],
  "One task": [`tasks/crew/${TASKS}`, ".tree"],
  Board: ["tasks/board/0123456789", ".column .item"],
  Knowledge: ["knowledge", ".empty"],
  Agents: ["agents", ".agents .item"],
  Activity: ["activity", ".heard"],
  Audit: ["activity/audit", ".item"],
};

/** Runs in the page: milliseconds from following the link until the frame after nothing is loading any more. */
async function timeToShow([route, ready]) {
  const { document, location, requestAnimationFrame } = globalThis;
  const frame = () => new Promise(requestAnimationFrame);
  const started = performance.now();
  location.hash = `#/${route}`;
  do await frame();
  while (!document.querySelector(ready) || document.querySelector("[aria-busy]"));
  await frame();
  return performance.now() - started;
}

const w = await World.create(native("crewd", values.crewd));
try {
  await w.start();
  await w.stop("SIGTERM");
  await storeHistory(w.gateway);
  // This builds the index, which the gateway would otherwise be busy with.
  await w.gateway.cli("search", "absent", { ms: 550_000 });
  await w.start();
  await inConsole(w, async (page) => {
    const times = Object.fromEntries(Object.keys(pages).map((name) => [name, []]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, view] of Object.entries(pages)) {
        await page.evaluate(timeToShow, name === "Knowledge" ? pages.Agents : pages.Knowledge);
        times[name].push(await page.evaluate(timeToShow, view));
      }
    }
    console.log("| Page | Median | Slowest |\n|---|---|---|");
    for (const [name, each] of Object.entries(times)) {
      console.log(`| ${name} | ${median(each).toFixed(0)} ms | ${Math.max(...each).toFixed(0)} ms |`);
    }
  });
} finally {
  await closeBrowser();
  await w.destroy();
}
