// From the real OpenClaw to crewd and back, under a real systemd. Slack and the model are simulated.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openclaw } from "../../bench/openclaw.mjs";
import { BUILD, CTO, echo, MODEL_KEY, sleep } from "../../e2e/rig/index.mjs";
import { boot, eventually } from "./machine.mjs";

const { PEERS } = process.env;
const OPENCLAW = openclaw(path.join(PEERS, "openclaw"), process.execPath);
const QUIET = { OPENCLAW_NO_AUTO_UPDATE: 1, OPENCLAW_DISABLE_BONJOUR: 1, DO_NOT_TRACK: 1 };
const [OLD, NEW] = ["openclaw-gateway.service", "crewd-gateway.service"];

async function must(running) {
  const { code, all } = await running;
  assert.equal(code, 0, all);
  return all;
}

/** OpenClaw writes its own unit. The keys are only in a drop-in, and in a file that this names. */
async function installOpenClaw(w, { run }) {
  const { botToken, appToken } = w.slackConfig;
  Object.assign(w.slackConfig, { botToken: undefined, appToken: undefined });
  w.provider.apiKey = "${RIG_KEY}";
  fs.cpSync(path.join(PEERS, "state-slack/state"), path.join(w.gateway.stateDir, "state"), { recursive: true });
  w.gateway.writeConfig(OPENCLAW.adapt(w.config));
  await must(
    run(
      "env",
      ...Object.entries({ ...QUIET, RIG_KEY: MODEL_KEY }).map((pair) => pair.join("=")),
      ...OPENCLAW.argv,
      "gateway",
      "install",
    ),
  );
  const settings = { SLACK_API_URL: w.slack.url, SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, ...QUIET };
  const words = Object.entries(settings).map(([name, value]) => `"${name}=${value}"`);
  w.gateway.writeFile("../keys", `RIG_KEY='${MODEL_KEY}'\n`);
  w.gateway.writeFile(
    `../.config/systemd/user/${OLD}.d/keys.conf`,
    `[Service]\nEnvironment=${words.join(" ")}\nEnvironmentFile=%h/keys\n`,
  );
  await must(run("systemctl", "--user", "daemon-reload"));
  await must(run("systemctl", "--user", "restart", OLD));
  await eventually("OpenClaw on Slack", () => w.main.sockets.size);
}

async function failedTakeover(w, { run }, active) {
  w.slack.fault = (call) =>
    call.method === "apps.connections.open" && !w.main.sockets.size ? { error: "invalid_auth" } : undefined;
  const { code, all } = await run("crewd", "takeover", "--yes");
  w.slack.fault = () => {};
  assert.equal(code, 1, all);
  assert.match(all, /has not connected[^]*OpenClaw is running, as before/);
  assert.deepEqual(await active(), [OLD]);
  await eventually("OpenClaw on Slack again", () => w.main.sockets.size);
}

async function takeoverUnderTraffic(w, { run }) {
  // OpenClaw has turns under way when it is told to stop, and more messages come while it finishes them.
  w.model.script = (request) => ({ ...echo(request), delayMs: request.all.includes("ask-") ? 3000 : 0 });
  let result;
  const takeover = run("crewd", "takeover", "--yes").then((ended) => (result = ended));
  const asked = [];
  for (; !result; await sleep(700)) asked.push(w.ask(asked.length % 2 ? CTO : BUILD));
  console.log(await must(takeover));
  await w.answeredOnce(asked);
  console.log(`${asked.length} messages sent during the takeover, each answered once`);
}

async function life(w, { run, asRoot }) {
  const pid = async () =>
    (await run("systemctl", "--user", "show", NEW, "--value", "--property=MainPID")).stdout.trim();
  await must(run("kill", "-KILL", await pid()));
  await w.answeredOnce(w.ask(CTO));

  const good = fs.readFileSync(w.gateway.configPath, "utf8");
  w.gateway.writeFile("openclaw.json", "{ agents: [, }");
  const restart = await run("crewd", "gateway", "restart");
  assert.equal(restart.code, 78);
  assert.match(restart.all, /openclaw\.json:1[^]*last good one/);
  w.gateway.writeFile("openclaw.json", good);
  const journal = (priority) =>
    must(asRoot("journalctl", `_SYSTEMD_USER_UNIT=${NEW}`, "--output=cat", `--priority=${priority}`));
  assert.match(await journal("err..err"), /^the config cannot be used/m);
  assert.match(await journal("info..info"), /^gateway started/m);
  assert.match(await journal("warning..warning"), /\S/);
  assert.doesNotMatch(await journal("warning"), /gateway started/);
}

export default {
  async "a takeover that fails, one under traffic, the service's life, and a handback"(w) {
    w.workload = 10;
    const machine = await boot(w);
    const isActive = async (unit) => (await machine.run("systemctl", "--user", "is-active", unit)).code === 0;
    const active = async () => [(await isActive(OLD)) && OLD, (await isActive(NEW)) && NEW].filter(Boolean);
    try {
      await installOpenClaw(w, machine);
      await w.answeredOnce(w.ask(CTO));
      await failedTakeover(w, machine, active);
      await w.answeredOnce(w.ask(CTO));
      await takeoverUnderTraffic(w, machine);
      assert.deepEqual(await active(), [NEW]);
      await life(w, machine);
      await must(machine.run("crewd", "handback"));
      assert.deepEqual(await active(), [OLD]);
    } catch (error) {
      console.log((await machine.asRoot("journalctl", "--lines=40", "--output=cat")).all);
      throw error;
    } finally {
      await machine.halt();
    }
  },
};
