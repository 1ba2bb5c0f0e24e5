// One long thread: what a turn costs, and how much of each request a provider's cache can serve.
import { answerNewest, CTO, forEachApi } from "../../e2e/rig/index.mjs";
import { median, medianTime, series } from "../timing.mjs";
import { megabytes, ms, percent, tenfold } from "./figures.mjs";

const SAMPLE = 40;
const FIRST_REQUESTS = 3;
const before = "Please look at the next table, and tell me what you find.";

function repeatedShare(earlier, later) {
  let same = 0;
  while (same < later.length && earlier[same] === later[same]) same++;
  return (100 * same) / later.length;
}

async function longThread(b) {
  // So that the thread is never compacted.
  b.provider.models.forEach((model) => (model.contextWindow = 2_000_000));
  await b.start();
  const root = await b.turn();
  const reply = () => b.turn(CTO, { thread_ts: root.ts, before });
  let [turns, bytes] = [1, 0];
  b.model.script = (request) => ((bytes = request.bytes), answerNewest({ all: request.fresh }));
  return tenfold(200, async (length) => {
    await series(length - SAMPLE - turns, reply);
    turns = length;
    let time;
    const cpu = await b.cpuDuring(async () => (time = await medianTime(SAMPLE, reply)));
    return [
      megabytes("the request", bytes / 2 ** 20),
      ms("a turn", time),
      ms("its CPU", cpu / SAMPLE),
      megabytes("peak", b.counters().peakMb),
    ];
  });
}

/** The model thinks before every reply, and reads a file in every third turn. */
async function repeats(b) {
  const bodies = [];
  b.model.script = (request) => {
    bodies.push(Buffer.from(request.raw));
    const calls = [{ name: "read", args: { path: "USER.md" } }];
    return { thinking: "Let me see.", ...(bodies.length % 4 === 1 ? { calls } : answerNewest(request)) };
  };
  await b.start();
  const root = await b.turn();
  await series(SAMPLE, () => b.turn(CTO, { thread_ts: root.ts, before }));
  const shares = bodies
    .slice(1)
    .map((body, i) => repeatedShare(bodies[i], body))
    .slice(FIRST_REQUESTS);
  return [percent("median", median(shares)), percent("least", Math.min(...shares), { least: 90 })];
}

export default {
  "A thread of 200 → 2,000 turns": longThread,
  ...forEachApi("The start of a request that repeats the one before", repeats),
};
