// The limits on what comes from Slack, what an agent is shown of it, and what goes back.
import assert from "node:assert/strict";
import { MB, says, text, times } from "../rig/cases.mjs";
import { addFile, BUILD, CTO, saying, until, visibleText } from "../rig/index.mjs";

/** Posts this many messages that call nobody. */
const remarks = (w, count, extra) => times(count, (i) => w.slack.say(BUILD, `remark-${i}-end`, extra));
const remarksShown = async (w, question) => (await w.modelSaw(question)).fresh.match(/remark-\d+-end/g).length;

export default {
  async "a socket message may have 16 MB; a larger one costs the socket and no answer"(w) {
    await w.start();
    const refusal = /a message is over 16 MB/;
    const send = (bytes) => w.main.sockets.forEach((socket) => socket.send('{"type":"unknown"}'.padEnd(bytes)));
    send(16 * MB);
    await w.answered(w.ask(CTO), 4 * w.patience);
    assert.doesNotMatch(w.gateway.output, refusal);
    send(16 * MB + 1);
    await w.answered(w.ask(CTO), 4 * w.patience);
    await w.gateway.logged(refusal);
  },

  async "a file is downloaded up to mediaMaxMb, whatever size it claims"(w) {
    w.slackConfig.mediaMaxMb = 1;
    await w.start();
    const file = (name, bytes, size = bytes) => ({ ...addFile(w.slack, name, text(bytes)), size });
    const files = [file("fits", MB), file("over", MB + 1), file("claims", 1, 1e12), file("hides", 20 * MB, 1)];
    const question = w.ask(CTO, { subtype: "file_share", files });
    await w.answered(question);
    const { fresh } = await w.modelSaw(question);
    says(fresh, /fits, 1048576 bytes/);
    for (const name of ["over", "claims", "hides"]) says(fresh, new RegExp(`${name} is missing.*mediaMaxMb`));
  },

  async "an agent is shown 20 earlier replies, and then the 50 latest that it missed"(w) {
    w.slackConfig.channels[BUILD].requireMention = true;
    w.slackConfig.implicitMentions = { replyToBot: false, threadParticipation: false };
    await w.warmUp();
    const root = w.slack.say(BUILD, "the opening message");
    for (const shown of [20, 50]) {
      remarks(w, 100, { thread_ts: root.ts });
      await w.acknowledged();
      const question = w.followUp(root, { before: w.main.mention });
      assert.equal(await remarksShown(w, question), shown);
      await w.answered(question);
    }
  },

  async "historyLimit shows at most 200 messages"(w) {
    w.slackConfig.channels[BUILD].requireMention = true;
    w.slackConfig.historyLimit = 2000;
    remarks(w, 2000);
    await w.start();
    assert.equal(await remarksShown(w, w.ask(BUILD, { before: w.main.mention })), 200);
  },

  async "a turn takes 200 waiting messages, and none of 500 is dropped"(w) {
    await w.warmUp();
    const gate = w.holdModel();
    const root = w.ask(CTO);
    await w.modelSaw(root);
    const questions = [];
    while (questions.length < 500) {
      questions.push(...times(100, () => w.followUp(root)));
      await w.acknowledged();
    }
    gate.open();
    await w.answered(questions.at(-1), 6 * w.patience);
    const asked = w.model.requests.slice(2).map(({ fresh }) => new Set(fresh.match(/ask-\d+/g)).size);
    assert.deepEqual(asked, [200, 200, 100]);
  },

  async "a reply is cut into messages of 4,000 bytes, or of textChunkLimit"(w) {
    await w.start();
    for (const [limit, bytes, textChunkLimit] of [
      [4000, 40_000, 1_000_000],
      [500, 5000, 500],
    ]) {
      w.slackConfig.textChunkLimit = textChunkLimit;
      await w.reload();
      w.model.script = saying("字".repeat(bytes / 4));
      const question = w.ask(CTO);
      await w.answered(question);
      const parts = w.slack.botReplies(question).map(visibleText);
      assert.ok(parts.every((part) => Buffer.byteLength(part) <= limit));
      assert.equal(parts.join("").split("字").length - 1, bytes / 4);
    }
  },

  async "an outside bot is heard 20 times in a window"(w) {
    w.slackConfig.channels[BUILD].allowBots = true;
    w.slackConfig.botLoopProtection = { windowSeconds: 3600, cooldownSeconds: 3600 };
    await w.warmUp();
    const flood = times(60, () => w.ask(BUILD, { user: "U0OTHER01", bot_id: "B0OTHER01" }));
    await w.answeredOnce([...flood.slice(0, 20), w.ask(BUILD)]);
    await w.ignored(...flood.slice(20));
    const reasons = (await w.gateway.json("messages", "--limit", "1000")).map(({ reason }) => reason);
    assert.equal(reasons.filter((reason) => reason === "bot_too_fast").length, 40);
  },

  async "three strangers can wait for pairing"(w) {
    const strangers = times(30, (i) => w.slack.addChannel(`D0STRANGE${i}`, "dm", `U0STRANGE${i}`));
    await w.start();
    const questions = strangers.map((channel) => w.ask(channel));
    const told = () => strangers.filter((channel) => w.slack.botMessages(channel).length).length;
    await until("three codes", () => told() >= 3);
    await w.ignored(...questions);
    assert.deepEqual([told(), (await w.gateway.json("pairing")).length], [3, 3]);
  },
};
