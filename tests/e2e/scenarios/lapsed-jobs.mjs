// A job that has lost its owner or its channel is paused, and an owner is told.
import assert from "node:assert/strict";
import { BUILD, DM, forEach, GUEST, GUEST_DM, OWNER, until, visibleText } from "../rig/index.mjs";
import { call } from "../rig/protocol.mjs";

const states = async (w) => (await w.gateway.json("cron")).map(({ state }) => state).sort();
const ownerTold = (w, pattern) =>
  until(`a DM like ${pattern}`, () => w.slack.botMessages(DM).some((post) => pattern.test(visibleText(post))));

async function pausedJob(w) {
  const paused = (await w.gateway.json("inbox")).filter(({ kind }) => kind === "paused_job");
  assert.equal(paused.length, 1);
  return paused[0].id;
}

export default {
  async "the job of a removed owner is paused, until another takes it over"(w) {
    w.slackConfig.allowFrom = [OWNER, GUEST];
    const job = { schedule: { kind: "every", everyMs: 3_600_000 }, payload: { message: "Send the figures" } };
    w.model.script = (request) =>
      request.results.length ? { text: "Scheduled." } : call("cron", { action: "add", job });
    await w.start();
    w.ask(GUEST_DM);
    w.ask(BUILD);
    await until("two jobs", async () => (await states(w)).length === 2);
    await w.quiet();
    const posts = w.slack.botMessages(GUEST_DM).length;
    await w.reload(() => {
      w.slackConfig.allowFrom = [OWNER];
      w.save();
    });
    await ownerTold(w, /Paused.*no longer an owner/);
    assert.deepEqual(await states(w), ["active", "paused"]);
    assert.equal(w.slack.botMessages(GUEST_DM).length, posts);

    await w.gateway.cli("cron", "enable", await pausedJob(w));
    await w.restart();
    await w.quiet();
    assert.deepEqual(await states(w), ["active", "active"]);
  },

  async "a job whose channel leaves the config is paused, and can be resumed once it is back"(w) {
    await w.start();
    await w.gateway.cli("cron", "add", "--agent", "builder", "--every", "1d", "--message", "Report");
    await w.stop();
    const entry = w.slackConfig.channels[BUILD];
    delete w.slackConfig.channels[BUILD];
    await w.start();
    await ownerTold(w, /Paused.*channel.*not allowed/);
    const id = await pausedJob(w);
    assert.match((await w.gateway.run(["cron", "enable", id])).stderr, /cannot run.*not allowed/);
    await w.reload(() => {
      w.slackConfig.channels[BUILD] = entry;
      w.save();
    });
    await w.gateway.cli("cron", "enable", id);
    assert.deepEqual([await states(w), w.slack.botMessages(BUILD)], [["active"], []]);
  },

  ...forEach(
    {
      archived: (slack) => (slack.channel(BUILD).archived = true),
      deleted: (slack) =>
        (slack.fault = ({ args }) => (args.channel === BUILD ? { error: "channel_not_found" } : undefined)),
    },
    (fate) => `a job that keeps silent is paused once its channel is ${fate}`,
    async (w, remove) => {
      w.model.script = () => ({ text: "NO_REPLY" });
      await w.start();
      const add = (agent) => w.gateway.json("cron", "add", "--agent", agent, "--every", "1d", "--message", "Look");
      const jobs = [await add("cto"), await add("builder")];
      remove(w.slack);
      for (const { id } of jobs) await w.gateway.cli("cron", "run", id);
      await ownerTold(w, /Paused.*archived, deleted/);
      await w.quiet();
      assert.equal(await pausedJob(w), jobs[1].id);
    },
  ),

  async "where the admins are the owners, a demoted one's job is paused until another takes it over"(w) {
    delete w.slackConfig.allowFrom;
    w.slack.admins = [OWNER, GUEST];
    const job = { schedule: { kind: "every", everyMs: 3_600_000 }, payload: { message: "Send the figures" } };
    w.model.script = (request) =>
      request.results.length ? { text: "Scheduled." } : call("cron", { action: "add", job });
    await w.start();
    for (const user of [GUEST, OWNER]) {
      w.ask(BUILD, { user });
      await w.quiet();
    }
    await until("two jobs", async () => (await states(w)).length === 2);
    await w.stop();
    w.slack.admins = [OWNER];
    w.model.script = () => ({ text: "the figures" });
    await w.gateway.sql("UPDATE timers SET due = due - 3600000 WHERE kind = 'cron.slot'");
    await w.start();
    await ownerTold(w, /Paused.*no longer an owner/);
    await w.quiet();
    assert.equal(w.slack.botMessages(BUILD).filter((post) => post.text === "the figures").length, 1);
    await w.gateway.cli("cron", "enable", await pausedJob(w));
    assert.deepEqual(await states(w), ["active", "active"]);
  },

  async "a job whose channel is archived is paused at its first refused post"(w) {
    w.slack.fault = ({ method, args }) =>
      method.startsWith("chat.") && args.channel === BUILD ? { error: "is_archived" } : undefined;
    w.model.script = () => ({ text: "the report" });
    await w.start();
    await w.gateway.cli("cron", "add", "--agent", "builder", "--every", "1d", "--message", "Report");
    const [{ id }] = await w.gateway.json("cron");
    await w.gateway.cli("cron", "run", id);
    await ownerTold(w, /Paused.*cannot post.*is_archived/);
    assert.equal(await pausedJob(w), id);
  },
};
