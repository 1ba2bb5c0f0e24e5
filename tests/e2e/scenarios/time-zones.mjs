// Times are the person's: userTimezone, else their profile's, else the host's.
import assert from "node:assert/strict";
import { resultsOf } from "../rig/calls.mjs";
import { BUILD, forEach, GUEST, HQ, method, OWNER, until } from "../rig/index.mjs";

// Neither keeps summer time, and no gateway in the rig has an offset with minutes.
const KOLKATA = "Asia/Kolkata";
const KATHMANDU = "Asia/Kathmandu";

const clockIn = (timeZone, time) => new Date(time).toLocaleTimeString("en-GB", { timeZone }).slice(0, 5);
const headingFor = async (w, extra) => (await w.modelSaw(w.ask(BUILD, extra))).fresh.split(" | ")[0];
const addJob = (w, ...options) => w.gateway.json("cron", "add", "--agent", "cto", "--message", "Report", ...options);

/** Starts the gateway, and waits until it has read the owner's profile. */
async function start(w) {
  await w.start();
  await until("the look-up", () => w.slack.calls.some(method("users.info")));
  await w.quiet();
}

const SOURCES = {
  userTimezone(w) {
    w.config.agents.defaults.userTimezone = KOLKATA;
    w.slack.zones[OWNER] = KATHMANDU;
  },
  "the profile": (w) => (w.slack.zones[OWNER] = KOLKATA),
  "the host": (w) => (w.gateway.env.TZ = KOLKATA),
};

export default {
  ...forEach(
    SOURCES,
    (source) => `the turn and new schedules take the zone of ${source}`,
    async (w, setUp) => {
      setUp(w);
      await start(w);
      const before = Date.now();
      const heading = await headingFor(w);
      assert.ok(
        [before, Date.now()].some((time) => heading.includes(clockIn(KOLKATA, time))),
        heading,
      );

      const job = { schedule: { kind: "cron", expr: "0 9 * * *", tz: "" }, payload: { message: "Report" } };
      const [told] = await resultsOf(w, [["cron", { action: "add", job }]]);
      assert.match(JSON.parse(told).nextRun, /T03:30:00Z/);
      assert.equal((await addJob(w, "--at", "2099-05-01 17:00")).nextRun, "2099-05-01T11:30:00Z");
      assert.match((await addJob(w, "--cron", "0 9 * * *", "--tz", "UTC")).nextRun, /T09:00:00Z/);
    },
  ),

  ...forEach(
    SOURCES,
    (source) => `active hours are in the zone of ${source}`,
    async (w, setUp) => {
      setUp(w);
      const around = (minutes) => clockIn(KOLKATA, Date.now() + minutes * 60_000);
      const beat = (start, end) => ({ every: "1h", to: `channel:${HQ}`, prompt: "Look", activeHours: { start, end } });
      w.agent("cos").heartbeat = beat(around(-10), around(10));
      w.agent("cto").heartbeat = beat(around(10), around(-10));
      await start(w);
      await w.gateway.cli("cron", "run", "heartbeat:cos");
      await until("the beat", () => w.model.requests.some((request) => request.fresh.includes("Look")));
      assert.match((await w.gateway.run(["cron", "run", "heartbeat:cto"])).all, /outside the active hours/);
    },
  ),

  async "each person is told their own time"(w) {
    Object.assign(w.slack.zones, { [OWNER]: KOLKATA, [GUEST]: KATHMANDU });
    await w.start();
    assert.match(await headingFor(w, { user: GUEST }), /\+05:45 Asia\/Kathmandu/);
    assert.match(await headingFor(w), /\+05:30 Asia\/Kolkata/);
  },

  async "a userTimezone that is no zone is reported, and the profile's is used"(w) {
    w.config.agents.defaults.userTimezone = "India";
    w.slack.zones[OWNER] = KOLKATA;
    await w.start();
    await w.gateway.logged(/userTimezone.*is not a time zone/);
    assert.match(await headingFor(w), /Asia\/Kolkata/);
  },
};
