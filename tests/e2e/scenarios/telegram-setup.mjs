// Setting Telegram up, and what `doctor` says of it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { until } from "../rig/index.mjs";
import { GUEST, OWNER } from "../rig/telegram/basics.mjs";
import { onTelegram } from "../rig/telegram/stage.mjs";
import { onTerminal } from "../rig/terminal.mjs";

const launch = (w, t) => (w.gateway.start(), until("poll", () => t.bot.listening));

export default onTelegram({
  async "init makes a topic for each agent, in which each task is a thread"(w, t) {
    const forum = t.telegram.addGroup("Crew", { type: "forum" });
    const plain = t.telegram.addGroup("Plain");
    w.config.channels = { telegram: { apiRoot: t.telegram.url } };
    w.save();
    const init = (group) =>
      w.gateway.run([
        "init",
        "--channel",
        "telegram",
        "--token",
        t.bot.token,
        "--owner",
        String(OWNER.id),
        "--in",
        `https://t.me/c/${String(group.id).slice(4)}/7`,
      ]);
    assert.match((await init(plain)).all, /turn Topics on/);
    const { code, all } = await init(forum);
    assert.equal(code, 0, all);
    assert.ok(!all.includes(t.bot.token) && !fs.readFileSync(w.gateway.configPath, "utf8").includes(t.bot.token));
    assert.equal(forum.topics.size, 5);
    assert.doesNotMatch(fs.readFileSync(w.gateway.configPath, "utf8"), /autoThread/);
    assert.doesNotMatch((await w.gateway.run(["doctor"])).all, /(error|warning).*telegram/i);

    await launch(w, t);
    const [topic] = [...forum.topics].find(([, { name }]) => name === "cto");
    const question = t.ask(forum, { topic });
    assert.equal((await t.answeredOnce(question)).replyTo, question);
    assert.deepEqual(await t.sessions(), [`agent:cto:telegram:group:${forum.id}:topic:${topic}:thread:${question.id}`]);
  },

  async "channels add takes a token, after which a DM gets a pairing code"(w, t) {
    w.config.channels = { telegram: { apiRoot: t.telegram.url } };
    w.save();
    await w.gateway.cli("channels", "add", "--channel", "telegram", "--token", t.bot.token);
    await launch(w, t);
    t.telegram.say(t.dm, "/start");
    await t.posted("pairing approve");
  },

  ...(process.platform === "linux" && {
    async "on a terminal, approving a pairing asks whether to make the person the owner"(w, t) {
      delete t.section.allowFrom;
      await t.start();
      for (const [from, reply, outcome] of [
        [GUEST, "", 'add "telegram:'],
        [OWNER, "y", "is now the owner"],
      ]) {
        const dm = t.telegram.dm(t.bot, from);
        t.telegram.say(dm, "/start");
        const [code] = /\b[A-HJ-NP-Z2-9]{8}\b/.exec((await t.posted("pairing approve", dm)).text);
        await onTerminal(w, `pairing approve ${code}`, async ({ answer, screen }) => {
          await answer("Make them the owner? [y/N] ", reply);
          await until(outcome, () => screen().includes(outcome));
        });
      }
      assert.deepEqual(await w.gateway.json("config", "get", "commands.ownerAllowFrom"), [`telegram:${OWNER.id}`]);
    },
  }),

  async "the token can come from a file or the environment, and reaches no log"(w, t) {
    const file = path.join(w.home, "token");
    fs.writeFileSync(file, `\ufeff${t.bot.token}\r\n`);
    Object.assign(t.section, {
      tokenFile: file,
      botToken: "1:loses-to-the-file",
      apiRoot: `${t.telegram.url}/bot${t.bot.token}/`,
    });
    await t.start();
    await t.answeredOnce(t.ask(t.dm));
    await t.stop();
    w.config.channels.telegram = { apiRoot: t.telegram.url, allowFrom: [OWNER.id] };
    w.gateway.env.TELEGRAM_BOT_TOKEN = t.bot.token;
    await t.start();
    await t.answeredOnce(t.ask(t.dm));
    t.telegram.fault = () => ({ code: 502, error: `no route to /bot${t.bot.token}/getUpdates` });
    t.telegram.dropPolls();
    await w.gateway.logged(/no route to/);
    assert.ok(!w.gateway.output.includes(t.venue.bots[0].secrets[0]));
  },

  async "doctor names privacy mode, a missing right, a missing group and a webhook, and never polls"(w, t) {
    Object.assign(t.bot, { privacy: true, webhook: "https://hooks.example.com/secret-path" });
    t.section.autoThread = true;
    const quiet = t.group();
    const forum = t.group(undefined, { type: "forum" });
    forum.join(t.bot, "administrator");
    const left = t.group(undefined, { bots: [] });
    w.save();
    const { all, code } = await w.gateway.run(["doctor"]);
    assert.notEqual(code, 0);
    for (const part of [
      `privacy mode on, so in "Crew" \\(${quiet.id}\\)[^]*/setprivacy`,
      `may not manage topics in "Crew" \\(${forum.id}\\)`,
      `is not in the group ${left.id}`,
      "webhook at hooks.example.com,",
    ])
      assert.match(all.replace(/\s+/g, " "), new RegExp(part));
    assert.equal(all.match(/privacy mode/g).length, 1);
    assert.equal(t.bot.polls, 0);
  },

  async "OpenClaw's old and new keys load, and none is called unknown"(w, t) {
    const topic = {
      requireMention: false,
      ingest: true,
      skills: [],
      systemPrompt: "x",
      agentId: "cto",
      errorPolicy: "once",
    };
    Object.assign(t.section, {
      name: "Bot",
      streamMode: "partial",
      capabilities: ["inlineButtons"],
      allowFrom: [OWNER.id, "tg:5", "telegram:6", "@ada"],
      retry: { attempts: 3 },
      timeoutSeconds: 30,
      dm: { threadReplies: "off" },
      replyToMode: "first",
      linkPreview: false,
      richMessages: true,
      mediaMaxMb: 5,
      historyLimit: 10,
      reactionNotifications: "own",
      reactionLevel: "ack",
      healthMonitor: { enabled: true },
      network: { autoSelectFamily: false },
      commands: { native: "auto", nativeSkills: false },
      actions: { reactions: true, sendMessage: true, sticker: false },
      execApprovals: { enabled: true, approvers: [OWNER.id], target: "dm" },
      webhookUrl: "https://example.com/hook",
      webhookSecret: "a-webhook-secret",
      direct: { "*": { requireTopic: false, systemPrompt: "y" } },
      groups: {
        "*": { requireMention: true },
        "-1001": { groupPolicy: "open", tools: { deny: ["exec"] }, topics: { 5: topic } },
      },
    });
    w.save();
    const { all, code } = await w.gateway.run(["config", "validate"]);
    assert.equal(code, 0, all);
    assert.doesNotMatch(all, /unknown|not a setting|Did you mean/i);
    for (const said of [/allowFrom\[3\].*not a Telegram user id/, /richMessages/, /webhookUrl.*polls/])
      assert.match(all, said);
  },
});
