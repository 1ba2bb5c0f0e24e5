#!/usr/bin/env node
// usage: node tests/bench/meanings.mjs BINARY [DIMENSIONS]
// Times `memory_search` over 100,000 embedded passages, from the query's vector to the model's next request, and
// counts how often a passage is found from a noisy copy of its vector. Only those passages go through the
// embedding model; the others get random vectors directly. Needs Linux.
import fs from "node:fs";
import { put, toldOf } from "../e2e/rig/calls.mjs";
import { native } from "../e2e/rig/gateway.mjs";
import { withVendor } from "../e2e/rig/vendor.mjs";
import { World } from "../e2e/rig/world.mjs";

const [PASSAGES, ROUNDS, DIMENSIONS] = [100_000, 41, Number(process.argv[3] ?? 1536)];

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
  const wanted = Array.from({ length: ROUNDS }, (_, round) => `# p${round}\nA passage.\n`);
  put(world.workspace("builder", "memory", "0.md"), wanted.join(""));
  await world.start();
  await search("q0");
  await world.stop();
  await world.gateway.sql(`
    INSERT INTO memory_passages SELECT value, 'builder', 'memory/1.md', 1, 1, 'A passage.'
      FROM generate_series(${ROUNDS + 1}, ${PASSAGES});
    INSERT INTO memory_words (rowid, words) SELECT id, text FROM memory_passages WHERE id > ${ROUNDS};
    INSERT INTO vectors SELECT corpus, id, randomblob(length(sketch)), randomblob(length(levels))
      FROM (SELECT * FROM vectors LIMIT 1), memory_passages WHERE id > ${ROUNDS};
    UPDATE corpora SET done = ${PASSAGES};`);
  await world.start();
  await toldOf(world, ["memory_get", { path: "memory/0.md", lines: 1 }]);
  const before = heap();
  const times = [];
  let found = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const told = await search(`q${round}`);
    times.push(world.model.requests.at(-1).at - embeddedAt);
    found += told.includes(`# p${round}\n`);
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
