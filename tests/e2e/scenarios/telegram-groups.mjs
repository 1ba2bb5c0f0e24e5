// Who is answered in groups and topics, where, and in which session.
import assert from "node:assert/strict";
import { agentOf, faultOn, method, until } from "../rig/index.mjs";
import { cronJob, LAYOUTS } from "../rig/openclaw.mjs";
import { call, cast, closeout } from "../rig/protocol.mjs";
import { ANONYMOUS, GUEST, OWNER } from "../rig/telegram/basics.mjs";
import { onTelegram } from "../rig/telegram/stage.mjs";

const FORUM = { type: "forum" };
const bind = (w, agentId, id) =>
  w.config.bindings.push({ agentId, match: { channel: "telegram", peer: { kind: "group", id } } });

export default onTelegram({
  async "sessions have OpenClaw's keys, and replyToMode only quotes"(w, t) {
    Object.assign(t.section, { replyToMode: "all", allowFrom: [OWNER.id] });
    t.bot.hasTopics = true;
    const [group, forum] = [t.group(), t.group(undefined, FORUM)];
    const [topic, dmTopic] = [t.telegram.addTopic(forum, "Plans"), t.telegram.addTopic(t.dm, "Trip")];
    await t.start();
    const first = t.ask(group);
    const answer = await t.answeredOnce(first);
    assert.equal(answer.replyTo, first);
    const reply = t.ask(group, { replyTo: answer });
    const others = [t.ask(forum), t.ask(forum, { topic }), t.ask(t.dm), t.ask(t.dm, { topic: dmTopic })];
    for (const question of [reply, ...others]) assert.equal((await t.answeredOnce(question)).topic, question.topic);
    const keys = [
      "main",
      `main:thread:${OWNER.id}:${dmTopic}`,
      `telegram:group:${group.id}`,
      `telegram:group:${forum.id}:topic:1`,
      `telegram:group:${forum.id}:topic:${topic}`,
    ];
    assert.deepEqual(await t.sessions(), keys.map((key) => `agent:cos:${key}`).sort());
  },

  async "an answer in General stays there, though typing there names topic 1"(w, t) {
    const forum = t.group(undefined, FORUM);
    await t.start();
    const gate = w.holdModel();
    const question = t.ask(forum);
    const typing = await until("typing", () => t.telegram.callsTo("sendChatAction")[0]);
    assert.equal(typing.args.message_thread_id, 1);
    gate.open();
    const answer = await t.answeredOnce(question);
    assert.deepEqual([answer.chat, answer.topic], [forum, undefined]);
    assert.deepEqual(
      t.telegram.calls.filter(({ error }) => error),
      [],
    );
  },

  async "an answer keeps its topic through a kill, and goes nowhere else if the topic has gone"(w, t) {
    const forum = t.group(undefined, FORUM);
    const topic = t.telegram.addTopic(forum, "Plans");
    t.telegram.fault = faultOn(method("sendMessage"), { retryAfter: 100 }, 1);
    await t.start();
    const question = t.ask(forum, { topic });
    await until("first try", () => t.telegram.callsTo("sendMessage").length);
    await w.quiet();
    await t.stop();
    await t.start();
    assert.equal((await t.answeredOnce(question)).topic, topic);

    const orphan = t.ask(forum, { topic });
    forum.topics.delete(topic);
    await w.gateway.logged(/cannot be delivered: .*thread not found/);
    assert.deepEqual(t.postsWith(orphan.ans), []);
  },

  async "a topic has its own agent and rules, and inherits its group's"(w, t) {
    const rules = { systemPrompt: "prompt-of-the-group" };
    const forum = t.group(rules, FORUM);
    const [own, bound, plain, off] = ["Own", "Bound", "Plain", "Off"].map((name) => t.telegram.addTopic(forum, name));
    rules.topics = {
      "*": { requireMention: false },
      1: { requireMention: true },
      [own]: { agentId: "builder" },
      [off]: { enabled: false },
    };
    bind(w, "cto", forum.id);
    bind(w, "ko", `${forum.id}:topic:${bound}`);
    await t.start();
    const refused = [t.ask(forum), t.ask(forum, { topic: off })];
    for (const [topic, agent] of [
      [own, "builder"],
      [bound, "ko"],
      [plain, "cto"],
    ]) {
      const question = t.ask(forum, { topic });
      await t.posted(question.ans);
      assert.equal(agentOf(w.requestsFor(question)[0]), agent);
      assert.ok(w.requestsFor(question)[0].system.includes("prompt-of-the-group"));
    }
    await w.ignored(...refused);
  },

  async "the notice that a bot made a topic is no reply to it, but a real reply is a mention"(w, t) {
    const forum = t.group({ requireMention: true }, FORUM);
    const topic = t.telegram.addTopic(forum, "Made by the bot", t.bot.user);
    await t.start();
    const answer = await t.answeredOnce(t.ask(forum, { topic, before: `@${t.bot.username.toUpperCase()}` }));
    await w.ignored(t.ask(forum, { topic }));
    await t.answeredOnce(t.ask(forum, { replyTo: answer }));
  },

  async "groupPolicy and its lists are about senders"(w, t) {
    const stranger = { id: 77, is_bot: false, first_name: "Eve" };
    const free = { requireMention: false };
    const [usual, open, own] = [free, { ...free, groupPolicy: "open" }, { ...free, allowFrom: [`tg:${GUEST.id}`] }].map(
      (rules) => t.group(rules),
    );
    const unlisted = t.telegram.addGroup("Unlisted");
    const anonymous = { from: ANONYMOUS, extra: { sender_chat: usual.facts } };
    t.section.allowFrom.push(ANONYMOUS.id);
    await t.start();
    const check = async (admitted, refused) => {
      await w.ignored(...refused.map(([chat, fields]) => t.ask(chat, fields)));
      for (const [chat, from] of admitted) await t.posted(t.ask(chat, { from }).ans);
    };
    await check(
      [
        [usual, OWNER],
        [open, stranger],
        [own, GUEST],
      ],
      [[usual, { from: GUEST }], [usual, anonymous], [own], [unlisted]],
    );
    t.section.groupAllowFrom = [GUEST.id];
    await w.reload();
    await check([[usual, GUEST]], [[usual]]);
    t.section.groupPolicy = "open";
    await w.reload();
    await check(
      [[usual, stranger]],
      [
        [unlisted, { before: `@${t.bot.username}` }],
        [own, { from: stranger }],
      ],
    );
  },

  async "with no list of senders, a group that is named admits all, and the wildcard nobody"(w, t) {
    delete t.section.allowFrom;
    const named = t.group();
    t.section.groups["*"] = { requireMention: false };
    const other = t.telegram.addGroup("Other");
    await t.start();
    await t.answeredOnce(t.ask(named, { from: GUEST }));
    await w.ignored(t.ask(other));
    assert.match((await w.gateway.run(["doctor"])).all, /answers nobody in groups that are not listed/);
  },

  async "two bots that answer each other are stopped"(w, t) {
    const rival = t.telegram.addBot("rival");
    t.bot.hearsBots = true;
    const group = t.group({ requireMention: true, groupPolicy: "open" });
    w.setLimits({ botTurns: 3 });
    await t.start();
    let last = t.ask(group, { from: rival.user, before: `@${t.bot.username}` });
    for (let round = 0; round < 12; round++) {
      await w.quiet();
      const [answer] = t.postsWith(last.ans);
      if (!answer) break;
      last = t.ask(group, { from: rival.user, replyTo: answer, before: `@${t.bot.username}` });
    }
    assert.equal(w.model.requests.length, 3);
  },

  async "with autoThread a task in General gets a topic, or a chain of replies when there can be none"(w, t) {
    t.section.autoThread = true;
    const forum = t.group(undefined, FORUM);
    await t.start();
    const root = t.ask(forum, { before: `@${t.bot.username} ${"长".repeat(200)}` });
    const { topic } = await t.answeredOnce(root);
    assert.match(forum.topics.get(topic).name, /^长+…$/);
    assert.equal((await t.posted("→ ")).replyTo, root);
    await t.stop();
    await t.start();
    const next = t.ask(forum, { topic });
    assert.equal((await t.answeredOnce(next)).topic, topic);
    assert.ok(w.requestsFor(next)[0].all.includes(root.ans));

    // The topic is deleted under a turn, the answer to a new one is lost, and the bot loses its right.
    const orphan = t.ask(forum, { topic });
    forum.topics.delete(topic);
    assert.equal((await t.answeredOnce(orphan)).topic, undefined);
    t.telegram.fault = faultOn(method("createForumTopic"), "reset-after");
    const unlucky = t.ask(forum);
    assert.equal((await t.answeredOnce(unlucky)).replyTo, unlucky);
    t.telegram.fault = undefined;
    forum.join(t.bot);
    const chained = t.ask(forum);
    assert.equal((await t.answeredOnce(chained)).replyTo, chained);
    t.telegram.say(forum, "/help");
    await t.posted("status");
    assert.equal(t.telegram.callsTo("createForumTopic").length, 3);
  },

  async "what is asked in a group with a member whom the bot cannot name stays there"(w, t) {
    const stranger = { id: 77, is_bot: false, first_name: "Eve" };
    const [asking, desk] = [t.group(), t.group(undefined, { people: [stranger] })];
    bind(w, "cto", asking.id);
    bind(w, "builder", desk.id);
    const delegate = (title) => call("delegate", { to: "builder", title, objective: title, doneWhen: "Done" });
    await t.start();
    for (const [title, where] of [
      ["first-task", asking],
      ["second-task", desk],
    ]) {
      cast(w, { cto: [delegate(title), "Handed over.", `${title} checked`], builder: [closeout(title)] });
      assert.match((await w.modelSaw(t.ask(asking))).fresh, /private: /);
      await t.posted(`${title} checked`);
      assert.equal(t.postsWith(title, desk).length > 0, where === desk);
      // Once she has joined the other group too, both lists are complete and the same.
      for (const group of [desk, asking]) t.telegram.setMember(group, stranger);
      await w.quiet();
    }
  },

  async "a job's result reaches a topic of a listed group, and the owner's private chat"(w, t) {
    const forum = t.group(undefined, FORUM);
    const topic = t.telegram.addTopic(forum, "Reports");
    const job = (name, to) => cronJob(name, `ask-${name}`, { delivery: { mode: "announce", channel: "telegram", to } });
    LAYOUTS["JSON files"].jobs(w, [job("topic", `${forum.id}:topic:${topic}`), job("owner", String(OWNER.id))]);
    w.save();
    await w.gateway.cli("import", "openclaw");
    await t.start();
    for (const name of ["topic", "owner"]) await w.gateway.cli("cron", "run", name);
    assert.equal((await t.posted("ans-topic", forum)).topic, topic);
    await t.posted("ans-owner", t.dm);
  },

  async "a reply to any part of an answer continues its task"(w, t) {
    Object.assign(t.section, { autoThread: true, textChunkLimit: 40 });
    const group = t.group();
    w.model.script = ({ fresh }) => ({
      text: `${"word ".repeat(20)}${/ask-\d+/.exec(fresh)[0].replace("ask", "ans")}`,
    });
    await t.start();
    const root = t.ask(group);
    const lastPart = await t.answeredOnce(root);
    await t.answeredOnce(t.ask(group, { replyTo: lastPart }));
    assert.deepEqual(await t.sessions(), [`agent:cos:telegram:group:${group.id}:thread:${root.id}`]);
  },

  async "a person's DMs with two bots are kept apart, and `direct` limits one person's"(w, t) {
    const second = t.venue.addBot("second").own;
    t.section.accounts = { default: {}, second: { botToken: second.token } };
    t.section.allowFrom.push(GUEST.id);
    t.section.direct = { [GUEST.id]: { tools: { deny: ["read"] } } };
    w.config.bindings.push({ agentId: "cto", match: { channel: "telegram", accountId: "second" } });
    await t.start();
    const questions = [t.ask(t.dm), t.ask(t.telegram.dm(second)), t.ask(t.telegram.dm(t.bot, GUEST))];
    assert.equal(questions[0].id, questions[1].id);
    for (const question of questions) assert.equal((await t.answeredOnce(question)).chat, question.chat);
    const requests = questions.map((question) => w.requestsFor(question)[0]);
    assert.deepEqual(requests.map(agentOf), ["cos", "cto", "cos"]);
    assert.ok(!requests[1].all.includes(questions[0].ask));
    assert.deepEqual(
      requests.map(({ tools }) => tools.includes("read")),
      [true, true, false],
    );
  },
});
