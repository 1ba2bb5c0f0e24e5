// A restart after a long history, or after the clock has been wrong.
import assert from "node:assert/strict";
import { times } from "../rig/cases.mjs";
import { BUILD, CTO, DM, faultOn, forEach, Gate, OPS, until } from "../rig/index.mjs";
import { timesPosted } from "../rig/protocol.mjs";

const DAY_MS = 86_400_000;

/** Threads of the past year, oldest first. */
const oldThreads = (w, count) =>
  times(count, (i) => w.slack.say(CTO, "an old thread", { ts: `${Math.floor(Date.now() / 1000) - 3e7 + i}.000100` }));

function holdOlderHistory(w) {
  const gate = new Gate();
  w.slack.fault = faultOn((call) => call.method === "conversations.history" && call.args.latest, gate.opened);
  return gate;
}

const catchingUp = async (w) => (await w.gateway.json("status")).accounts[0].catchingUp;

export default {
  async "missed messages and due jobs come before the replies in old threads, and status says so"(w) {
    const [oldest] = oldThreads(w, 1500);
    const root = await w.warmUp();
    const job = { channel: OPS, ...w.markers() };
    await w.gateway.cli("cron", "add", "--agent", "ops", "--at", "1h", "--message", job.ask);
    await w.stop("SIGTERM");
    await w.gateway.sql(`UPDATE timers SET due = ${Date.now()} WHERE kind = 'cron.slot'`);
    const late = w.followUp(oldest);
    const missed = [w.ask(CTO), w.followUp(root), w.ask(BUILD), w.ask(DM)];
    const gate = holdOlderHistory(w);
    await w.start();
    for (const question of [...missed, job]) await w.answeredAnywhere(question);
    assert.match(await w.gateway.cli("status"), /catching up on replies in older threads/);
    await w.ignored(late);
    gate.open();
    await w.answeredOnce(late);
    await until("the end of catching up", async () => (await catchingUp(w)) === "");
    const read = w.slack.callsTo("conversations.replies").map(({ args }) => args.ts);
    assert.deepEqual([...new Set(read)].sort(), [oldest.ts, root.ts]);
  },

  async "the search of old threads outlives a kill, and a live reply there does not wait for it"(w) {
    const [first, second] = oldThreads(w, 300);
    await w.warmUp();
    await w.stop("SIGTERM");
    await w.gateway.sql("UPDATE listeners SET first_at = first_at - 7200000, heard_until = heard_until - 7200000");
    const hourAgo = (fraction) => ({ ts: `${Math.floor(Date.now() / 1000) - 3600}.00010${fraction}` });
    const missed = [w.followUp(first, hourAgo(1)), w.followUp(second, hourAgo(2))];
    holdOlderHistory(w);
    await w.start();
    await until("the search", async () => (await catchingUp(w)) === "replies in older threads");
    await w.answeredOnce([w.followUp(second), missed[1]]);
    await w.stop();
    w.slack.fault = undefined;
    await w.start();
    await w.answeredOnce(missed);
  },

  ...forEach(
    { "on an expression": ["--cron", "* * * * * *"], "at an interval": ["--every", "1s"] },
    (how) => `a job ${how} runs again once a clock that was a day fast has been corrected`,
    async (w, schedule) => {
      await w.warmUp();
      await w.gateway.cli("cron", "add", "--agent", "ops", ...schedule, "--message", w.markers().ask);
      await w.stop("SIGTERM");
      // What a run under that clock leaves: the next slot a day off, and the first hundred before it as missed.
      await w.gateway.sql(`
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99)
        REPLACE INTO crew_runs (key, job, slot, status, delivery, finished_at)
          SELECT 'cron:' || id || ':' || (next_at + i * 1000), id, next_at + i * 1000, 6, 0, next_at FROM crew_jobs, n;
        UPDATE crew_jobs SET at = at + ${DAY_MS}, next_at = next_at + ${DAY_MS}, updated_at = updated_at + ${DAY_MS};
        UPDATE timers SET due = due + ${DAY_MS}, set_at = set_at + ${DAY_MS}`);
      const before = w.slack.botMessages(OPS).length;
      await w.start();
      await until("two runs", () => w.slack.botMessages(OPS).length >= before + 2);
      const chores = await w.gateway.sql("SELECT max(due) FROM timers WHERE kind IN ('prune', 'backup')");
      assert.ok(Number(chores) <= Date.now() + DAY_MS);
    },
  ),

  async "a reminder that a fast clock has used up is owned up to, once, where it was posted"(w) {
    await w.warmUp();
    const job = { channel: OPS, ...w.markers() };
    await w.gateway.cli("cron", "add", "--agent", "ops", "--at", "1s", "--message", job.ask);
    await w.answeredAnywhere(job);
    await w.stop("SIGTERM");
    await w.gateway.sql(
      `UPDATE crew_runs SET slot = slot + ${DAY_MS}, key = 'cron:' || job || ':' || (slot + ${DAY_MS})`,
    );
    const notices = () => timesPosted(w, OPS, "ran early, because this machine's clock was fast");
    await w.start();
    await until("the notice", notices);
    await w.restart();
    await w.quiet();
    assert.equal(notices(), 1);
  },

  async "what was missed before a fast clock was corrected is answered"(w) {
    await w.warmUp();
    await w.stop("SIGTERM");
    await w.gateway.sql(`UPDATE listeners SET first_at = first_at - 7200000, heard_until = heard_until + ${DAY_MS}`);
    const missed = w.ask(BUILD, { ts: `${Math.floor(Date.now() / 1000) - 3600}.000100` });
    await w.start();
    await w.answeredOnce(missed);
  },
};
