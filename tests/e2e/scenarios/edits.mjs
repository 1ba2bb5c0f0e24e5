// Messages that are edited or deleted after they were sent.
import assert from "node:assert/strict";
import { agentOf, BUILD, CTO, faultOn, forEach, Gate, GUEST, method, until } from "../rig/index.mjs";

const addMention = (w, question, app = w.main) => w.slack.reword(question, `${app.mention} ${question.ask}`);
const everSent = (w) => w.model.requests.map((request) => request.raw).join();

function needMentions(w) {
  w.slackConfig.channels[BUILD].requireMention = true;
  return w.start();
}

/** Makes a message look as if it had been sent, and last edited, three days ago. */
function longAgo(w) {
  return { ts: w.slack.nextTs().replace(/^\d+/, (seconds) => seconds - 3 * 86_400) };
}

const PLACES = {
  "a root": (w) => w.ask(BUILD),
  "a reply": (w) => w.followUp(w.slack.say(BUILD, "Who knows about this?")),
};

export default {
  ...forEach(
    PLACES,
    (place) => `a mention that is added to ${place} is answered once, through further edits and a restart`,
    async (w, ask) => {
      await needMentions(w);
      const question = ask(w);
      await w.ignored(question);
      addMention(w, question);
      await w.answered(question);
      w.slack.reword(question, `${w.main.mention} ${question.ask}, please`);
      await w.acknowledged();
      await w.restart();
      await w.answeredOnce(question);
      assert.equal(w.model.requests.length, 1);
    },
  ),

  ...forEach(
    PLACES,
    (place) => `a mention that is added to ${place} while the gateway is down is answered once`,
    async (w, ask) => {
      await needMentions(w);
      const question = ask(w);
      await w.ignored(question);
      await w.stop();
      addMention(w, question);
      await w.start();
      await w.answered(question);
      await w.restart();
      await w.answeredOnce(question);
    },
  ),

  async "an old message is answered when an edit adds the mention, and not for a corrected word"(w) {
    w.slack.say(BUILD, "Hello");
    const [called, corrected] = [w.ask(BUILD, longAgo(w)), w.ask(BUILD, { before: w.main.mention, ...longAgo(w) })];
    await needMentions(w);
    w.slack.reword(corrected, `${corrected.text}, please`);
    addMention(w, called);
    await w.answeredOnce(called);
    await w.restart();
    await w.ignored(corrected);
    assert.deepEqual(w.slack.botReplies(corrected), []);
  },

  async "an edit can call a second bot to a message that the first has answered"(w) {
    const app = w.addOrchestrator();
    const question = await w.warmUp();
    addMention(w, question, app);
    await until("the second answer", () => w.answersTo(question).length === 2);
    await w.quiet();
    assert.deepEqual(w.model.requests.map(agentOf), ["cto", "orchestrator"]);
  },

  ...forEach(
    { "the turn before it ends": () => {}, "a kill": (w) => w.restart() },
    (then) => `a waiting message is answered as corrected, and not at all if deleted, after ${then}`,
    async (w, then) => {
      await w.start();
      const gate = w.holdModel();
      const root = w.ask(BUILD);
      await w.modelSaw(root);
      const [deleted, corrected] = ["drop the table", "deploy to prod"].map((before) => w.followUp(root, { before }));
      await w.acknowledged();
      w.slack.remove(deleted);
      w.slack.reword(corrected, `deploy to staging ${corrected.ask}`);
      await w.acknowledged();
      await then(w);
      gate.open();
      await w.answeredOnce(corrected);
      assert.match(everSent(w), /deploy to staging/);
      assert.doesNotMatch(everSent(w), /drop the table|deploy to prod/);
      assert.match(await w.gateway.cli("why", deleted.ts), /deleted before/);
    },
  ),

  async "a waiting message that is deleted starts no turn"(w) {
    await w.start();
    const gate = w.holdModel();
    const root = w.ask(BUILD);
    await w.modelSaw(root);
    const deleted = w.followUp(root);
    await w.acknowledged();
    w.slack.remove(deleted);
    await w.acknowledged();
    gate.open();
    await w.answeredOnce(root);
    assert.equal(w.model.requests.length, 1);
    assert.equal(w.slack.botReplies(root).length, 1);
  },

  async "a turn whose message is deleted under it can still be stopped"(w) {
    const root = await w.warmUp();
    w.holdModel();
    const question = w.followUp(root);
    await w.modelSaw(question);
    w.slack.remove(question);
    assert.equal(await w.command(root, "!stop"), "Stopped.");
  },

  async "an edit or a deletion that overtakes its message wins"(w) {
    await w.warmUp();
    w.main.deaf = true;
    const [corrected, deleted] = [w.ask(CTO, { before: "first-draft" }), w.ask(CTO)];
    const late = [corrected, deleted].map((message) => w.slack.eventOf(message));
    w.main.deaf = false;
    w.slack.reword(corrected, corrected.ask);
    w.slack.remove(deleted);
    await w.acknowledged();
    for (const event of late) w.main.deliver(event, { attempt: 1 });
    await w.answeredOnce(corrected);
    await w.ignored(deleted);
    assert.doesNotMatch(everSent(w), /first-draft/);
  },

  async "replies that wait for their thread to be read are edited and deleted too"(w) {
    const root = w.slack.say(CTO, "From before the gateway", longAgo(w));
    await w.warmUp();
    const gate = new Gate();
    w.slack.fault = faultOn(method("conversations.replies"), gate.opened);
    const [deleted, corrected] = ["drop the table", "deploy to prod"].map((before) => w.followUp(root, { before }));
    await w.acknowledged();
    w.slack.remove(deleted);
    w.slack.reword(corrected, `deploy to staging ${corrected.ask}`);
    await w.acknowledged();
    gate.open();
    await w.answeredOnce(corrected);
    assert.doesNotMatch(everSent(w), /drop the table|deploy to prod/);
  },

  async "an agent that is called into a thread reads it as it now is"(w) {
    await needMentions(w);
    const root = w.slack.say(BUILD, "The password is swordfish");
    const reply = (text) => w.slack.say(BUILD, text, { thread_ts: root.ts, user: GUEST });
    const [slip, figure] = [reply("wrong-window"), reply("The limit is 5000 rows")];
    await w.quiet();
    w.slack.remove(slip);
    w.slack.reword(figure, "The limit is 50 rows");
    w.slack.edit(root, { subtype: "tombstone", user: "USLACKBOT", text: "This message was deleted." });
    const { raw } = await w.modelSaw(w.followUp(root, { before: w.main.mention }));
    assert.match(raw, /The limit is 50 rows/);
    assert.doesNotMatch(raw, /5000 rows|wrong-window|swordfish/);
  },

  async "the next turn, and only that, is told of changes to what the agent has been shown"(w) {
    const root = await w.warmUp();
    const second = w.followUp(root);
    await w.answeredOnce(second);
    w.slack.reword(root, "Make it Friday");
    w.slack.remove(second);
    await w.quiet();
    assert.equal(w.model.requests.length, 2);

    const third = w.followUp(root);
    const { fresh } = await w.modelSaw(third);
    assert.ok(fresh.includes(`edited their message ${root.ts} to read] Make it Friday`), fresh);
    assert.ok(fresh.includes(`deleted their message ${second.ts}`), fresh);
    await w.answered(third);
    assert.doesNotMatch((await w.modelSaw(w.followUp(root))).fresh, /Friday|deleted/);
  },

  async "an edit runs no command"(w) {
    const root = await w.warmUp();
    w.slack.reword(root, `${w.main.mention} !status`);
    await w.quiet();
    assert.equal(w.slack.botReplies(root).length, 1);
  },
};
