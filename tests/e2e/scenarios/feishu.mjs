// What is particular to Feishu: its defaults, its kinds of message, its limits and its webhook.
import assert from "node:assert/strict";
import fs from "node:fs";
import { GUEST, OWNER, SCOPES } from "../rig/feishu/basics.mjs";
import { onFeishu } from "../rig/feishu/scenes.mjs";
import { freePort } from "../rig/http.mjs";
import { answerNewest, echo, faultOn, sleep, until } from "../rig/index.mjs";
import { call, cast, closeout } from "../rig/protocol.mjs";

const HOUR = 3_600_000;
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const delegate = call("delegate", { to: "builder", title: "Index", objective: "the-objective", doneWhen: "Done" });
const sessionOf = async (w, { id }) => (await w.gateway.json("why", id))[0].session;
const shown = (w, text) => until(`request with ${text}`, () => w.model.requests.find(({ raw }) => raw.includes(text)));

export default onFeishu({
  async "a look-up that gets a bare 404 does not cost the message"(w, { chat, feishu, ask }) {
    const earlier = feishu.say(chat.desks.cto, "from before the start");
    feishu.fault = ({ method, path }) => method === "GET" && path.endsWith(earlier.id) && { status: 404 };
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.cto, { quoting: earlier }));
    assert.ok(feishu.calls.some(({ fault }) => fault));
  },

  async "by default a group is one session, answers quote, and threads are answered in place"(w, stage) {
    const { chat, feishu, app, ask } = stage;
    const room = chat.desks.cto;
    for (const key of ["groupSessionScope", "replyInThread"]) delete chat.section[key];
    chat.section.groups[chat.desks.ko].groupSessionScope = "group_sender";
    await chat.start();
    const first = ask(room);
    const answer = feishu.messages.get((await chat.posted(room, first.ans)).id);
    assert.deepEqual([answer.parent?.id, answer.thread, answer.type], [first.id, undefined, "post"]);
    const inThread = ask(room, { under: first.stored });
    await chat.answered(inThread);
    const own = ask(chat.desks.ko);
    await chat.answeredOnce(own);
    for (const each of [first, inThread]) assert.equal(await sessionOf(w, each), `agent:cto:feishu:group:${room}`);
    assert.equal(await sessionOf(w, own), `agent:ko:feishu:group:${chat.desks.ko}:sender:${app.idOf(OWNER)}`);
  },

  async "groupAllowFrom admits groups, a wildcard entry admits none, and open needs no mention"(w, stage) {
    const { chat, app, ask } = stage;
    const { cto, ko } = chat.desks;
    const rules = { groups: { "*": {} }, groupAllowFrom: [cto], groupSenderAllowFrom: [app.idOf(OWNER)] };
    Object.assign(chat.section, rules);
    await chat.start();
    const mentions = [app];
    await chat.answeredOnce(ask(cto, { mentions }));
    await w.ignored(ask(cto), ask(ko, { mentions }), ask(cto, { mentions, from: GUEST }));
    chat.section.groupPolicy = "allowall";
    await w.reload();
    await chat.answeredOnce(ask(ko));
  },

  async "a long rich text comes in pieces, with its links, code, mentions and image"(w, { chat, feishu, app }) {
    app.fragmentBytes = 101;
    w.provider.models[0].input = ["text", "image"];
    await chat.start();
    const content = [
      [
        { tag: "at", user_id: "@_user_1" },
        { tag: "text", text: "汉".repeat(300) },
        { tag: "a", text: "it", href: "https://a.test" },
      ],
      [{ tag: "code_block", language: "GO", text: "a < b" }],
      [{ tag: "img", image_key: feishu.store("image", { bytes: PNG }) }],
    ];
    feishu.publish(chat.desks.cto, { type: "post", content: { title: "Plan", content }, mentions: [GUEST] });
    const { fresh, raw } = await shown(w, "Plan");
    for (const part of [GUEST, "汉".repeat(300), "[it](https://a.test)", "```go\na < b\n```"])
      assert.ok(fresh.includes(part), part);
    assert.ok(raw.includes(PNG.toString("base64")));
    assert.deepEqual(app.violations, []);
  },

  async "a quoted file, forwarded messages and a voice note reach the agent"(w, { chat, feishu, app, ask }) {
    const [room, direct] = [chat.desks.cto, chat.venue.direct()];
    chat.setRules(room, { requireMention: true });
    await chat.start();
    const file = feishu.attach(room, "file", { name: "notes.txt", bytes: Buffer.from("in-the-file") });
    assert.match((await w.modelSaw(ask(room, { quoting: file, mentions: [app] }))).fresh, /in-the-file/);

    const forwarded = [feishu.say(feishu.addChat("elsewhere", { bots: [] }), "the-forwarded-words", { from: GUEST })];
    feishu.publish(direct, { type: "merge_forward", content: "Merged and Forwarded Message", forwarded });
    assert.match((await shown(w, "the-forwarded-words")).fresh, /Gus: the-forwarded-words/);

    feishu.attach(direct, "audio", { bytes: Buffer.from("OggS\0\u0002OpusHead") });
    await shown(w, "voice.ogg");
    assert.match(await w.gateway.sql(".dump inbox"), /audio\/ogg/);
  },

  async "an image goes out as an image, and one that Feishu refuses as a file"(w, { chat, feishu, ask }) {
    fs.writeFileSync(w.workspace("cto", "chart.png"), PNG);
    fs.writeFileSync(w.workspace("cto", "broken.png"), "not an image");
    w.model.script = (request) => ({ text: `${echo(request).text}\nMEDIA: chart.png\nMEDIA: broken.png` });
    await chat.start();
    const question = ask(chat.desks.cto);
    await until("both files", () => feishu.botReplies(question).length === 3);
    assert.deepEqual(
      feishu.botReplies(question).map(({ type }) => type),
      ["post", "image", "file"],
    );
  },

  async "typing shows while the agent works, and is taken away"(w, { chat, ask }) {
    await chat.start();
    const gate = w.holdModel();
    const { stored } = ask(chat.desks.cto);
    await until("typing", () => stored.reactions[0]?.emoji === "Typing");
    gate.open();
    await until("its end", () => !stored.reactions.length);
  },

  async "a burst in one group waits for its five posts a second"(w, { chat, feishu, ask }) {
    feishu.postsPerSecond = 5;
    await chat.start();
    await chat.answeredOnce(...Array.from({ length: 12 }, () => ask(chat.desks.cto)));
  },

  async "once its uuid has lapsed, an unconfirmed answer is found in history by its words"(w, { chat, feishu, ask }) {
    w.model.script = (request) => ({ text: `**Done**: see [it](https://a.test). ${echo(request).text}` });
    await chat.start();
    feishu.fault = faultOn(({ name }) => name === "send", "hang-after", 1);
    const question = ask(chat.desks.cto);
    await chat.answered(question);
    await chat.stop();
    feishu.uuids.clear();
    await w.gateway.sql(`UPDATE outbox SET added_at = added_at - ${2 * HOUR}`);
    await chat.start();
    await chat.answered(ask(chat.desks.cto, { under: question.stored }));
    assert.equal(chat.posts(question, question.ans).length, 1);
  },

  async "a thread goes on when its root is recalled, and a recall during downtime is forgotten"(w, stage) {
    const { chat, feishu, ask } = stage;
    w.model.script = answerNewest;
    await chat.start();
    const root = chat.ask(chat.desks.cto, { before: "the password is zebra4417quartz" });
    await chat.answeredOnce(root);
    await chat.stop();
    chat.venue.remove(root);
    await chat.start();
    await until("forgetting", async () => !(await w.gateway.sql(".dump")).includes("zebra4417quartz"));
    await chat.answered(ask(root.room, { under: feishu.messages.get(root.id) }));
  },

  async "catching up reads the latest threads, and no idle old ones beyond them"(w, { chat, feishu, ask }) {
    feishu.clockOffset = -100 * HOUR;
    const roots = Array.from({ length: 60 }, () => feishu.say(chat.desks.cto, "old"));
    roots.forEach((root) => feishu.say(chat.desks.cto, "older reply", { under: root }));
    feishu.clockOffset = 0;
    await chat.start();
    await chat.answeredOnce(ask(chat.desks.ko));
    await chat.stop();
    const [missed, before] = [ask(chat.desks.cto, { under: roots.at(-15) }), feishu.calls.length];
    await chat.start();
    await chat.answeredOnce(missed);
    assert.ok(feishu.calls.length - before < 45, `${feishu.calls.length - before} calls`);
  },

  async "replies are caught up in a topic, and under a message that quotes another"(w, { chat, feishu, ask }) {
    const topics = chat.admit(feishu.addChat("topics", { mode: "topic" }), "ko");
    await chat.start();
    const roots = [ask(topics), ask(chat.desks.cto, { quoting: feishu.say(chat.desks.cto, "earlier") })];
    await chat.answeredOnce(...roots);
    await chat.stop();
    const missed = roots.map(({ room, stored }) => ask(room, { under: stored }));
    await chat.start();
    await chat.answeredOnce(...missed);
    for (const [i, root] of roots.entries()) assert.equal(chat.posts(root, missed[i].ans).length, 1);
  },

  async "with an app for each agent, work crosses to a group of the same people, and to no wider one"(w, stage) {
    const { chat, feishu, ask } = stage;
    const own = chat.venue.addBot("builder");
    chat.section.accounts = { builder: chat.venue.credentials(own) };
    w.config.bindings.find(({ agentId }) => agentId === "builder").match.accountId = "builder";
    for (const [agent, room] of Object.entries(chat.desks))
      feishu.chat(room).bots = [chat.venue.bots[agent === "builder" ? 1 : 0].app];
    await chat.start();
    for (const newcomer of [undefined, "Nadia"]) {
      if (newcomer) feishu.invite(chat.desks.builder, newcomer);
      await w.quiet();
      cast(w, { cto: [delegate, "Handed over.", "Checked, thanks."], builder: [closeout("Index")] });
      await chat.posted(ask(chat.desks.cto), "Checked, thanks.");
      assert.deepEqual(
        chat.posts(chat.desks.builder, "the-objective").map(({ bot }) => bot.account),
        ["builder"],
      );
    }
  },

  async "where a group is one session, a person still reaches a delegate in its own thread"(w, { chat, ask }) {
    for (const key of ["groupSessionScope", "replyInThread"]) delete chat.section[key];
    await chat.start();
    cast(w, { cto: [delegate, "Handed over.", "Noted.", "Noted."], builder: ["Which table?", "Thanks."] });
    ask(chat.desks.cto);
    const anchor = await chat.posted(chat.desks.builder, "the-objective");
    await chat.posted(anchor, "Which table?");
    const reply = chat.ask(anchor);
    await chat.posted(anchor, "Thanks.");
    assert.equal(await sessionOf(w, reply), `agent:builder:feishu:group:${anchor.room}:topic:${anchor.id}`);
  },

  async "a preview whose first send was never confirmed still becomes the answer"(w, { chat, feishu, ask }) {
    await chat.start();
    feishu.fault = faultOn(({ name }) => name === "send", "hang-after", 1);
    const question = ask(chat.desks.cto);
    w.model.script = () => ({ text: Array(500).fill("draft "), pause: () => sleep(100) });
    await chat.posted(question, "…");
    await chat.stop();
    w.model.script = echo;
    await chat.start();
    await chat.answeredOnce(question);
    assert.equal(chat.posts(question).length, 1);
  },

  async "with only the scopes for mentions, a mention is answered in its thread"(w, { chat, app, ask }) {
    app.scopes = SCOPES.filter((scope) => /send_as_bot|group_at_msg/.test(scope));
    await chat.start();
    const first = ask(chat.desks.cto, { mentions: [app] });
    await chat.answered(first);
    await chat.answered(ask(chat.desks.cto, { mentions: [app], under: first.stored }));
    assert.match((await w.gateway.run(["doctor"])).all, /lacks the scope im:message\.group_msg/);
  },

  async "an item of the bot's menu runs its command"(w, { chat, app }) {
    app.events = [...app.events, "application.bot.menu_v6"];
    await chat.start();
    const operator = { operator_id: { open_id: app.idOf(OWNER) } };
    await app.deliver("application.bot.menu_v6", { operator, event_key: "help" });
    await chat.posted(chat.venue.direct(), "stop");
  },

  async "a webhook answers the check of its address, and takes only signed events"(w, { chat, app, ask }) {
    const [webhookPort, token, key] = [await freePort(), "verification-token", "the-encrypt-key"];
    Object.assign(chat.section, { connectionMode: "webhook", webhookPort, verificationToken: token, encryptKey: key });
    app.webhook = { url: `http://127.0.0.1:${webhookPort}/feishu/events`, token, key };
    await w.startUnconnected();
    await w.gateway.logged(/\[feishu:default\] connected/);
    const check = { type: "url_verification", token, challenge: "c1" };
    assert.deepEqual((await app.callWebhook(check)).body, { challenge: "c1" });
    await chat.answeredOnce(ask(chat.desks.cto));
    const event = { header: { token, event_type: "im.chat.updated_v1" }, event: {} };
    const tries = [[event], [event, { "x-lark-signature": "0" }], [{ ...check, token: "wrong" }]];
    const answers = await Promise.all(tries.map((args) => app.callWebhook(...args)));
    assert.deepEqual([answers.map(({ status }) => status), app.connects], [[200, 401, 401], 0]);
  },
});
