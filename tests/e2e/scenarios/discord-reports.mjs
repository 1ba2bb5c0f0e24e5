// Failures that users of other gateways have reported on Discord.
import assert from "node:assert/strict";
import { exec } from "../rig/calls.mjs";
import { AppFlag, buttonsOf, click, GUEST, HOOK, onDiscord, OWNER, POST, Right, route } from "../rig/discord/index.mjs";
import { agentOf, faultOn, until } from "../rig/index.mjs";
import { call, cast, closeout, requestsOf } from "../rig/protocol.mjs";

const onHost = { calls: [exec("echo ran", { elevated: true, reason: "It needs the host" })] };

export default onDiscord({
  async "DMs written during a restart are answered, with or without a session to resume"(w, { chat, discord, bot }) {
    discord.addPerson("1200000000000000003", "newcomer");
    Object.assign(chat.section, { dmPolicy: "open", allowFrom: [OWNER, "*"] });
    await chat.start();
    await chat.answeredOnce(chat.ask(chat.venue.direct(GUEST), { user: GUEST }));
    await chat.stop();
    const first = chat.ask(chat.venue.direct("1200000000000000003"), { user: "1200000000000000003" });
    await chat.start();
    await chat.answeredOnce(first);
    assert.equal(bot.identifies, 1);

    await chat.stop("SIGTERM");
    assert.ok(!bot.closes.includes(1000));
    bot.expire();
    const missed = [GUEST, OWNER].map((user) => chat.ask(chat.venue.direct(user), { user }));
    await chat.start();
    await chat.answeredOnce(...missed);
  },

  async "no way of losing the socket loses a message, and only a lost session begins a new one"(w, on) {
    const { chat, discord, bot, cto } = on;
    discord.heartbeatMs = 1_000;
    await chat.start();
    const root = chat.ask(cto);
    await chat.answeredOnce(root);
    const ways = [
      [() => bot.reset(), 1],
      [() => bot.signal(7), 1],
      [() => bot.reset(4000), 1],
      [() => bot.silence(), 1],
      [() => bot.signal(9, false), 2],
      [() => bot.reset(4009), 3],
    ];
    for (const [lose, identifies] of ways) {
      lose();
      await chat.answeredOnce(chat.ask(root), chat.ask(cto));
      await chat.answeredOnce(chat.ask(cto));
      assert.equal(bot.identifies, identifies, String(lose));
    }
  },

  async "a reconnect loop slows down, also across a restart"(w, { bot }) {
    bot.refuse = () => 4009;
    await w.start([]);
    await w.gateway.logged(/the next one has to wait/);
    await w.gateway.stop();
    // As after an hour of that.
    await w.gateway.sql("UPDATE bot_state SET id = json_set(id, '$.failures', 15) WHERE key = 'session'");
    const [{ identifies }, mark] = [bot, w.gateway.mark()];
    await w.start([]);
    await w.gateway.logged(/the next one has to wait/, mark);
    assert.equal(bot.identifies, identifies);
  },

  async "the day's last session is never used"(w, { bot }) {
    bot.remaining = 1;
    await w.start([]);
    await w.gateway.logged(/would reset the token/);
    assert.equal(bot.identifies, 0);
  },

  async "a missing intent stops only that account, and is named"(w, { chat, cto }) {
    const { app } = chat.addOrchestrator();
    app.flags = 0;
    await w.start([]);
    await w.gateway.logged(/orchestrator.*Message Content/);
    await until("the other bot", () => chat.venue.bots[0].connected);
    await chat.answeredOnce(chat.ask(cto));
    assert.match((await w.gateway.run(["channels", "status"])).all, /Message Content/);
    assert.match((await w.gateway.run(["doctor"])).all, /orchestrator.*lacks the Message Content intent/);
    assert.equal(app.identifies, 1);
    app.flags = AppFlag.content;
    await until("its recovery", () => app.sockets.size, 2 * w.patience);
  },

  async "a post that timed out is sent again with its nonce"(w, { chat, discord, cto }) {
    await chat.start();
    for (const fault of ["reset-after", "error-after", "hang-after"]) {
      const before = discord.callsTo(POST).length;
      discord.fault = faultOn(route(POST), fault, 1);
      const question = chat.ask(cto);
      await until("second attempt", () => discord.callsTo(POST)[before + 1]);
      await chat.answeredOnce(question);
      const [first, second] = discord.callsTo(POST).slice(before);
      assert.deepEqual([second.body.nonce, second.body.enforce_nonce], [first.body.nonce, true]);
    }
  },

  async "once the nonce has expired a post is found in history, and its twin is not taken for it"(w, on) {
    const { chat, discord, cto } = on;
    discord.nonceMs = 0;
    w.model.script = () => ({ text: "the same \u200bwords " });
    await chat.start();
    const root = chat.ask(cto);
    await chat.posted(root, "the same");
    for (const [fault, copies] of [
      ["hang-after", 2],
      [new Promise(() => {}), 3],
    ]) {
      discord.fault = faultOn(route(POST), fault, 1);
      chat.ask(root);
      await until("attempt", () => discord.callsTo(POST).length === copies);
      await chat.stop();
      await w.gateway.sql("UPDATE outbox SET added_at = added_at - 600000");
      await chat.start();
      await until(
        "delivery",
        async () => (await w.gateway.sql("SELECT count(*) FROM outbox WHERE delivery = 0")) === "0\n",
      );
      assert.equal(chat.posts(root, "the same").length, copies);
    }
  },

  async "a colleague's mention is delivered once, also when its id is written bare"(w, { chat, bot, cto }) {
    const lead = chat.addOrchestrator();
    cast(w, { orchestrator: [`${bot.mention} your view?`], cto: ["my-view"] });
    await chat.start();
    await chat.posted(chat.ask(cto, { before: lead.mention }), "my-view");
    await w.quiet();
    assert.equal(requestsOf(w, "cto").length, 1);
  },

  async "a users list that keeps an allowed bot out is warned of, and given as the reason"(w, on) {
    const { chat, discord, guild, cto } = on;
    const { id } = discord.addPerson("1200000000000000009", "alerts", { bot: true });
    chat.section.allowBots = true;
    guild().users = [OWNER];
    await chat.start();
    assert.match(w.gateway.output, /users.*allowBots/);
    const alert = chat.ask(cto, { user: id });
    await w.ignored(alert);
    assert.match(await w.gateway.cli("why", chat.venue.link(alert)), /guilds.*users/);
  },

  async "a thread keeps its channel's agent and OpenClaw's session key, though its start went unheard"(w, on) {
    const { chat, discord, bot, builder } = on;
    const thread = discord.addThread(builder, "old");
    discord.archive(thread);
    await chat.start();
    bot.sessions.forEach((session) => (session.intents &= ~1));
    const question = { ...w.markers(), room: builder };
    const said = chat.venue.view(discord.say(thread, question.ask));
    assert.deepEqual(await chat.answeredBy(question), ["builder"]);
    assert.equal(discord.botMessages(thread).length, 1);
    const [{ session }] = await w.gateway.json("why", chat.venue.link(said));
    assert.equal(session, `agent:builder:discord:channel:${thread}`);
  },

  async "with autoThread there is one answer, in the thread"(w, { chat, discord, cto }) {
    discord.fault = faultOn(route("POST /channels/:id/messages/:id/threads"), "reset-after", 1);
    await chat.start();
    const question = chat.ask(cto, { before: "Speed up the search" });
    await chat.answered(question);
    assert.deepEqual(await chat.answeredBy(question), ["cto"]);
    assert.deepEqual(discord.botMessages(cto), []);
    assert.match(discord.channel(question.id).name, /^Speed up the search/);
  },

  async "a post under an agent's name wakes nobody, and is not doubled"(w, { chat, discord, bot }) {
    const room = chat.admit(chat.venue.addRoom("private", [OWNER]), "cto", { requireMention: false, allowBots: true });
    discord.grant(bot, Right.webhooks);
    discord.fault = faultOn(route(HOOK), "reset-after", 1);
    const delegate = call("delegate", { to: "builder", title: "Index", objective: "Add it", doneWhen: "Done" });
    cast(w, { cto: [delegate, "Handed over.", "Checked."], builder: [closeout("Index")] });
    await chat.start();
    await chat.posted(chat.ask(room), "Checked.");
    await w.quiet();
    const [report, ...copies] = chat.posts(room, "The table locked").map((post) => chat.venue.stored(post));
    assert.deepEqual([report.author.username, copies], ["builder", []]);
    const turns = w.model.requests.map(agentOf);
    await chat.stop();
    bot.expire();
    await chat.start();
    await w.quiet();
    assert.deepEqual(w.model.requests.map(agentOf), turns);
    assert.equal(requestsOf(w, "builder").length, 1);
    const [{ token }] = discord.webhooks.values();
    assert.ok(!(w.gateway.output + (await w.gateway.sql(".dump"))).includes(token));
  },

  async "picking the bot's role counts as mentioning it"(w, { chat, discord, bot, cto }) {
    chat.setRules(cto, { requireMention: true });
    const other = discord.addRole("testers");
    await chat.start();
    await chat.answeredOnce(chat.ask(cto, { before: `<@&${discord.roleOf(bot).id}>` }));
    await chat.answeredOnce(chat.ask(cto, { before: `<@!${bot.id}>` }));
    await w.ignored(chat.ask(cto, { before: `<@&${other}> @everyone \`${bot.mention}\`` }));
  },

  async "a press is acknowledged while the model is busy"(w, { chat, discord, builder }) {
    discord.interactionMs = w.patience;
    cast(w, { builder: [onHost] });
    await chat.start();
    const card = await chat.card(chat.ask(builder));
    w.holdModel();
    const press = chat.venue.press(card, "Approve");
    assert.equal((await until("acknowledgement", () => press.answer)).type, 6);
  },

  async "a settled card loses its buttons, even in an archived thread, and a late press changes nothing"(w, on) {
    const { chat, discord, builder } = on;
    discord.interactionMs = w.patience;
    cast(w, { builder: [onHost, "NO_REPLY"] });
    await chat.start();
    const question = chat.ask(builder);
    const card = chat.venue.stored(await chat.card(question));
    const stale = buttonsOf(card).find(({ label }) => label === "Approve");
    discord.archive(question.id);
    click(discord, card, "Deny");
    await until("closed card", () => !buttonsOf(card).length);
    await w.quiet();
    const [settled, turns] = [card.content, w.model.requests.length];
    const late = click(discord, card, stale);
    await until("acknowledgement", () => late.answer);
    await w.quiet();
    assert.deepEqual([card.content, w.model.requests.length], [settled, turns]);
  },
});
