// A gateway with nothing to do, with very much at once, and with work for a long time.
import { DESKS, Gate, sleep, until } from "../../e2e/rig/index.mjs";
import { percentile, series, timed } from "../timing.mjs";
import { count, megabytes, ms, percent, seconds } from "./figures.mjs";
import { secureOnThread } from "./front.mjs";

const REST_S = 15;
const WAITING = 1_000;
/** Twelve times the rate at which Slack delivers to one app. */
const BETWEEN_MESSAGES_MS = 10;
const [SOAK_ROUNDS, SOAK_TURNS] = [20, 5_000];

async function waitOnModel(b) {
  b.config.agents.defaults.maxConcurrent = WAITING;
  b.gateway.writeFile("workspace-cto/AGENTS.md", "Say what you found, and how you know.\n".repeat(500));
  await b.start();
  await b.turn();
  const [gate, answer] = [new Gate(), b.model.script];
  let held = 0;
  b.model.script = (request) => (held++, gate.opened.then(() => answer(request)));
  b.main.ackMs.length = 0;
  const turns = [];
  await series(WAITING, () => (turns.push(b.turn()), sleep(BETWEEN_MESSAGES_MS)));
  await until("request for every turn", () => held === WAITING);
  const ack = percentile(b.main.ackMs, 0.99);
  gate.open();
  const drained = await timed(() => Promise.all(turns));
  return [
    megabytes("peak", b.counters().peakMb, { under: 100 }),
    ms("acknowledgement p99", ack, { under: 10 }),
    seconds("all answered in", drained / 1000),
  ];
}

/** Threads of five turns, each on the next desk. */
async function soakRound(b) {
  const desks = Object.values(DESKS);
  let threads = 0;
  const talk = async () => {
    const root = await b.turn(desks[threads++ % desks.length]);
    await series(4, () => b.turn(root.channel, { thread_ts: root.ts }));
  };
  const cpuMs = await b.cpuDuring(() => b.many(SOAK_TURNS / 5, talk));
  await b.acknowledged();
  // The simulator's own memory would otherwise grow until it set the pace.
  b.slack.calls.length = 0;
  for (const { id, name } of desks.map((desk) => b.slack.channel(desk))) b.slack.addChannel(id, name);
  return { ...b.gateway.usage(), cpuMs };
}

export default {
  async "At rest, with Slack's pings every 5 s"(b) {
    await b.start();
    await b.turn();
    await sleep(2_000);
    const before = b.counters();
    await sleep(REST_S * 1000);
    const after = b.counters();
    return [
      percent("CPU", (after.cpuMs - before.cpuMs) / (REST_S * 10), { under: 0.05 }),
      count("wake-ups a second", (after.wakeUps - before.wakeUps) / REST_S),
    ];
  },

  "1,000 turns waiting on the model, begun at 100 a second, with 19 KB of role files": waitOnModel,

  async "1,000 turns waiting, over TLS"(b) {
    b.makeFront = secureOnThread;
    await b.useTls();
    return waitOnModel(b);
  },

  async "A soak, after 10,000 → 100,000 turns"(b) {
    await b.start();
    const rounds = await series(SOAK_ROUNDS, () => soakRound(b));
    const both = (read) => [rounds[1], rounds.at(-1)].map(read);
    return [
      megabytes(
        "memory",
        both((round) => round.rssMb),
        { rise: 2 },
      ),
      count(
        "descriptors, with pooled connections",
        both((round) => round.openFiles),
        { under: 160 },
      ),
      ms(
        "CPU a turn",
        both((round) => round.cpuMs / SOAK_TURNS),
      ),
    ];
  },
};
