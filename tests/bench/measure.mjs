// What a gateway itself adds to a turn, with a Slack and a model that answer at once.
import { answerNewest } from "../e2e/rig/model/server.mjs";
import { visibleText } from "../e2e/rig/slack/basics.mjs";
import { sleep, within } from "../e2e/rig/wait.mjs";
import { median, percentile, series } from "./timing.mjs";

const CHANNELS = 40;
const REST_MS = 10_000;
/** A slow gateway starts fewer new threads. */
const NEW_THREADS_MS = 12_000;

/** Spreads the crew over many channels. Returns a function that asks one question and times its answer. */
function prepare(w) {
  const channels = Array.from({ length: CHANNELS }, (_, i) =>
    w.slack.addChannel(`C0BENCH${String(i).padStart(3, "0")}`, `bench-${i}`),
  );
  const agents = w.config.agents.list;
  channels.forEach((channel, i) => w.bind(agents[i % agents.length].id, channel));
  w.config.agents.defaults.maxConcurrent = 64;
  // A gateway may show the model older questions as history.
  w.model.script = ({ fresh }) => answerNewest({ all: fresh });

  const waiting = new Map();
  w.slack.onBotMessage = (message) =>
    visibleText(message)
      .match(/ans-\d+/g)
      ?.forEach((ans) => waiting.get(ans)?.(performance.now()));
  let sent = 0;
  return async (extra, channel = channels[sent++ % CHANNELS]) => {
    const from = performance.now();
    const question = w.ask(channel, extra);
    const at = await within(
      `answer to ${question.ask}`,
      new Promise((resolve) => waiting.set(question.ans, resolve)),
      600_000,
    );
    return { question, ms: at - from };
  };
}

/** The first start creates databases and caches; the second is the one users wait for. */
async function measureStart(w, turn) {
  await w.start();
  await turn();
  await w.quiet();
  await w.stop("SIGTERM");
  const started = performance.now();
  await w.start();
  const { question } = await turn();
  return {
    "Start to first answer, ms": performance.now() - started,
    "First model request, KB": w.requestsFor(question)[0].bytes / 1000,
  };
}

async function measureRest(w) {
  await sleep(REST_MS);
  return { "Memory at rest, MB": w.gateway.usage().rssMb };
}

async function measureNewThreads(w, pausedTurn, turns) {
  const count = () => [w.slack.calls.length, w.handshakes];
  const [before, deadline, times] = [count(), performance.now() + NEW_THREADS_MS, []];
  w.main.ackMs.length = 0;
  while (times.length < turns && performance.now() < deadline) times.push((await pausedTurn()).ms);
  const [calls, handshakes] = count().map((total, i) => (total - before[i]) / times.length);
  return {
    "Acknowledgement, ms": median(w.main.ackMs),
    "New thread, ms": median(times),
    "New thread, p99, ms": percentile(times, 0.99),
    "Slack calls per turn": calls,
    "Handshakes per turn": handshakes,
  };
}

async function measureLongThread(pausedTurn, turns) {
  const { question: root } = await pausedTurn();
  const followUp = () => pausedTurn({ thread_ts: root.ts, before: "context ".repeat(100) }, root.channel);
  const lastTenth = (await series(turns, followUp)).slice(-Math.ceil(turns / 10));
  return { [`Thread of ${turns} turns, ms`]: median(lastTenth.map(({ ms }) => ms)) };
}

async function measureBurst(w, turn, burst) {
  await w.quiet();
  const [before, from] = [w.gateway.usage(), performance.now()];
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, w.gateway.usage().rssMb)), 100);
  await Promise.all(Array.from({ length: burst }, () => turn()));
  const [seconds, after] = [(performance.now() - from) / 1000, w.gateway.usage()];
  clearInterval(sampler);
  return {
    "Burst, turns per second": burst / seconds,
    "Burst, CPU per turn, ms": (after.cpuMs - before.cpuMs) / burst,
    "Burst, peak memory, MB": Math.max(peak, after.rssMb),
  };
}

/** The figures by name. */
export async function measure(w, { turns, burst, pauseMs }) {
  const { kind } = w.gateway;
  const turn = prepare(w);
  async function pausedTurn(...where) {
    const result = await turn(...where);
    await sleep(Math.max(pauseMs, kind.pauseMs ?? 0));
    return result;
  }
  const start = await measureStart(w, turn);
  w.model.keepRequests = false;
  return {
    ...start,
    ...(await measureRest(w)),
    ...(await measureNewThreads(w, pausedTurn, turns)),
    ...(await measureLongThread(pausedTurn, turns)),
    ...(await measureBurst(w, turn, Math.min(burst, kind.largestBurst ?? burst))),
  };
}
