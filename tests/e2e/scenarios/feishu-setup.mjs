// Bringing a crew to Feishu, checking it, and reading OpenClaw's section for it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { CLICK, OWNER, RECEIVE, visibleText } from "../rig/feishu/basics.mjs";
import { onFeishu } from "../rig/feishu/scenes.mjs";
import { until } from "../rig/index.mjs";
import { LAYOUTS, message } from "../rig/openclaw.mjs";

/** Leaves a config that only says where Feishu is. */
function beforeSetUp(w, feishu) {
  Object.assign(w.config, { channels: { feishu: { domain: feishu.origin } }, bindings: [] });
  w.save();
}

async function answersInThread(w, feishu, app, room) {
  w.gateway.start();
  await until("connection", () => app.connects);
  const question = feishu.say(room, "ask-1");
  await until("answer", () => feishu.botReplies(question).some((reply) => visibleText(reply).includes("ans-1")));
  assert.ok(!fs.readFileSync(w.gateway.configPath, "utf8").includes(app.appSecret));
}

export default onFeishu({
  async "init takes an app's credentials, binds its groups, and says what is left to do"(w, { chat, feishu, app }) {
    beforeSetUp(w, feishu);
    app.events = [];
    const init = (secret) =>
      w.gateway.run([
        "init",
        "--channel",
        "feishu",
        "--app-id",
        app.appId,
        "--app-secret",
        secret,
        "--bind",
        "cto=#cto",
      ]);
    assert.match((await init("wrong-secret")).all, /check appId and appSecret/);
    assert.match((await init(app.appSecret)).all, /Add the events im\.message\.receive_v1/);
    app.events = [RECEIVE];
    await answersInThread(w, feishu, app, chat.desks.cto);
  },

  async "create makes the app from a link, and a group for each agent"(w, { feishu, app }) {
    feishu.chats.clear();
    beforeSetUp(w, feishu);
    feishu.fault = () => void (feishu.scanned = feishu.callsTo("register").length > 2 && app);
    const printed = await w.gateway.cli("feishu", "create");
    const addons = JSON.parse(gunzipSync(Buffer.from(/addons=(\S+)/.exec(printed)[1], "base64url")));
    assert.deepEqual(addons.callbacks.items, [CLICK]);
    assert.deepEqual(addons.scopes, JSON.parse(await w.gateway.cli("feishu", "scopes")).scopes);
    assert.ok(!printed.includes(app.appSecret));
    const groups = [...feishu.chats.values()];
    assert.deepEqual(
      groups.map(({ people }) => people),
      Array(5).fill([OWNER]),
    );
    app.scopes = addons.scopes.tenant;
    await answersInThread(w, feishu, app, groups[0].id);
    assert.match((await w.gateway.run(["feishu", "create"])).all, /set up already/);
  },

  async "a second bot is added by its credentials, and connects"(w, { chat, feishu }) {
    await chat.start();
    const { appId, appSecret } = feishu.addApp("second");
    const credentials = ["--app-id", appId, "--app-secret", appSecret];
    await w.gateway.cli("channels", "add", "--channel", "feishu", "--account", "second", ...credentials);
    await until("connection", () => feishu.apps.get("second").connects);
    await chat.answeredOnce(chat.ask(chat.venue.direct()));
  },

  async "a topic that OpenClaw named by its omt_ id goes on after the import"(w, { chat, feishu, ask }) {
    const room = chat.admit(feishu.addChat("topics", { mode: "topic" }), "cto");
    const root = feishu.say(room, "long ago");
    const key = `agent:cto:feishu:group:${room}:topic:${root.thread.id}`;
    w.save();
    LAYOUTS["JSON files"].session(w, key, [message("user", "only-in-the-transcript"), message("assistant", "noted")]);
    const index = path.join(w.gateway.stateDir, "agents/cto/sessions/sessions.json");
    const entry = { ...JSON.parse(fs.readFileSync(index))[key], lastThreadId: root.id };
    fs.writeFileSync(index, JSON.stringify({ [key]: entry }));
    await w.gateway.cli("import", "openclaw");
    await chat.start();
    assert.ok((await w.modelSaw(ask(room, { under: root }))).all.includes("only-in-the-transcript"));
  },

  async "doctor names a missing event, a group without the bot, and a wrong secret"(w, { chat, feishu, app }) {
    const doctor = async () => (w.save(), (await w.gateway.run(["doctor"])).all);
    assert.doesNotMatch(await doctor(), /lacks the|cannot see/);
    app.events = [];
    feishu.chat(chat.desks.ko).bots = [];
    const found = await doctor();
    for (const part of [/lacks the event im\.message\.receive_v1/, new RegExp(`cannot see the group ${chat.desks.ko}`)])
      assert.match(found, part);
    chat.section.appSecret = "wrong-secret";
    assert.match(await doctor(), /check appId and appSecret.*Lark/);
  },

  async "every key of OpenClaw's is acted on or said not to be, and none is called unknown"(w, { chat, feishu }) {
    const room = chat.desks.cto;
    const actedOn = {
      ...{ enabled: true, connectionMode: "websocket", webhookPath: "/e", webhookHost: "127.0.0.1", webhookPort: 1 },
      ...{ encryptKey: "a-made-up-key", verificationToken: "a-made-up-token", contextVisibility: "all" },
      ...{ replyToMode: "all", responsePrefix: "", dmPolicy: "pairing", groupPolicy: "allowall", allowBots: false },
      ...{ groupAllowFrom: [room], groupSenderAllowFrom: ["ou_1"], requireMention: true, historyLimit: 5 },
      ...{ dmHistoryLimit: 5, textChunkLimit: 2000, mediaMaxMb: 30, renderMode: "card", streaming: true },
      ...{ typingIndicator: false, resolveSenderNames: false, topicSessionMode: "enabled" },
    };
    const notActedOn = {
      ...{ capabilities: ["x"], markdown: { mode: "strip" }, configWrites: true, dms: { ou_1: { systemPrompt: "x" } } },
      ...{ httpTimeoutMs: 1, heartbeatVisibility: { visibility: "hidden" }, tools: { doc: true }, vcAutoJoin: true },
      ...{ reactionNotifications: "all", tts: { auto: "always" }, stickerSets: { a: {} } },
      ...{ dynamicAgentCreation: { enabled: true }, actions: { reactions: true, sticker: true } },
    };
    const entry = { allow: true, tools: { deny: ["exec"] }, skills: [], allowFrom: ["ou_1"], systemPrompt: "x" };
    const groups = { [room]: { ...entry, topicSessionMode: "enabled", replyInThread: "disabled" } };
    const credentials = { appId: feishu.addApp("second").appId, appSecret: "a-made-up-secret", domain: "lark" };
    const accounts = { second: { name: "Second", ...credentials, ...actedOn, groups } };
    Object.assign(chat.section, actedOn, { groups, accounts, defaultAccount: "second" });
    w.config.bindings.push({ agentId: "cto", accountId: "second", match: { channel: "feishu" } });
    const validate = async () => (w.save(), (await w.gateway.run(["config", "validate"])).all);
    assert.doesNotMatch(await validate(), /feishu\.|bindings\[/);
    Object.assign(chat.section, notActedOn);
    const report = await validate();
    for (const key of Object.keys(notActedOn)) assert.match(report, new RegExp(`feishu\\.${key}`));
    assert.doesNotMatch(report, /unknown|not a setting|Did you mean/i);
    chat.section.domain = "larc";
    assert.match(await validate(), /domain is not "feishu", "lark" or a URL/);
  },
});
