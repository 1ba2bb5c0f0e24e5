// What users of other gateways have reported on Feishu.
import assert from "node:assert/strict";
import { exec } from "../rig/calls.mjs";
import { RECEIVE } from "../rig/feishu/basics.mjs";
import { onFeishu } from "../rig/feishu/scenes.mjs";
import { asEvent } from "../rig/feishu/shapes.mjs";
import { faultOn, Gate, saying, sleep, until } from "../rig/index.mjs";
import { cast } from "../rig/protocol.mjs";

const QUOTA = { code: 99991403 };
const named = (name) => (call) => call.name === name;
const status = async (w) => (await w.gateway.run(["channels", "status"])).all;

export default onFeishu({
  async "old messages that are replayed after a restart, also under new ids, are not answered again"(w, stage) {
    const { chat, feishu, app, ask } = stage;
    await chat.start();
    const question = ask(chat.desks.cto);
    await chat.answeredOnce(question);
    await chat.stop();
    await chat.start();
    feishu.announce(question.stored);
    await app.deliver(RECEIVE, asEvent(app, { ...question.stored, id: "om_replayed" }));
    await chat.answeredOnce(question);
    assert.equal(w.requestsFor(question).length, 1);
  },

  async "a token that fails to come does not end reconnecting, and the outage is shown"(w, { chat, feishu, ask }) {
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.cto));
    feishu.fault = ({ name }) => (name === "token" || name === "endpoint" ? "reset-before" : undefined);
    feishu.tokens.clear();
    const before = feishu.callsTo("endpoint").length;
    chat.venue.drop();
    await until("retries", () => feishu.callsTo("endpoint").length > before + 1);
    const missed = ask(chat.desks.cto);
    assert.match(await status(w), /callback\/ws\/endpoint/);
    feishu.fault = faultOn(named("token"), "reset-before", 1);
    await chat.answeredOnce(missed);
  },

  async "an idle account, and checks of its health, spend no calls"(w, { chat, feishu, app, ask }) {
    app.clientConfig.PingInterval = 1;
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.cto));
    const [calls, pings] = [feishu.calls.length, app.pings];
    await w.served("/healthz", 200);
    await status(w);
    await until("pings", () => app.pings > pings + 1);
    assert.deepEqual([feishu.calls.length, app.connects, app.violations], [calls, 1, []]);
  },

  async "over the quota, typing is not tried again, and the answer waits"(w, { chat, feishu, ask }) {
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.cto));
    const reactions = feishu.callsTo("react").length;
    feishu.fault = () => QUOTA;
    const gate = w.holdModel();
    const first = ask(chat.desks.cto);
    await until("typing", () => feishu.callsTo("react").length > reactions);
    await until("the reason", async () => /this month's API calls/.test(await status(w)));
    const second = ask(chat.desks.builder);
    await w.modelSaw(second);
    await sleep(1_500);
    assert.equal(feishu.callsTo("react").length, reactions + 1);
    feishu.fault = undefined;
    gate.open();
    await chat.answeredOnce(first, second);
  },

  async "two bots that one message mentions both answer, and one that it does not stays out"(w, { chat, app, ask }) {
    const lead = chat.addOrchestrator().app;
    await chat.start();
    const both = ask(chat.desks.cto, { mentions: [app, lead] });
    await until("two answers", () => chat.posts(both, both.ans).length === 2);
    assert.equal(new Set(chat.posts(both).map(({ bot }) => bot)).size, 2);
    assert.deepEqual(await chat.answeredBy(ask(chat.desks.cto, { mentions: [lead] })), ["orchestrator"]);
  },

  async "a mention under another open_id is logged and taken, and a person of that name is not"(w, stage) {
    const { chat, app, ask } = stage;
    chat.setRules(chat.desks.cto, { requireMention: true });
    app.mentionId = "ou_anotherid";
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.cto, { mentions: [app] }));
    await w.gateway.logged(/ou_anotherid has the name of the bot/);
    await w.ignored(ask(chat.desks.cto, { mentions: [app.botName] }));
  },

  async "a topic is one session whichever id its events lack, and answers stay in it"(w, { chat, feishu, ask }) {
    const room = chat.admit(feishu.addChat("topics", { mode: "topic" }), "cto");
    chat.section.replyInThread = "disabled";
    await chat.start();
    const first = ask(room);
    await chat.answered(first);
    await chat.stop();
    await chat.start();
    const next = ask(room, { under: first.stored });
    await chat.posted(first, next.ans);
    assert.ok(w.requestsFor(next)[0].all.includes(first.ans));
    const sessions = await Promise.all(
      [first, next].map(async ({ id }) => (await w.gateway.json("why", id))[0].session),
    );
    assert.deepEqual(sessions, Array(2).fill(`agent:cto:feishu:group:${room}:topic:${first.id}`));
    assert.equal(feishu.threads.size, 1);
  },

  async "an answer with more tables than a card takes still arrives"(w, { chat, ask }) {
    const tables = (count) => Array.from({ length: count }, (_, i) => `| a | b |\n|---|---|\n| cell-${i} | 1 |`);
    await chat.start();
    for (const count of [1, 6]) {
      w.model.script = saying(tables(count).join("\n\n"));
      const { text } = await chat.answered(ask(chat.desks.cto));
      assert.equal(text.match(/cell-\d/g).length, count);
      assert.equal(text.includes("```"), count > 1);
    }
  },

  async "a preview that is older than ten minutes, or cannot be changed, still gives way to the answer"(w, stage) {
    const { chat, feishu, ask } = stage;
    await chat.start();
    for (const refusal of [undefined, { code: 300309 }]) {
      const [gate, question] = [new Gate(), ask(chat.desks.cto)];
      const isShown = () => chat.posts(question, "draft").length > 0;
      w.model.script = () => ({
        text: [...Array(200).fill("draft "), question.ans],
        pause: () => (isShown() ? gate.opened : sleep(100)),
      });
      await until("preview", isShown);
      feishu.clockOffset += 11 * 60_000;
      feishu.fault = faultOn(named("edit"), refusal);
      gate.open();
      await chat.answeredOnce(question);
      await until("single copy", () => chat.posts(question).length === 1);
    }
  },

  async "where clicks fail with 200340, doctor names the callback and typing approves"(w, { chat, feishu, app, ask }) {
    app.callbacks = [];
    await chat.start();
    cast(w, { builder: [{ calls: [exec("true", { elevated: true, reason: "It needs the host" })] }, "It ran."] });
    const question = ask(chat.desks.builder);
    const card = await chat.card(question);
    assert.deepEqual(await feishu.click(feishu.messages.get(card.id), "Approve"), { code: 200340 });
    assert.match((await w.gateway.run(["doctor"])).all, /lacks the callback card\.action\.trigger.*200340/);
    chat.say(question, "approve");
    await chat.posted(question, "It ran.");
  },

  async "the answer to a question that was recalled unheard is tried once, and why says so"(w, stage) {
    const { chat, feishu, app, ask } = stage;
    app.events = [RECEIVE];
    await chat.start();
    const gate = w.holdModel();
    const question = ask(chat.desks.cto);
    await w.modelSaw(question);
    feishu.recall(question.stored);
    gate.open();
    await until("the reason", async () => /has been recalled/.test(await w.gateway.cli("why", question.id)));
    await w.quiet();
    const replies = feishu.callsTo("send").filter(({ path }) => path.includes(question.id));
    assert.equal(replies.filter(({ body }) => body.content.includes(question.ans)).length, 1);
  },
});
