// discord.js and OpenClaw against the simulated Discord.
import assert from "node:assert/strict";
import { once } from "node:events";
import { GUEST, GUILD, OWNER, Right, Type } from "../../e2e/rig/discord/basics.mjs";
import { click, slashCommand } from "../../e2e/rig/discord/interactions.mjs";
import { Discord } from "../../e2e/rig/discord/server.mjs";
import { agentOf, until } from "../../e2e/rig/index.mjs";
import { sdk, startOpenClaw } from "../peers.mjs";

const { Client, Partials } = sdk("discord.js");

async function stage(w) {
  const discord = w.keep(await Discord.start());
  const bot = discord.addBot("default");
  const room = discord.addChannel(discord.nextId(), "cto");
  const posted = (channel, text) =>
    until(`post of "${text}"`, () => discord.botMessages(channel).find((m) => m.content.includes(text)), w.patience);
  const login = async () => {
    const client = new Client({ intents: 46593, partials: [Partials.Channel], rest: { api: `${discord.origin}/api` } });
    w.keep({ close: () => client.destroy() });
    await Promise.all([once(client, "clientReady"), client.login(bot.token)]);
    return client;
  };
  return { discord, bot, room, posted, login };
}

export default {
  async "discord.js hears messages, files, presses and commands, and answers each"(w) {
    const { discord, bot, room, posted, login } = await stage(w);
    const client = await login();
    await client.application.commands.set([{ name: "status", description: "How things stand" }]);
    const components = [{ type: 1, components: [{ type: 2, style: 1, label: "Yes", custom_id: "yes" }] }];
    client.on("interactionCreate", (i) =>
      i.isButton() ? i.update({ content: "done", components: [] }) : i.reply({ content: i.commandName, flags: 64 }),
    );
    client.on("messageUpdate", (_, message) => message.author.bot || message.reply(`now ${message.content}`));
    client.on("messageCreate", async (message) => {
      if (message.author.bot) return;
      if (message.attachments.size) return message.reply({ content: "back", files: [message.attachments.first().url] });
      await message.react("👀");
      const thread = await message.startThread({ name: "Task" });
      await thread.send({ content: `Sure, ${message.member.displayName}?`, components });
    });

    const root = discord.say(room, `${bot.mention} hello`);
    const card = await posted(root.id, "Sure, owner?");
    assert.deepEqual(root.reactions, ["👀"]);
    click(discord, card, "Yes");
    await until("the changed card", () => card.content === "done" && !card.components.length);
    slashCommand(discord, bot, room, "status");
    await until("a private answer", () => discord.ephemeral[0]?.content === "status");
    discord.reword(root, "changed");
    assert.equal((await posted(room, "now changed")).message_reference.message_id, root.id);
    const sound = Buffer.from([0, 255, 13, 10, 128]);
    discord.say(discord.directWith(OWNER), "", { attachments: [discord.attach("a.ogg", "audio/ogg", sound)] });
    const [file] = (await posted(discord.directWith(OWNER), "back")).attachments;
    assert.deepEqual([file.filename, discord.files.get(file.id).bytes], ["a.ogg", sound]);
  },

  async "discord.js resumes a session, and begins a new one when it must"(w) {
    const { discord, bot, room, login } = await stage(w);
    discord.heartbeatMs = 300;
    const heard = [];
    (await login()).on("messageCreate", (message) => heard.push(message.content));
    await until("heartbeat", () => discord.heartbeats.length);
    bot.reset(4000);
    discord.say(room, "while away");
    await until("replay", () => heard.length);
    assert.deepEqual([heard, bot.identifies, bot.resumes], [["while away"], 1, 1]);
    bot.signal(9, false);
    await until("a new session", () => bot.identifies === 2);
  },

  async "discord.js agrees on rights, history, webhooks, forums, limits and refusals"(w) {
    const { discord, bot, room, login } = await stage(w);
    const forum = discord.addChannel(discord.nextId(), "ideas", { type: Type.forum });
    discord.grant(bot, Right.webhooks);
    discord.makePrivate(room, []);
    const client = await login();
    const channel = client.channels.cache.get(room);
    for (const user of [bot.id, GUEST]) {
      const rights = channel.permissionsFor(await channel.guild.members.fetch(user));
      assert.equal(rights.has(Right.view) ? rights.bitfield : 0n, discord.rights(user, discord.channel(room)));
    }
    const send = (n) => channel.send({ content: `post ${n}`, nonce: `n${n}`, enforceNonce: true });
    const first = await send(0);
    assert.equal((await send(0)).id, first.id);
    for (let n = 1; n < 7; n++) await send(n);
    assert.ok(!discord.calls.some(({ status }) => status === 429), "the headers did not keep it within the limit");
    assert.equal((await channel.messages.fetch({ limit: 3 })).first().content, "post 6");

    const thread = await first.startThread({ name: "Task" });
    const hook = await channel.createWebhook({ name: "crew" });
    const said = await hook.send({ content: "as CTO", username: "CTO", threadId: thread.id });
    assert.equal((await hook.editMessage(said, { content: "edited", threadId: thread.id })).author.username, "CTO");
    discord.archive(thread.id);
    assert.deepEqual([...(await channel.threads.fetchArchived()).threads.keys()], [thread.id]);
    const post = await client.channels.cache.get(forum).threads.create({ name: "Idea", message: { content: "x" } });
    assert.equal((await post.fetchStarterMessage()).content, "x");

    await assert.rejects(thread.send("x".repeat(2001)), { code: 50035 });
    await assert.rejects(channel.guild.members.list(), { code: 50001 });
    await thread.send("@everyone");
    await thread.send({ content: "@everyone", allowedMentions: { parse: [] } });
    assert.equal(discord.massPings.length, 1);
  },

  async "OpenClaw answers a DM, a mention and an automatic thread, and pairs a stranger"(w) {
    const { discord, bot, room, posted } = await stage(w);
    const build = discord.addChannel(discord.nextId(), "build");
    const channels = { [room]: {}, [build]: { requireMention: false, autoThread: true } };
    const section = { token: bot.token, allowFrom: [OWNER], guilds: { [GUILD]: { channels } } };
    const bindings = [
      { agentId: "builder", match: { channel: "discord", peer: { kind: "channel", id: build } } },
      { agentId: "cos", match: { channel: "discord", accountId: "default" } },
    ];
    startOpenClaw(w, section, { bindings, env: { DISCORD_API_URL: discord.url } });
    await until("session", () => bot.sockets.size, 3 * w.patience);

    discord.say(discord.directWith(OWNER), "ask-1");
    await posted(discord.directWith(OWNER), "ans-1");
    discord.say(room, `${bot.mention} ask-2`);
    await posted(room, "ans-2");
    const root = discord.say(build, "ask-3");
    await posted(root.id, "ans-3");
    bot.reset();
    discord.sayUnder(root, "ask-4");
    await posted(root.id, "ans-4");
    assert.equal(agentOf(w.requestsFor({ ask: "ask-4" })[0]), "builder");
    discord.say(discord.directWith(GUEST), "hello");
    await posted(discord.directWith(GUEST), "pairing approve");
    assert.ok(bot.commands.length > 0);
    const refusals = discord.calls.filter(({ status }) => status >= 400).map((call) => `${call.route}: ${call.error}`);
    assert.deepEqual(refusals, []);
    console.log([...new Set(discord.calls.map(({ route }) => route))].join("\n"));
  },
};
