#!/usr/bin/env node
// usage: node tests/bench/meanings.mjs BINARY [DIMENSIONS]
// Times `memory_search` over 100,000 embedded passages, from the query's vector to the model's next request, and
// counts how often a passage is found from a noisy copy of its vector. Needs Linux.
import fs from "node:fs";
import { put, toldOf } from "../e2e/rig/calls.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { withVendor } from "../e2e/rig/vendor.mjs";
import { until } from "../e2e/rig/wait.mjs";
import { World } from "../e2e/rig/world.mjs";

const [PASSAGES, NOTES, ROUNDS, DIMENSIONS] = [100_000, 100, 41, Number(process.argv[3] ?? 768)];

function noise(number) {
  let seed = ((number + 1) * 2_654_435_761) % 2_147_483_647;
  return Array.from({ length: DIMENSIONS }, () => ((seed = (seed * 48_271) % 2_147_483_647) % 19) - 9);
}
/** The query "qN" has a cosine of about 0.45 with the passage "pN". */
function vectorOf(text) {
  const [, kind, number] = /([pq])(\d+)/.exec(text);
  const own = noise(Number(number));
  return kind === "p" ? own : noise(PASSAGES + Number(number)).map((value, at) => 2 * value + own[at]);
}

const world = await World.create(native("crewd", process.argv[2]));
const search = (query) => toldOf(world, ["memory_search", { query }]);
const heap = () =>
  Number(/RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${world.gateway.pid}/status`, "utf8"))[1]) / 1024;
let embeddedAt;

function embed({ json }) {
  const embeddings = json.input.map(vectorOf);
  embeddedAt = performance.now();
  return { embeddings };
}

async function measure({ url }) {
  world.workload = 20;
  world.config.memory = { search: { provider: "ollama", remote: { baseUrl: url } } };
  const each = PASSAGES / NOTES;
  for (let note = 0; note < NOTES; note++) {
    const passages = Array.from({ length: each }, (_, at) => `# p${note * each + at}\nA passage.\n`);
    put(world.workspace("builder", "memory", `${note}.md`), passages.join(""));
  }
  await world.start();
  await search("q0");
  const isDone = async () => Number(await world.gateway.sql("SELECT done FROM corpora")) >= PASSAGES;
  await until("every vector", () => performance.now() - embeddedAt > 1000 && isDone(), 30 * 60_000);
  await world.restart();
  await toldOf(world, ["memory_get", { path: "memory/0.md", lines: 1 }]);
  const before = heap();
  const times = [];
  let found = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const told = await search(`q${round * 2399}`);
    times.push(world.model.requests.at(-1).at - embeddedAt);
    found += told.includes(`# p${round * 2399}\n`);
  }
  times.sort((a, b) => a - b);
  console.log(`${times[ROUNDS >> 1].toFixed(1)} ms median, ${times[0].toFixed(1)} ms least (target: under 50 ms)`);
  console.log(
    `${found} of ${ROUNDS} found; heap ${before.toFixed(1)} MB before the searches, ${heap().toFixed(1)} MB after`,
  );
}

try {
  await withVendor(embed, measure);
} finally {
  await world.destroy();
}
