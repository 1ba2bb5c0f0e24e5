// crewd why: the reason on record for every message.
import assert from "node:assert/strict";
import { BUILD, CTO, GUEST, OWNER, RANDOM, until } from "../rig/index.mjs";

const linkTo = ({ channel, ts }) => `https://rig.slack.com/archives/${channel}/p${ts.replace(".", "")}`;

/** Sets a rule that is unique in the file, and returns the pattern of its place there. */
function requireMentionInBuild(w) {
  w.slackConfig.channels[BUILD].requireMention = true;
  w.save();
  return new RegExp(`openclaw\\.json:${w.gateway.configLineOf('"requireMention": true')}\\b`);
}

export default {
  async "an answered message shows its account, binding, agent and delivery, by ts or by link"(w) {
    const question = await w.warmUp();
    await until("record of the delivery", async () => /delivered/i.test(await w.gateway.cli("why", question.ts)));
    for (const name of [question.ts, linkTo(question)]) {
      const text = await w.gateway.cli("why", name);
      for (const part of [/default/, /cto/, /bindings\[1\]/]) assert.match(text, part);
    }
    await w.stop();
    assert.match(JSON.stringify(await w.gateway.json("why", question.ts)), /^\[.*"cto"/);
  },

  async "a link to a reply names the reply, not its thread"(w) {
    w.slackConfig.channels[CTO].users = [OWNER];
    const root = await w.warmUp();
    const refused = w.followUp(root, { user: GUEST });
    await w.ignored(refused);
    assert.match(await w.gateway.cli("why", `${linkTo(refused)}?thread_ts=${root.ts}&cid=${CTO}`), /users/);
  },

  async "an unanswered message shows the rule and the line that decided"(w) {
    const place = requireMentionInBuild(w);
    await w.start();
    const [unmentioned, unlisted] = [w.ask(BUILD), w.ask(RANDOM)];
    await w.ignored(unmentioned, unlisted);
    const text = await w.gateway.cli("why", unmentioned.ts);
    assert.match(text, /mention/i);
    assert.match(text, place);
    assert.match(await w.gateway.cli("why", unlisted.ts), /Rule +\S*openclaw.json:\d+: channels.slack.channels\n/);
  },

  async "each account has its own decision"(w) {
    w.addOrchestrator();
    const question = await w.warmUp();
    const records = (await w.gateway.json("why", question.ts)).map((record) => JSON.stringify(record));
    assert.equal(records.length, 2);
    assert.match(
      records.find((record) => record.includes('"orchestrator"')),
      /mention/i,
    );
  },

  async "a message that is not on record is said to be so"(w) {
    await w.warmUp();
    assert.match((await w.gateway.run(["why", "1700000000.000100"])).all, /\bno\b|\bnot\b|never/i);
    assert.notEqual((await w.gateway.run(["why", "neither a link nor a ts"])).code, 0);
  },

  async "a message not yet sent is judged the same way, and nothing happens"(w) {
    const place = requireMentionInBuild(w);
    await w.start();
    const judge = (channel, text) => w.gateway.cli("why", "--channel", channel, "--user", OWNER, "--text", text);
    assert.match(await judge(BUILD, "hello"), place);
    assert.match(await judge(BUILD, `${w.main.mention} hello`), /builder/);
    assert.match(await judge(CTO, "hello"), /bindings\[1\]/);
    await w.quiet();
    assert.equal(w.model.requests.length + w.slack.callsTo("chat.postMessage").length, 0);
  },

  async "a command not yet sent is judged as a command"(w) {
    await w.warmUp();
    const judge = async (user, text) =>
      (await w.gateway.json("why", "--channel", CTO, "--user", user, "--text", text))[0].reason;
    assert.equal(await judge(OWNER, `${w.main.mention} /new`), "command");
    assert.match(await judge(GUEST, "!new"), /command.not.allowed/);
    assert.equal(await judge(GUEST, "/etc/hosts is odd"), await judge(GUEST, "hello"));
  },
};
