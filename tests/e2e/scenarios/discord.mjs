// What is particular to Discord: its servers, roles, kinds of thread, content and set-up.
import assert from "node:assert/strict";
import fs from "node:fs";
import { AppFlag, GUEST, GUILD, onDiscord, OWNER, POST, Right, slashCommand, Type } from "../rig/discord/index.mjs";
import { agentOf, Gate, saying, until } from "../rig/index.mjs";
import { call, cast, closeout } from "../rig/protocol.mjs";

const delegate = call("delegate", { to: "builder", title: "Add the index", objective: "Add it", doneWhen: "Done" });
const delegation = () => ({ cto: [delegate, "Handed over.", "Checked."], builder: [closeout("Add the index")] });

/** Asks in any of Discord's channels, and waits for the answer there. */
async function askIn(w, discord, channel, extra) {
  const { ask, ans } = w.markers();
  discord.say(channel, ask, extra);
  await until(ans, () => discord.botMessages(channel).some(({ content }) => content.includes(ans)), w.patience);
  return w.requestsFor({ ask })[0];
}

export default onDiscord({
  async "an OpenClaw config answers in the channel, by slugs, and replyToMode quotes"(w, on) {
    const { chat, discord, bot, cto, ko } = on;
    const channels = { "cto-room": { allow: true } };
    Object.assign(chat.section, { replyToMode: "first", guilds: { "rig-crew": { channels } } });
    await chat.start();
    const question = chat.ask(cto, { before: bot.mention });
    await chat.answeredOnce(question);
    const [answer] = discord.botMessages(cto);
    assert.equal(answer.message_reference.message_id, question.id);
    assert.deepEqual([chat.venue.stored(question).reactions, answer.flags], [["👀"], 4]);
    assert.equal((await w.gateway.json("why", question.id))[0].session, `agent:cto:discord:channel:${cto}`);
    assert.match((await askIn(w, discord, cto, { replyTo: answer })).fresh, /In reply to default]\n> ans-/);
    await w.ignored(chat.ask(cto), chat.ask(ko, { before: bot.mention }));
  },

  async "what the bot said for another gateway is context in an old thread"(w, { chat, discord, bot, cto }) {
    const root = chat.say(cto, "an-old-question");
    discord.sayUnder(chat.venue.stored(root), "an-old-answer", { user: bot.id });
    await chat.start();
    const { all } = await askIn(w, discord, root.id);
    assert.match(all, /an-old-question[^]*an-old-answer/);
    assert.equal(w.model.requests.length, 1);
  },

  async "roles admit people and choose the agent, live and from history"(w, { chat, discord, bot, guild }) {
    const room = discord.addChannel(discord.nextId(), "help");
    const role = discord.addRole("staff");
    discord.giveRole(GUEST, role);
    guild().channels[room] = { requireMention: false, autoThread: true, roles: [role] };
    w.config.bindings.push(
      { agentId: "ko", match: { channel: "discord", guildId: GUILD } },
      { agentId: "ops", match: { channel: "discord", guildId: GUILD, roles: [role] } },
    );
    await chat.start();
    assert.deepEqual(await chat.answeredBy(chat.ask(room, { user: GUEST })), ["ops"]);
    await chat.stop();
    bot.expire();
    const [refused, missed] = [chat.ask(room), chat.ask(room, { user: GUEST })];
    await chat.start();
    assert.deepEqual(await chat.answeredBy(missed), ["ops"]);
    await w.ignored(refused);

    Object.assign(guild().channels[room], { ignoreOtherMentions: true });
    await w.reload();
    chat.say(missed, "from-outside");
    chat.say(missed, `<@${OWNER}> from-staff`, { user: GUEST });
    const { all } = await askIn(w, discord, missed.id, { user: GUEST });
    assert.deepEqual([all.includes("from-staff"), all.includes("from-outside")], [true, false]);
  },

  async "catching up reads many pages, archived threads and forums"(w, { chat, discord, bot, cto, ko }) {
    const forum = chat.admit(discord.addChannel(discord.nextId(), "ideas", { type: Type.forum }), "ops");
    chat.setRules(ko, { requireMention: true });
    await chat.start();
    const root = chat.ask(cto);
    await chat.answeredOnce(root);
    await chat.stop();
    bot.expire();
    const missed = [chat.ask(ko, { before: bot.mention }), chat.ask(root), { ...w.markers(), room: forum }];
    discord.archive(root.id);
    discord.startPost(forum, "An idea", missed[2].ask);
    for (let n = 0; n < 250; n++) chat.say(ko, `chatter ${n}`);
    await chat.start();
    await chat.answeredOnce(...missed);
  },

  async "catching up goes on when the list of servers is refused"(w, { chat, discord, bot, cto }) {
    discord.fault = ({ route }) => route.endsWith("/users/@me/guilds") && { status: 404 };
    await chat.start();
    await chat.answeredOnce(chat.ask(cto));
    await chat.stop();
    bot.expire();
    const missed = chat.ask(cto);
    await chat.start();
    await chat.answeredOnce(missed);
    assert.ok(discord.calls.some(({ fault }) => fault));
  },

  async "in a forum each post is a task, and a delegation starts one"(w, { chat, discord, builder }) {
    discord.channel(builder).type = Type.forum;
    await chat.start();
    const { ask, ans } = w.markers();
    const post = discord.startPost(builder, "An idea", ask);
    await chat.answeredOnce({ room: builder, ans });
    assert.ok((await askIn(w, discord, post.id)).all.includes(ans));
    let isLost = true;
    discord.fault = ({ route }) =>
      route.endsWith("/threads") && route.length < 30 && isLost && ((isLost = false), "reset-after");
    cast(w, delegation());
    await chat.posted(chat.ask(chat.desks.cto), "Checked.");
    const [anchor, ...copies] = chat.posts(builder, "A2A cto→builder");
    assert.deepEqual([isLost, copies], [false, []]);
    await chat.posted(anchor, "The table locked");
  },

  async "in a forum that requires a tag, a delegation takes the first that anyone may use"(w, on) {
    const { chat, discord, builder } = on;
    const available_tags = [true, false].map((moderated) => ({ id: discord.nextId(), name: "tag", moderated }));
    Object.assign(discord.channel(builder), { type: Type.forum, flags: 16, available_tags });
    await chat.start();
    cast(w, delegation());
    await chat.posted(chat.ask(chat.desks.cto), "Checked.");
    const [anchor] = chat.posts(builder, "A2A cto→builder");
    assert.deepEqual(discord.channel(anchor.id).applied_tags, [available_tags[1].id]);
  },

  async "a private thread has its channel's agent, and what is said there stays there"(w, on) {
    const { chat, discord, bot, cto, builder } = on;
    const thread = discord.addThread(cto, "secret", { type: Type.privateThread, members: [OWNER, bot.id] });
    await chat.start();
    assert.equal(agentOf(await askIn(w, discord, thread)), "cto");
    cast(w, delegation());
    discord.say(thread, "go on");
    await until("the result", () => discord.botMessages(thread).some(({ content }) => content.includes("Checked.")));
    assert.deepEqual([chat.posts(builder), discord.botMessages(cto)], [[], []]);
  },

  async "channels that one role opens share their work, and so do a DM and a server of one"(w, on) {
    const { chat, discord, bot, cto, builder } = on;
    const staff = discord.addRole("staff");
    for (const id of [cto, builder]) {
      discord.makePrivate(id, []);
      discord.channel(id).overwrites.push({ id: staff, type: 0, allow: Right.view, deny: 0n });
    }
    w.config.bindings.push({ agentId: "cto", match: { channel: "discord", peer: { kind: "direct", id: OWNER } } });
    await chat.start();
    const handedOver = async (room) => {
      const before = chat.posts(builder, "A2A").length;
      cast(w, delegation());
      const done = chat.posts(room, "Checked.").length;
      chat.ask(room);
      await until("the result", () => chat.posts(room, "Checked.").length > done);
      return chat.posts(builder, "A2A").length > before;
    };
    assert.deepEqual([await handedOver(cto), await handedOver(chat.venue.direct())], [true, false]);
    // Now the members can be listed, and show that nobody has the role.
    bot.flags |= AppFlag.members;
    await chat.stop();
    await chat.start();
    assert.equal(await handedOver(chat.venue.direct()), true);
  },

  async "a bot that may not open threads answers in the channel, and says why"(w, { chat, discord, bot, cto }) {
    discord.grant(bot, 0n, Right.createThreads);
    await chat.start();
    const question = chat.ask(cto);
    await chat.answeredOnce(question);
    assert.equal(discord.botMessages(cto)[0].message_reference.message_id, question.id);
    await w.gateway.logged(/no thread can be opened in #cto-room/);
    assert.match((await w.gateway.run(["doctor"])).all, /lacks Create Public Threads in .*#cto-room/);
  },

  async "voice notes, forwards and embeds reach the model, and an expired link is renewed"(w, on) {
    const { chat, discord, cto } = on;
    await chat.start();
    const room = chat.venue.direct();
    const voice = discord.attach("voice-message.ogg", "audio/ogg", "OggS", { duration_secs: 2, waveform: "AA==" });
    discord.say(room, "", { flags: 8192, attachments: [voice] });
    assert.match((await until("a turn", () => w.model.requests[0])).fresh, /voice-message\.ogg/);
    assert.match(await w.gateway.sql("SELECT details FROM inbox"), /"type":"audio\/ogg"/);
    await w.quiet();

    const gate = w.holdModel();
    const root = chat.ask(cto);
    await w.modelSaw(root);
    const { ask } = w.markers();
    const attachments = [discord.attach("notes.txt", "text/plain; charset=utf-8", "in-the-file")];
    const message_snapshots = [{ message: { content: "forwarded-words", attachments } }];
    discord.sayUnder(chat.venue.stored(root), ask, {
      message_snapshots,
      embeds: [{ type: "rich", title: "embedded" }],
      components: [{ type: 17, components: [{ type: 9, components: [{ type: 10, content: "displayed" }] }] }],
    });
    discord.expireLinks();
    gate.open();
    const { fresh } = await w.modelSaw({ ask });
    for (const part of ["> forwarded-words", "embedded", "displayed", "in-the-file"])
      assert.ok(fresh.includes(part), part);
  },

  async "no post or edit pings a role or everyone, and a link's preview is no new message"(w, on) {
    const { chat, discord, cto } = on;
    const crowd = `@everyone @here <@&${discord.addRole("all")}> <@discord:${GUEST}>`;
    chat.section.streaming = { mode: "partial" };
    const gate = new Gate();
    w.model.script = (request) => ({ text: [crowd, saying("")(request).text], pause: () => gate.opened });
    await chat.start();
    const question = chat.ask(cto, { before: "https://example.com" });
    await chat.posted(question, "@everyone");
    gate.open();
    await chat.answeredOnce(question);
    assert.deepEqual([discord.massPings, w.model.requests.length], [[], 1]);
    assert.deepEqual(discord.botMessages(question.id)[0].mentions, [discord.users.get(GUEST)]);
  },

  async "a burst of posts keeps within the limit that Discord's answers give"(w, { chat, discord, cto }) {
    discord.rate = { limit: 2, windowMs: 1_200 };
    chat.section.maxLinesPerMessage = 1;
    w.model.script = saying("a\nb\nc\nd");
    await chat.start();
    await chat.answered(chat.ask(cto));
    assert.deepEqual(
      discord.callsTo(POST).map(({ status }) => status),
      Array(5).fill(200),
    );
  },

  async "the commands are the bot's slash commands, published once"(w, { chat, discord, bot, cto }) {
    discord.interactionMs = w.patience;
    await chat.start();
    await until("the menu", () => bot.commands.length);
    const asked = slashCommand(discord, bot, cto, "status");
    await chat.posted(cto, "rig/main");
    assert.equal(asked.answer.data.flags, 64);
    await w.quiet();
    await chat.stop();
    await chat.start();
    await w.quiet();
    assert.equal(discord.callsTo("PUT /applications/:id/commands").length, 1);
  },

  async "a purge and a deleted thread are forgotten"(w, { chat, discord, cto }) {
    await chat.start();
    const [root, other] = [chat.ask(cto), chat.ask(cto)];
    await chat.answeredOnce(root, other);
    const secrets = ["zebra4417quartz", "otter9921basalt", "heron3308garnet"];
    const said = secrets.map((secret, n) => chat.ask(n < 2 ? root : other, { before: `the password is ${secret}` }));
    await chat.answeredOnce(...said);
    discord.remove(...said.slice(0, 2).map((message) => chat.venue.stored(message)));
    discord.removeChannel(other.id);
    await until("forgetting", async () => !new RegExp(secrets.join("|")).test(await w.gateway.sql(".dump")));
  },

  async "whoever runs a server is no owner, but whoever owns the application is"(w, { chat, discord, cto }) {
    delete chat.section.allowFrom;
    discord.giveRole(GUEST, discord.addRole("admins", Right.administrator));
    await chat.start();
    const question = chat.ask(cto);
    await chat.answeredOnce(question);
    chat.say(question, "!status", { user: GUEST });
    await w.quiet();
    assert.deepEqual(chat.posts(question, "rig/main"), []);
    chat.say(question, "!status");
    await chat.posted(question, "rig/main");
  },

  async "init turns the intents on, makes the channels, and leaves a crew that answers in threads"(w, on) {
    const { chat, discord, bot } = on;
    bot.flags = 0;
    discord.grant(bot, Right.manageChannels);
    w.config.channels = {};
    w.config.bindings = [];
    w.save();
    const flags = ["--channel", "discord", "--token", bot.token, "--in", GUILD, "--owner", OWNER];
    assert.match(await w.gateway.cli("init", ...flags), new RegExp(`oauth2/authorize\\?client_id=${bot.appId}`));
    assert.equal(bot.flags, AppFlag.content | AppFlag.members);
    assert.ok(!fs.readFileSync(w.gateway.configPath, "utf8").includes(bot.token));
    assert.doesNotMatch((await w.gateway.run(["doctor"])).all, /error.*discord/i);
    await w.launch([]);
    await until("session", () => bot.sockets.size);
    const { id } = [...discord.channels.values()].find(({ name }) => name === "cto");
    const question = chat.ask(id);
    await chat.answered(question);
    assert.deepEqual(await chat.answeredBy(question), ["cto"]);
  },

  async "accounts add brings a second bot into a channel, where it answers when mentioned"(w, on) {
    const { chat, discord, cto } = on;
    w.addAgent("orchestrator");
    await chat.start();
    const { app, mention } = chat.venue.addBot("orchestrator");
    await w.gateway.cli("accounts", "add", "orchestrator", "--channel", "#cto-room", "--token", app.token);
    assert.deepEqual(await chat.answeredBy(chat.ask(cto, { before: mention })), ["orchestrator"]);
    assert.deepEqual(await chat.answeredBy(chat.ask(cto)), ["cto"]);
    assert.deepEqual(await chat.answeredBy(chat.ask(chat.desks.ko)), ["ko"]);
    assert.deepEqual(discord.botMessages(cto), []);
  },

  async "a server's and a channel's tools and prompt hold in their threads, also after a restart"(w, on) {
    const { chat, discord, bot, cto, ko } = on;
    const channels = { "*": {}, "ko-room": { systemPrompt: "in-the-ko-room", tools: { deny: ["read"] } } };
    chat.section.guilds = { "rig-crew": { requireMention: false, tools: { deny: ["exec"] }, channels } };
    const secret = discord.addThread(ko, "secret", { type: Type.privateThread, members: [OWNER, bot.id] });
    await chat.start();
    await askIn(w, discord, cto);
    await chat.stop();
    await chat.start();
    const offers = ({ raw }, tool) => JSON.parse(raw).tools.some((one) => one.function.name === tool);
    const inServer = await askIn(w, discord, discord.addThread(cto, "plain"));
    assert.deepEqual([offers(inServer, "exec"), offers(inServer, "read")], [false, true]);
    for (const thread of [discord.addThread(ko, "plain"), secret]) {
      const request = await askIn(w, discord, thread);
      assert.deepEqual([request.system.includes("in-the-ko-room"), offers(request, "read")], [true, false]);
    }
  },

  async "doctor names a wrong token, server, channel and permission"(w, { chat, discord, bot, guild, ko }) {
    discord.grant(bot, 0n, Right.sendInThreads);
    discord.channel(ko).overwrites.pop();
    guild().channels["999000000000000001"] = {};
    chat.section.guilds["999000000000000002"] = {};
    chat.section.accounts = { default: {}, second: { token: "not.a.real-token" } };
    w.save();
    const { code, all } = await w.gateway.run(["doctor"]);
    assert.equal(code, 1);
    const findings = [
      /lacks Send Messages in Threads/,
      /cannot see #ko-room/,
      /cannot see the channel 999000000000000001/,
      /is not in the server 999000000000000002/,
      /second.*refuses the bot's token/,
    ];
    for (const finding of findings) assert.match(all, finding);
  },

  async "none of OpenClaw's keys is called unknown, and those not acted on are named"(w, { chat, guild, cto }) {
    const tools = { tools: { deny: ["exec"] }, toolsBySender: { "*": { deny: ["exec"] } } };
    const entry = { requireMention: true, ignoreOtherMentions: true, users: [`user:${OWNER}`], roles: [], ...tools };
    Object.assign(guild(), entry, { slug: "crew", reactionNotifications: "own", presenceEvents: {} });
    Object.assign(guild().channels[cto], entry, { skills: [], enabled: true, systemPrompt: "x" });
    Object.assign(guild().channels[cto], { includeThreadStarter: true, autoThreadName: "generated" });
    guild().channels[cto].autoArchiveDuration = 60;
    Object.assign(chat.section, {
      ...{ name: "x", applicationId: "1", dm: { enabled: true, groupEnabled: false, groupChannels: [] } },
      ...{ historyLimit: 5, dmHistoryLimit: 5, textChunkLimit: 1900, maxLinesPerMessage: 17, mediaMaxMb: 8 },
      ...{ suppressEmbeds: false, ackReaction: "👍", ackReactionScope: "all", responsePrefix: "", replyToMode: "all" },
      ...{ streamMode: "partial", chunkMode: "newline", blockStreaming: true, contextVisibility: "all" },
      ...{ intents: { messageContent: true, presence: false }, commands: { native: "auto", nativeSkills: false } },
      ...{ actions: { reactions: true, messages: true, polls: true }, thread: { inheritParent: true } },
      ...{ execApprovals: { enabled: true, approvers: [OWNER], target: "dm" }, botLoopProtection: { enabled: true } },
      ...{ voice: { enabled: true }, pluralkit: { enabled: true }, threadBindings: { enabled: true } },
    });
    w.save();
    const { all } = await w.gateway.run(["config", "validate"]);
    assert.doesNotMatch(all, /not a setting|unknown|error/i);
    for (const key of ["voice", "pluralkit", "threadBindings", "autoThreadName"]) assert.ok(all.includes(key), all);
  },
});
