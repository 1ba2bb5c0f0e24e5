// Changing the config from the command line and by Ops's tool, and the guided first start.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { agentOf, CTO, HQ, MODEL_KEY, OPS, RANDOM } from "../rig/crew.mjs";
import { openCard } from "../rig/calls.mjs";
import { OWNER, visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { onTerminal } from "../rig/terminal.mjs";
import { until } from "../rig/wait.mjs";

const configText = (w) => fs.readFileSync(w.gateway.configPath, "utf8");
const backups = (w) => fs.readdirSync(w.gateway.stateDir).filter((name) => name.includes(".bak-before-"));
const tokenFlags = (app) => ["--bot-token", app.botToken, "--app-token", app.appToken];
const addAccount = (app, ...more) => [
  "accounts",
  "add",
  "orchestrator",
  "--channel",
  "#cto",
  ...tokenFlags(app),
  ...more,
];

function secondApp(w) {
  w.addAgent("orchestrator");
  return w.slack.addApp("orchestrator");
}

/** Has Ops call the tool once with each of these arguments. */
function askOps(w, ...calls) {
  const question = w.ask(OPS);
  let made = false;
  w.model.script = () =>
    made ? { text: question.ans } : ((made = true), { calls: calls.map((args) => ({ name: "gateway", args })) });
  return question;
}

async function toldToOps(w, ...calls) {
  await w.answered(askOps(w, ...calls));
  return w.model.requests.at(-1).results.map((result) => result.text);
}

export default {
  async "config set changes one value of a linked file, and keeps its comments, references, line ends and mode"(w) {
    const text = "\ufeff{\r\n  // 端口\r\n  gateway: { port: 1234, auth: { token: '${GATE}' } }, // mine\r\n}\r\n";
    const real = path.join(w.home, "dotfile.json5");
    fs.writeFileSync(real, text);
    fs.chmodSync(real, 0o664);
    fs.symlinkSync(real, w.gateway.configPath);
    assert.match(await w.gateway.cli("config", "set", "gateway.port", "4321", "--dry-run"), /^\+.*4321.*\$\{GATE\}/m);
    assert.equal(configText(w), text);
    await w.gateway.cli("config", "set", "gateway.port", "4321");
    assert.equal(fs.readFileSync(real, "utf8"), text.replace("1234", "4321"));
    assert.equal(fs.statSync(real).mode & 0o777, 0o664);
    await w.gateway.cli("config", "unset", "gateway.port");
    assert.equal(fs.readFileSync(real, "utf8"), text.replace("port: 1234, ", ""));
  },

  async "a dry run hides old secrets in comments and in replaced members, and shows the rest"(w) {
    for (const [remark, shown] of [
      ["// 旧的xoxb-HIDDEN, until May", "// 旧的[secret], until May"],
      ['/* password: "HIDDEN" */', '/* password: "[secret]" */'],
      ["// was HIDDEN0123456789abcdef", "// was [secret]"],
      ["_note: 'was sk-HIDDEN',", '_note: "was [secret]",'],
      ["meta: { token: 'HIDDEN' }, meta: {},", "token: '[secret]'"],
      ["// token: '${GATE}', see https://example.com/keys", "// token: '${GATE}', see https://example.com/keys"],
    ]) {
      w.gateway.writeFile("openclaw.json", `{\n  ${remark}\n  gateway: { port: 1234 },\n}\n`);
      const diff = await w.gateway.cli("config", "set", "gateway.port", "4321", "--dry-run");
      assert.ok(diff.includes(shown) && !diff.includes("HIDDEN"), diff);
    }
  },

  async "config set refuses what would not work, and a running gateway takes the rest"(w) {
    await w.start();
    const before = configText(w);
    for (const [key, value, reason] of [
      ["gatway.port", "1", /Did you mean "gateway"/],
      ["gateway.port", "high", /gateway\.port/],
      ["channels.slack.replyToMod", "all", /replyToMode/],
      ["bindings[0].agentId", "nobody", /not an agent/],
      ["tools.loopDetecton.enabled", "true", /loopDetection/],
      ["agents.list[0].tools.colour", "red", /not a setting/],
      ["skills.limits.most", "3", /not a setting/],
      ["bindings[99]", "{}", /is a list/],
      ["gateway._notes.port", "x", /does not accept/],
    ]) {
      const { code, all } = await w.gateway.run(["config", "set", key, value]);
      assert.equal(code, 1, key);
      assert.match(all, reason);
    }
    assert.equal(configText(w), before);
    const keyless = await w.gateway.run(["config", "set", "agents.list[0].model", "anthropic/claude-x", "--dry-run"]);
    assert.deepEqual([keyless.code, /warning: .*ANTHROPIC_API_KEY/.test(keyless.stderr)], [0, true]);
    const mark = w.gateway.mark();
    await w.gateway.cli("config", "set", `channels.slack.channels.${CTO}.enabled`, "false");
    assert.deepEqual(JSON.parse(configText(w)).channels.slack.channels[CTO], { allow: false, requireMention: false });
    await w.gateway.logged(/config reloaded/, mark);
    await w.ignored(w.ask(CTO));
  },

  async "channels add writes the tokens, prints neither, and refuses swapped ones"(w) {
    delete w.slackConfig.botToken;
    delete w.slackConfig.appToken;
    w.save();
    const swapped = tokenFlags({ botToken: w.main.appToken, appToken: w.main.botToken });
    assert.equal((await w.gateway.run(["channels", "add", "--channel", "slack", ...swapped])).code, 1);
    assert.doesNotMatch(
      await w.gateway.cli("channels", "add", "--channel", "slack", ...tokenFlags(w.main)),
      /xoxb|xapp/,
    );
    await w.launch();
    await w.answered(w.ask(CTO));
  },

  async "accounts add takes the guide's steps, and both bots then answer"(w) {
    const app = secondApp(w);
    w.gateway.env.MAIN_BOT = w.main.botToken;
    w.slackConfig.botToken = "${MAIN_BOT}";
    await w.start([w.main]);
    const before = configText(w);
    const diff = await w.gateway.cli(...addAccount(app, "--dry-run"));
    assert.match(diff, /^\+.*"allowBots": true/m);
    assert.doesNotMatch(diff, /xoxb-|xapp-/);
    assert.deepEqual([configText(w), backups(w)], [before, []]);

    assert.match(await w.gateway.cli(...addAccount(app)), /Connected: orchestrator, default/);
    assert.match(backups(w)[0], /^openclaw\.json\.bak-before-orchestrator-\d{8}$/);
    assert.equal(fs.readFileSync(path.join(w.gateway.stateDir, backups(w)[0]), "utf8"), before);
    const { channels, bindings } = JSON.parse(configText(w));
    assert.deepEqual(channels.slack.accounts, {
      default: { botToken: "${MAIN_BOT}", appToken: w.main.appToken },
      orchestrator: {
        botToken: app.botToken,
        appToken: app.appToken,
        channels: { [CTO]: { allow: true, requireMention: true, allowBots: true } },
      },
    });
    assert.deepEqual(channels.slack.channels[CTO], { allow: true, requireMention: false, allowBots: true });
    assert.deepEqual(bindings[0], { agentId: "orchestrator", match: { channel: "slack", accountId: "orchestrator" } });
    assert.ok((await w.answeredBy(w.ask(CTO, { before: app.mention }))).includes("orchestrator"));
    assert.deepEqual(await w.answeredBy(w.ask(HQ)), ["cos"]);
    assert.match((await w.gateway.run(addAccount(app))).all, /exists already/);
  },

  async "accounts add leaves the file as it was when a token is wrong or the bot does not connect"(w) {
    const app = secondApp(w);
    await w.start([w.main]);
    const before = configText(w);
    assert.match((await w.gateway.run(addAccount({ ...app, botToken: "xoxb-wrong-one" }))).all, /invalid_auth/);
    assert.deepEqual(backups(w), []);
    w.slack.fault = (call) => (call.app === app && backups(w).length ? { error: "token_revoked" } : undefined);
    const { code, all } = await w.gateway.run(addAccount(app));
    assert.equal(code, 1);
    assert.match(all, /token_revoked.*rolled back/);
    assert.equal(configText(w), before);
    await w.answered(w.ask(CTO));
  },

  async "accounts add gives a bot 30 s to connect"(w) {
    const app = secondApp(w);
    await w.start([w.main]);
    const before = configText(w);
    w.slack.fault = (call) => (call.app === app && backups(w).length ? { error: "internal_error" } : undefined);
    const began = performance.now();
    assert.match((await w.gateway.run(addAccount(app), { ms: 4 * w.patience })).all, /did not connect.*rolled back/);
    assert.ok(performance.now() - began >= 30_000);
    assert.equal(configText(w), before);
  },

  async "only Ops has the gateway tool, whose reads and patches give no secret away"(w) {
    const first = await w.warmUp();
    const request = w.model.requests.at(-1);
    assert.equal(agentOf(request), "cto");
    assert.doesNotMatch(JSON.stringify(request.tools), /"gateway"/);
    const before = configText(w);
    const patch = (path, value) => ({ action: "config.patch", path, value: JSON.stringify(value) });
    const [config, log, why, ...refusals] = await toldToOps(
      w,
      { action: "config.get" },
      { action: "logs", contains: "SOCKET MODE" },
      { action: "why", message: first.ts },
      patch("channels.slack.responsePrefix", "${RIG_KEY}"),
      patch("", { models: { providers: { rig: { api: "openai-responses" } } } }),
      patch("agents.list[0]", { workspace: "~/.openclaw" }),
      patch("channels.slack.botToken", { source: "env", id: "RIG_KEY" }),
      patch("channels.slack", { $include: ".env" }),
    );
    assert.match(config, /"botToken": "\[secret\]"/);
    assert.ok(!config.includes(MODEL_KEY));
    assert.match(log, /socket mode connected/);
    assert.match(why, /"cto"/);
    assert.equal(refusals.length, 5);
    for (const refusal of refusals) assert.match(refusal, /cannot refer|can be patched|only the owner/);
    assert.equal(configText(w), before);
  },

  async "Ops's patch and new account each wait for an owner"(w) {
    const app = secondApp(w);
    await w.start([w.main]);
    const approve = async (args, shown) => {
      const before = configText(w);
      const question = askOps(w, args);
      const card = await openCard(w, question);
      assert.match(visibleText(card), shown);
      assert.doesNotMatch(JSON.stringify(card), /xoxb-|xapp-/);
      assert.equal(configText(w), before);
      click(w.slack, card, /^approve$/i);
      await w.answered(question);
    };
    await approve(
      { action: "config.patch", path: "channels.slack", value: "{ackReaction: 'wave'}" },
      /ackReaction.*wave/,
    );
    assert.equal(JSON.parse(configText(w)).channels.slack.ackReaction, "wave");
    const { botToken, appToken } = app;
    await approve(
      { action: "accounts.add", account: "orchestrator", botToken, appToken, channels: [CTO] },
      /allowBots/,
    );
    assert.equal(app.sockets.size, 1);
  },

  async "init by flags brings a new crew to Slack, with its tokens in .env"(w) {
    w.gateway.writeFile(".env", "OTHER=kept");
    assert.equal((await w.gateway.run(["init", "--bind", "cto=#cto"])).code, 2);
    const wrong = await w.gateway.run(["init", ...tokenFlags({ ...w.main, botToken: "xoxb-wrong-one" })]);
    assert.match(wrong.all, /--bot-token does not work.*invalid_auth/);
    await w.gateway.cli("init", ...tokenFlags(w.main), "--bind", "cto=#random", `cos=${HQ}`, "--owner", OWNER);
    const dotenv = path.join(w.gateway.stateDir, ".env");
    assert.match(fs.readFileSync(dotenv, "utf8"), /^OTHER=kept\nSLACK_APP_TOKEN=xapp-.*\nSLACK_BOT_TOKEN=xoxb-/);
    assert.equal(fs.statSync(dotenv).mode & 0o777, 0o600);
    assert.doesNotMatch(configText(w), /xoxb-|xapp-/);
    assert.deepEqual((await w.gateway.json("config", "validate")).warnings, []);
    await w.launch();
    await w.notice(w.ask(RANDOM));
    assert.equal((await w.gateway.json("sessions"))[0].agent, "cto");
  },

  ...(process.platform === "linux" && {
    async "init on a terminal goes from nothing to an answer in Slack, and shows no token"(w) {
      await onTerminal(w, "init", async ({ answer, screen }) => {
        await answer("App token (hidden): ", w.main.appToken);
        await answer("Bot token (hidden): ", "xoxb-wrong-one");
        await answer("Bot token (hidden): ", w.main.botToken);
        await answer("Then press Enter: ", "");
        await answer("Channel for cio", "#random");
        await answer("Channel for orchestrator", "");
        await answer("Channel for research", "");
        await answer("Your member id", OWNER);
        await answer("Run it here now?", "");
        await until("connection", () => w.main.connects);
        await w.notice(w.ask(HQ));
        assert.match(screen(), /api\.slack\.com\/apps\?new_app=1[^]*invalid_auth/);
        assert.doesNotMatch(screen(), /xoxb-(rig|wrong)|xapp-1/);
        assert.equal((await w.gateway.json("config", "get", "bindings")).length, 6);
      });
    },
  }),
};
