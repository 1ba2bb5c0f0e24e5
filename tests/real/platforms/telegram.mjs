// grammY and OpenClaw against the simulated Telegram.
import assert from "node:assert/strict";
import { agentOf, until } from "../../e2e/rig/index.mjs";
import { GUEST, OWNER } from "../../e2e/rig/telegram/basics.mjs";
import { marked } from "../../e2e/rig/telegram/entities.mjs";
import { Telegram } from "../../e2e/rig/telegram/server.mjs";
import { sdk, startOpenClaw } from "../peers.mjs";

const { Bot, InlineKeyboard, InputFile } = sdk("grammy");

async function stage(w) {
  const telegram = w.keep(await Telegram.start());
  const bot = telegram.addBot("default");
  const forum = telegram.addGroup("Crew", { type: "forum" });
  const posted = (chat, text) =>
    until(`post of "${text}"`, () => telegram.botMessages(chat).find((m) => m.text.includes(text)), w.patience);
  const client = () => new Bot(bot.token, { client: { apiRoot: telegram.url } });
  return { telegram, bot, forum, posted, client };
}

export default {
  async "grammY hears commands, topics, edits, files and presses, and answers each"(w) {
    const { telegram, bot, forum, posted, client } = await stage(w);
    const grammy = client();
    const reply_markup = new InlineKeyboard().text("Yes", "yes");
    grammy.command("card", (ctx) => ctx.reply("<b>Sure?</b> 1 &lt; 2", { parse_mode: "HTML", reply_markup }));
    grammy.callbackQuery("yes", (ctx) => Promise.all([ctx.answerCallbackQuery(), ctx.editMessageText("done")]));
    grammy.on("edited_message", (ctx) => ctx.reply(`now ${ctx.msg.text}`));
    grammy.on("message::mention", (ctx) => ctx.react("👀").then(() => ctx.reply(ctx.entities("mention")[0].text)));
    grammy.on("message:voice", async (ctx) => {
      const response = await fetch(`${telegram.url}/file/bot${bot.token}/${(await ctx.getFile()).file_path}`);
      await ctx.replyWithDocument(new InputFile(Buffer.from(await response.arrayBuffer()), "a.ogg"), {
        caption: "back",
      });
    });
    const running = grammy.start();
    await until("poll", () => bot.listening);

    const topic = telegram.addTopic(forum, "Plans");
    telegram.say(forum, `/card@${bot.username}`, { topic });
    const card = await posted(forum, "Sure? 1 < 2");
    assert.deepEqual([card.topic, marked(card, "bold")], [topic, ["Sure?"]]);
    const press = telegram.press(card, "Yes");
    await until("answer to the press", () => press.answered && card.text === "done" && !card.buttons.length);
    const hello = telegram.say(forum, `🎉 @${bot.username} hi`);
    assert.equal((await posted(forum, bot.username)).text, `@${bot.username}`);
    assert.equal(hello.reaction, "👀");
    telegram.edit(hello, "changed");
    await posted(forum, "now changed");
    const sound = Buffer.from([0, 255, 13, 10, 128]);
    telegram.say(telegram.dm(bot), "", { media: { voice: telegram.addFile(sound, { duration: 1 }) } });
    assert.deepEqual((await posted(telegram.dm(bot), "back")).file, { name: "a.ogg", bytes: sound });
    await grammy.stop();
    await running;
    assert.deepEqual(bot.updates, []);
  },

  async "grammY understands the refusals"(w) {
    const { telegram, bot, forum, client } = await stage(w);
    const { api } = client();
    const refused = (call, error_code, description) => assert.rejects(call, { error_code, description });
    await refused(api.sendMessage(forum.id, "<a@b.c>", { parse_mode: "HTML" }), 400, /can't parse entities/);
    await refused(api.sendMessage(forum.id, "x", { message_thread_id: 1 }), 400, /thread not found/);
    await refused(api.sendMessage(GUEST.id, "x"), 403, /can't initiate/);
    const { message_thread_id } = await api.createForumTopic(forum.id, "Task");
    const sent = await api.sendMessage(forum.id, "x", { message_thread_id });
    await refused(api.editMessageText(forum.id, sent.message_id, "x"), 400, /not modified/);
    const first = refused(api.getUpdates({ timeout: 30 }), 409, /other getUpdates/);
    await until("poll", () => bot.listening);
    await api.getUpdates();
    await first;
    telegram.fault = () => ({ retryAfter: 40 });
    await assert.rejects(api.getMe(), { error_code: 429, parameters: { retry_after: 40 } });
  },

  async "OpenClaw answers a DM, a mention and a topic's agent, and pairs a stranger"(w) {
    const { telegram, bot, forum, posted } = await stage(w);
    const topic = telegram.addTopic(forum, "Build");
    const groups = { [forum.id]: { topics: { [topic]: { agentId: "builder", requireMention: false } } } };
    const section = { botToken: bot.token, apiRoot: telegram.url, allowFrom: [OWNER.id], groups };
    startOpenClaw(w, section, { bindings: [{ agentId: "cos", match: { channel: "telegram", accountId: "default" } }] });
    await until("poll", () => bot.polls, w.patience);

    telegram.say(telegram.dm(bot), "ask-1");
    await posted(telegram.dm(bot), "ans-1");
    telegram.say(forum, `@${bot.username} ask-2`);
    assert.equal((await posted(forum, "ans-2")).topic, undefined);
    telegram.say(forum, "ask-3", { topic });
    assert.equal((await posted(forum, "ans-3")).topic, topic);
    assert.equal(agentOf(w.requestsFor({ ask: "ask-3" })[0]), "builder");
    telegram.say(telegram.dm(bot, GUEST), "hello");
    await posted(telegram.dm(bot, GUEST), "pairing approve");
    assert.ok(bot.commands.length > 0);
    const refusals = telegram.calls.filter(({ error }) => error).map(({ method, error }) => `${method}: ${error}`);
    assert.deepEqual(refusals, []);
    console.log([...new Set(telegram.calls.map(({ method }) => method))].join(" "));
  },
};
