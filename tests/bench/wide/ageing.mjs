// A restart after a year of threads.
import { CTO, DM, OPS, until } from "../../e2e/rig/index.mjs";
import { timed } from "../timing.mjs";
import { count, seconds } from "./figures.mjs";

const THREADS = 10_000;
const YEAR_S = 364 * 86_400;
const LONGEST_SEARCH_MS = 300_000;

/** Answered threads, spread over the past year. Returns the oldest. */
async function liveAYear(b) {
  const [began, now] = [Math.floor(Date.now() / 1000) - YEAR_S, b.slack.nextTs];
  let posts = 0;
  b.slack.nextTs = () => `${began + Math.floor((posts++ * (YEAR_S - 3600)) / (2 * THREADS))}.000100`;
  b.setLimits({ catchUpHours: 24 * 365 });
  await b.start();
  const oldest = await b.turn();
  await b.many(THREADS - 1);
  b.slack.nextTs = now;
  return oldest;
}

export default {
  async "A restart with 10,000 threads of the past year"(b) {
    const oldest = await liveAYear(b);
    const job = b.markers();
    await b.gateway.cli("cron", "add", "--agent", "ops", "--at", "1h", "--message", job.ask);
    await b.stop("SIGTERM");
    await b.gateway.sql(`UPDATE timers SET due = ${Date.now()} WHERE kind = 'cron.slot'`);
    const late = b.followUp(oldest);
    const missed = [CTO, OPS, DM].map((channel) => b.ask(channel));
    b.slack.calls.length = 0;
    const times = Promise.all([
      timed(() => Promise.all(missed.map((question) => b.postOf(question)))),
      timed(() => b.postOf(job)),
      timed(() => until("the old thread's answer", () => b.repliesWith(late)[0], LONGEST_SEARCH_MS)),
    ]);
    await b.launch();
    const [answers, due, old] = (await times).map((time) => time / 1000);
    return [
      seconds("missed messages answered in", answers, { under: 2 }),
      seconds("a due job's post in", due, { under: 2 }),
      seconds("a reply in the oldest thread answered in", old),
      count("calls for history", b.slack.calls.filter(({ method }) => /history|replies/.test(method)).length),
    ];
  },
};
