// Polling, and sending once where Telegram has no means for it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { faultOn, forever, Gate, method, saying, sleep, until } from "../rig/index.mjs";
import { GUEST, now } from "../rig/telegram/basics.mjs";
import { marked } from "../rig/telegram/entities.mjs";
import { onTelegram } from "../rig/telegram/stage.mjs";

const NOT_FOUND = { error: "Bad Request: message to edit not found" };

export default onTelegram({
  async "a new token, and update ids that start again lower, hide no message"(w, t) {
    const second = t.telegram.addBot("second");
    const group = t.group(undefined, { type: "group" });
    await t.start();
    for (const chat of [t.dm, group]) await t.answeredOnce(t.ask(chat));
    await t.stop();
    t.bot.restartUpdateIds();
    const lower = t.ask(t.dm);
    await t.start();
    await t.answeredOnce(lower);

    // The new bot numbers its messages as the old one did.
    second.updates = [];
    second.lastMessageId = 100;
    second.restartUpdateIds();
    t.section.botToken = second.token;
    await w.reload();
    await until("poll of the new bot alone", () => second.listening && !t.bot.listening);
    group.members.delete(t.bot.id);
    for (const chat of [t.telegram.dm(second), group])
      assert.equal((await t.answeredOnce(t.ask(chat))).from.id, second.id);
  },

  async "one token has one poller, and a rival is reported"(w, t) {
    t.bot.webhook = "https://example.com/hook";
    t.section.accounts = { default: {}, twin: { botToken: t.bot.token } };
    const waiting = t.ask(t.dm);
    await t.start();
    await t.answeredOnce(waiting);
    for (const textChunkLimit of [3000, 2000])
      await w.reload(() => ((t.section.textChunkLimit = textChunkLimit), w.save()));
    await t.answeredOnce(t.ask(t.dm));
    assert.deepEqual(
      t.telegram.calls.filter(({ error }) => error),
      [],
    );

    await t.bot.poll({}, forever());
    await w.gateway.logged(/Conflict.*Another program, such as OpenClaw, uses this token/);
    await t.answeredOnce(t.ask(t.dm));
  },

  async "after more than a day away, the owner is told that messages may be lost"(w, t) {
    await t.start();
    await t.answeredOnce(t.ask(t.dm));
    await t.stop("SIGTERM");
    const away = 30 * 3_600_000;
    await w.gateway.sql(`UPDATE listeners SET first_at = first_at - ${away}, heard_until = heard_until - ${away}`);
    await t.start();
    await t.posted("24 hours", t.dm);
  },

  async "a poll that hangs is replaced"(w, t) {
    t.telegram.fault = faultOn(method("getUpdates"), "hang-after", 1);
    const question = t.ask(t.dm);
    await t.start();
    await t.answeredOnce(question);
    assert.match(w.gateway.output, /getUpdates: /);
  },

  async "an update is confirmed only once it is stored"(w, t) {
    await t.start();
    await t.answeredOnce(t.ask(t.dm));
    let stored;
    t.telegram.fault = async ({ method, args }) => {
      if (method !== "getUpdates" || !args.offset) return;
      stored ??= await w.gateway.sql(`SELECT count(*) FROM messages WHERE text = '${question.ask}'`);
    };
    const question = t.ask(t.dm);
    await t.answeredOnce(question);
    assert.equal(stored, "1\n");
  },

  async "a send whose answer is lost is found among other people's messages, and is not repeated"(w, t) {
    const chats = [t.dm, t.group(), t.group(undefined, { type: "group" })];
    await t.start();
    for (const chat of chats) {
      t.telegram.fault = ({ method }) => {
        if (method !== "sendMessage") return undefined;
        for (let i = 0; chat !== t.dm && i < 12; i++) t.telegram.say(chat, "chatter", { from: GUEST });
        return "reset-after";
      };
      const question = t.ask(chat);
      await t.posted(question.ans);
      await t.posted(t.ask(chat).ans);
      assert.equal((await t.answeredOnce(question)).text, question.ans);
    }
  },

  async "the search for a lost send changes no words of another message of the bot's"(w, t) {
    const other = (buttons = []) => t.dm.add({ from: t.bot.user, text: "from another program", entities: [], buttons });
    const early = t.ask(t.dm, { date: now() - 60 });
    const card = other([[{ text: "Open", url: "https://example.com" }]]);
    t.telegram.fault = faultOn(method("sendMessage"), { status: 502 }, 1);
    await t.start();
    assert.match((await t.answeredOnce(early)).text, /may be a repeat/);
    assert.deepEqual([card.versions, card.buttons.length], [[], 1]);

    let meanwhile;
    t.telegram.fault = ({ method }) => {
      if (method === "sendMessage" && !meanwhile) return ((meanwhile = other()), { status: 502 });
    };
    assert.match((await t.answeredOnce(t.ask(t.dm))).text, /may be a repeat/);
    assert.deepEqual([meanwhile.text, meanwhile.buttons], ["from another program", []]);
  },

  async "the first send after a restart is found too"(w, t) {
    await t.start();
    const [gate, question] = [w.holdModel(), t.ask(t.dm)];
    await w.modelSaw(question);
    await sleep(1_000);
    await t.stop();
    gate.open();
    t.telegram.fault = faultOn(method("sendMessage"), "reset-after", 1);
    await t.start();
    await until("the search", () => t.telegram.callsTo("editMessageText").length);
    await t.answeredOnce(question);
  },

  async "a lost send with links, code and odd spacing is known by its words"(w, t) {
    w.model.script = saying(
      "**See**  [the page](https://example.com/?a=1&b=2) & <b>\n\n```js\nif (a < b)\trun();\n```",
    );
    t.telegram.fault = faultOn(method("sendMessage"), "reset-after", 1);
    await t.start();
    const answer = await t.answeredOnce(t.ask(t.dm));
    assert.deepEqual([t.telegram.botMessages(), answer.buttons], [[answer], []]);
  },

  async "a server that has only the basic methods is enough"(w, t) {
    const basic = ["getMe", "getUpdates", "sendMessage"];
    t.telegram.fault = ({ method }) => (basic.includes(method) ? undefined : { code: 404, error: "Not Found" });
    t.section.autoThread = true;
    const chats = [t.dm, t.group(), t.group(undefined, { type: "forum" })];
    await t.start();
    for (const chat of chats) await t.answeredOnce(t.ask(chat));
  },

  async "a kill while a send is under way repeats nothing, and a card keeps its buttons"(w, t) {
    w.model.script = ({ results }) => ({
      ...(!results.length && {
        calls: [{ name: "exec", args: { command: "true", elevated: true, reason: "Needed" } }],
      }),
    });
    t.telegram.fault = faultOn(({ args }) => args.reply_markup, "hang-after", 1);
    await t.start();
    t.ask(t.dm);
    const card = await until("card", () => t.telegram.botMessages().find(({ buttons }) => buttons.length));
    await t.stop();
    await t.start();
    await until("the search", () => t.telegram.callsTo("editMessageText").length);
    await w.quiet();
    assert.deepEqual(
      t.telegram.botMessages().filter(({ buttons }) => buttons.length),
      [card],
    );
  },

  async "where no send is confirmed or found, the words show twice at most, and the second says so"(w, t) {
    let failures = 5;
    t.telegram.fault = ({ method }) => {
      if (method === "editMessageReplyMarkup") return NOT_FOUND;
      return method === "sendMessage" && failures-- > 2 ? "error-after" : undefined;
    };
    await t.start();
    const question = t.ask(t.dm);
    await t.posted(question.ans);
    await t.posted(t.ask(t.dm).ans);
    const texts = t.postsWith(question.ans).map(({ text }) => text);
    assert.deepEqual(texts, [question.ans, `(This may be a repeat.)\n${question.ans}`]);
  },

  async "an upload whose answer is lost is not repeated"(w, t) {
    fs.writeFileSync(w.workspace("cos", "report.txt"), "findings");
    w.model.script = saying("MEDIA: report.txt");
    t.telegram.fault = faultOn(method("sendDocument"), "reset-after", 1);
    await t.start();
    t.ask(t.dm);
    await until("the search", () => t.telegram.callsTo("editMessageCaption").length);
    await w.quiet();
    assert.equal(t.telegram.botMessages().filter(({ file }) => file).length, 1);
  },

  async "flood waits are sat out however many they are, and hold back only their chat"(w, t) {
    const group = t.group();
    const toGroup = ({ method, args }) => method === "sendMessage" && args.chat_id === group.id;
    const lifted = new Gate();
    let waits = 0;
    t.telegram.fault = (call) =>
      toGroup(call) && ++waits <= 7 ? lifted.opened.then(() => ({ retryAfter: 1 })) : undefined;
    await t.start();
    const held = t.ask(group);
    await until("first try", () => waits);
    await t.posted(t.ask(t.dm).ans);
    lifted.open();
    assert.equal((await t.answeredOnce(held)).text, held.ans);
    assert.equal(t.telegram.calls.filter(toGroup).length, 8);
  },

  async "an address in angle brackets is kept, and refused markup goes out as plain text"(w, t) {
    w.model.script = saying("Write to <ada@example.com> & **see** [the page](https://example.com/?a=1&b=2) or `<b>`");
    await t.start();
    const rich = await t.answeredOnce(t.ask(t.dm));
    assert.match(rich.text, /^Write to <?ada@example.com>? & see the page or <b>/);
    assert.deepEqual(
      ["bold", "code"].flatMap((type) => marked(rich, type)),
      ["see", "<b>"],
    );
    assert.ok(rich.entities.some(({ url }) => url === "https://example.com/?a=1&b=2"));

    t.telegram.fault = faultOn(({ args }) => args.parse_mode, { error: "Bad Request: in words of tomorrow" });
    const plain = await t.answeredOnce(t.ask(t.dm));
    assert.ok(plain.text.includes("& see the page (https://example.com/?a=1&b=2) or <b>"));
  },

  async "an answer to someone who has blocked the bot is parked, and a refused token stops the account"(w, t) {
    await t.start();
    t.dm.blocked = true;
    t.ask(t.dm);
    await w.gateway.logged(/cannot be delivered: .*blocked by the user/);
    assert.equal(t.telegram.callsTo("sendMessage").length, 1);
    t.bot.token = "7000000001:revoked";
    t.telegram.dropPolls();
    await w.gateway.logged(/Telegram refuses the token: copy it again from @BotFather/);
  },

  async "a group that becomes a supergroup keeps its rules and its session"(w, t) {
    const group = t.group(undefined, { type: "group" });
    await t.start();
    const gate = w.holdModel();
    const first = t.ask(group);
    await w.modelSaw(first);
    const supergroup = t.telegram.migrate(group);
    gate.open();
    assert.equal((await t.answeredOnce(first)).chat, supergroup);
    assert.equal((await t.answeredOnce(t.ask(supergroup))).chat, supergroup);
    assert.deepEqual(await t.sessions(), [`agent:cos:telegram:group:${group.id}`]);
    assert.match((await w.gateway.run(["doctor"])).all, new RegExp(`Put ${supergroup.id} in its place`));
  },
});
