// Swapping OpenClaw's service for crewd's, and back. The service managers are stand-ins.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Chat } from "../rig/chat.mjs";
import { answerNewest, BUILD, CTO, forEach, MODEL_KEY, until } from "../rig/index.mjs";
import { cronJob, LAYOUTS } from "../rig/openclaw.mjs";
import { fakeManager, runService } from "../rig/service.mjs";

const SERVICES = {
  systemd: { kind: "systemd", name: "openclaw-gateway.service", file: ".config/systemd/user/openclaw-gateway.service" },
  launchd: { kind: "launchd", name: "ai.openclaw.gateway", file: "Library/LaunchAgents/ai.openclaw.gateway.plist" },
};

const OWN_FILES = {
  systemd: ".config/systemd/user/crewd-gateway.service",
  launchd: "Library/LaunchAgents/crewd.gateway.plist",
};

const having = (w, state) =>
  fs
    .readdirSync(path.join(w.home, "manager"))
    .filter((name) => name.endsWith(state))
    .map((name) => /crewd|openclaw/.exec(name)[0]);

function onOpenClaw(w, { kind, name, file }) {
  const manager = fakeManager(w, kind);
  fs.mkdirSync(path.dirname(path.join(w.home, file)), { recursive: true });
  fs.writeFileSync(path.join(w.home, file), "");
  for (const state of ["running", "enabled"]) manager.set(`${name}.${state}`);
  LAYOUTS["JSON files"].jobs(
    w,
    ["same", "paused", "gone"].map((id) => cronJob(id, "Report.")),
  );
  w.save();
  runService(w, OWN_FILES[kind]);
  return manager;
}

/** Has systemctl run a command first, in the calls that match a shell pattern. */
function beforeCall(w, pattern, command) {
  const file = path.join(w.home, "bin/systemctl");
  const line = `case "$2:$3" in ${pattern}) : >'${w.home}/manager/reached'; ${command} ;; esac`;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("\n", `\n${line}\n`));
}

const refuse = (w, pattern) => beforeCall(w, pattern, "exit 1");
const home = (w, file, text) => w.gateway.writeFile(`../${file}`, text);
const dotenv = (w) => fs.readFileSync(path.join(w.gateway.stateDir, ".env"), "utf8");

/** The ways in which OpenClaw's service is given its variables. Each also sets ODD to `it's 100% "odd" #1`. */
const KEPT_IN = {
  "its unit": [
    SERVICES.systemd,
    (w, file, pairs) =>
      home(
        w,
        file,
        `[Service]\r\nEnvironment=STALE=1\nEnvironment=\nEnvironment=${pairs.map((pair) => pair.join("=")).join(" \\\n  ")}\n` +
          String.raw`Environment="ODD=it's 100%% \"odd\" #1" NODE_OPTIONS=--big`,
      ),
  ],
  "a file that a drop-in names": [
    SERVICES.systemd,
    (w, file, pairs) => {
      home(
        w,
        `${file}.d/keys.conf`,
        "[Service]\nEnvironment=RIG_KEY=older\nEnvironmentFile=-%h/none\nEnvironmentFile=%h/my keys",
      );
      home(
        w,
        "my keys",
        `# STALE=1\n${pairs.map(([name, value]) => `${name}="${value}"\n`).join("")}ODD=it's 100% "odd" #1`,
      );
    },
  ],
  "its property list": [
    SERVICES.launchd,
    (w, file, pairs) => {
      const entries = [...pairs, ["ODD", "it&apos;s 100% &quot;odd&quot; #1"]].map(
        ([name, value]) => `<key>${name}</key>\n<string>${value}</string>`,
      );
      home(
        w,
        file,
        `<dict><key>EnvironmentVariables</key><dict>${entries.join("")}</dict><key>STALE</key><string>1</string></dict>`,
      );
    },
  ],
  "the file that its launchd wrapper reads": [
    SERVICES.launchd,
    (w, file, pairs) =>
      w.gateway.writeFile(
        "service-env/ai.openclaw.gateway.env",
        pairs.map(([name, value]) => `export ${name}='${value}'\n`).join("") +
          String.raw`export ODD='it'\''s 100% "odd" #1'`,
      ),
  ],
};

async function refused(w, pattern, ...flags) {
  const { code, all } = await w.gateway.run(["takeover", "--yes", ...flags]);
  assert.equal(code, 1, all);
  assert.match(all, pattern);
  assert.deepEqual([having(w, "running"), having(w, "enabled")], [["openclaw"], ["openclaw"]]);
}

export default {
  ...forEach(
    KEPT_IN,
    (place) => `the keys that OpenClaw has in ${place} come along, and reach no service file or output`,
    async (w, [service, write]) => {
      const pairs = [
        ["SLACK_BOT_TOKEN", w.main.botToken],
        ["SLACK_APP_TOKEN", w.main.appToken],
        ["RIG_KEY", MODEL_KEY],
      ];
      Object.assign(w.slackConfig, { botToken: undefined, appToken: undefined });
      w.provider.apiKey = "${RIG_KEY}";
      onOpenClaw(w, service);
      write(w, service.file, pairs);
      w.gateway.writeFile(".env", "# mine\nRIG_KEY=retired-key\n");
      const reports = [await w.gateway.cli("doctor"), await w.gateway.cli("takeover", "--dry-run")];
      assert.equal(dotenv(w), "# mine\nRIG_KEY=retired-key\n");
      reports.push(await w.gateway.cli("takeover"));
      for (const report of reports) assert.match(report, /works +agent cos, cto.*\nworks +platform slack/);
      await w.answeredOnce(w.ask(CTO));
      assert.equal(w.model.requests.at(-1).headers.authorization, `Bearer ${MODEL_KEY}`);
      assert.match(dotenv(w), /^# mine\nODD=`it's 100% "odd" #1`\n/);
      assert.doesNotMatch(dotenv(w), /STALE|NODE_OPTIONS|retired/);
      const shown = reports.join() + fs.readFileSync(path.join(w.home, OWN_FILES[service.kind]));
      for (const [, secret] of pairs) assert.ok(!shown.includes(secret));
    },
  ),

  async "what would stop is named, and has to be accepted"(w) {
    w.config.channels.whatsapp = { allowFrom: ["+15550100"] };
    w.config.channels.signal = { enabled: false };
    w.config.plugins = {
      entries: { "some-browser": { enabled: true }, groq: { enabled: true }, idle: { enabled: false } },
    };
    w.addOrchestrator();
    w.slackConfig.accounts.orchestrator.botToken = "xoxb-revoked-long-ago";
    w.agent("ko").model = "anthropic/claude-sonnet-5-5";
    onOpenClaw(w, SERVICES.systemd);
    await refused(w, /would stop: agent ko, platform slack:orchestrator, platform whatsapp, plugin some-browser\.\n/);
    assert.ok(!fs.existsSync(path.join(w.home, OWN_FILES.systemd)) && !fs.existsSync(w.gateway.databasePath));
    await w.gateway.cli("takeover", "--accept-losses");
    await w.answeredOnce(w.ask(CTO));
  },

  async "a script that starts OpenClaw is named, since its variables stay behind"(w) {
    onOpenClaw(w, SERVICES.systemd);
    const reportWith = (lines) => {
      home(w, SERVICES.systemd.file, `[Service]\n${lines}\n`);
      return w.gateway.cli("takeover", "--dry-run");
    };
    const direct = "ExecStart=/usr/bin/node /opt/openclaw/index.js gateway";
    assert.doesNotMatch(await reportWith(direct), /is started by/);
    assert.match(await reportWith('ExecStart="%h/my bin/start.sh" gateway'), /by .*\/my bin\/start\.sh\. Variables/);
    assert.match(await reportWith(`${direct}\nEnvironment=OPENCLAW_WRAPPER=/opt/with-keys`), /by \/opt\/with-keys/);
    assert.match((await w.gateway.run(["doctor"])).stdout, /by \/opt\/with-keys/);
  },

  async "a key that only the shell has does not count"(w) {
    w.provider.apiKey = "${RIG_KEY}";
    w.gateway.env.RIG_KEY = MODEL_KEY;
    onOpenClaw(w, SERVICES.systemd);
    await refused(w, /would stop: agent cos/);
  },

  async "a model that does not answer ends the takeover before OpenClaw is stopped, unless a fallback answers"(w) {
    w.agent("ko").model = "rig/spare";
    w.model.script = ({ model }) =>
      model === "spare" ? { status: 404, message: "no such model" } : { text: "Sunny." };
    const manager = onOpenClaw(w, SERVICES.systemd);
    await refused(w, /no such model[^]*No model of ko answers/);
    assert.doesNotMatch(manager.calls().join("\n"), / stop /);
    w.agent("ko").model = { primary: "rig/spare", fallbacks: ["rig/main"] };
    w.save();
    await w.gateway.cli("takeover");
  },

  ...forEach(
    { "is refused": [{ error: "invalid_auth" }], "keeps failing": [{ status: 503 }, "--timeout", "1"] },
    (how) => `OpenClaw is put back when an account's connection ${how}`,
    async (w, [fault, ...flags]) => {
      onOpenClaw(w, SERVICES.systemd);
      w.slack.fault = (call) => (call.method === "apps.connections.open" && w.gateway.running ? fault : undefined);
      await refused(w, /(not connected|does not answer)[^]*OpenClaw is running, as before/, ...flags);
    },
  ),

  async "what OpenClaw left unanswered is answered once, and nothing else"(w) {
    w.model.script = answerNewest;
    onOpenClaw(w, SERVICES.systemd);
    const old = w.ask(BUILD, { ts: `${Math.floor(Date.now() / 1000) - 3600}.000100` });
    const handled = w.ask(CTO);
    w.slack.post(w.main, CTO, { thread_ts: handled.ts, text: "answered by OpenClaw" });
    const missed = [w.followUp(handled), w.ask(BUILD)];
    await w.gateway.cli("takeover");
    await w.answeredOnce([...missed, w.ask(CTO)]);
    for (const question of [old, handled]) assert.deepEqual(w.answersTo(question), []);
  },

  async "a message that comes while OpenClaw finishes its last turn is answered"(w) {
    w.model.script = answerNewest;
    const manager = onOpenClaw(w, SERVICES.systemd);
    beforeCall(w, "stop:openclaw*", `until [ -e '${w.home}/manager/drained' ]; do /bin/sleep 0.05; done`);
    const last = w.ask(CTO);
    const takeover = w.gateway.cli("takeover");
    await until("the order to stop", () => fs.existsSync(path.join(w.home, "manager/reached")));
    const missed = w.followUp(last);
    w.slack.post(w.main, CTO, { thread_ts: last.ts, text: "answered by OpenClaw" });
    manager.set("drained");
    await takeover;
    await w.answeredOnce(missed);
  },

  async "on Discord, where posts carry no key, OpenClaw's answers count too"(w) {
    const chat = await Chat.open(w, "discord");
    await chat.start();
    const handled = chat.ask(chat.desks.cto);
    await chat.answeredOnce(handled);
    await chat.stop("SIGTERM");
    fs.rmSync(path.dirname(w.gateway.databasePath), { recursive: true });
    const missed = chat.ask(chat.desks.builder);
    onOpenClaw(w, SERVICES.systemd);
    await w.gateway.cli("takeover", "--accept-losses");
    await chat.answeredOnce(missed, handled);
  },

  async "a reminder that OpenClaw has given since the first import is not given again"(w) {
    onOpenClaw(w, SERVICES.systemd);
    await w.gateway.cli("import", "openclaw");
    LAYOUTS["JSON files"].jobs(w, [cronJob("same", "Report.")]);
    await w.gateway.cli("takeover");
    assert.deepEqual(
      (await w.gateway.json("cron", "list")).map((job) => job.id),
      ["same"],
    );
  },

  ...forEach(
    SERVICES,
    (kind) => `there and back under ${kind}`,
    async (w, service) => {
      onOpenClaw(w, service);
      await w.gateway.cli("takeover");
      assert.deepEqual(having(w, "running"), ["crewd"]);
      assert.match(await w.gateway.cli("takeover"), /already/);
      await w.gateway.cli("cron", "disable", "paused");
      await w.gateway.cli("cron", "remove", "gone");
      const output = await w.gateway.cli("handback");
      assert.deepEqual(output.match(/(added|changed|removed) "\w+"/g), ['changed "paused"', 'removed "gone"']);
      assert.deepEqual(having(w, "running"), ["openclaw"]);
    },
  ),

  ...forEach(
    Object.fromEntries(
      ["stop:openclaw*", "disable:openclaw*", "enable:crewd*", "start:crewd*"].map((step) => [step, step]),
    ),
    (step) => `a takeover that fails at ${step} leaves OpenClaw running`,
    async (w, step) => {
      onOpenClaw(w, SERVICES.systemd);
      refuse(w, step);
      assert.match((await w.gateway.run(["takeover"])).stderr, /OpenClaw is running, as before/);
      assert.deepEqual([having(w, "running"), having(w, "enabled")], [["openclaw"], ["openclaw"]]);
    },
  ),

  async "a handback that fails leaves crewd running"(w) {
    onOpenClaw(w, SERVICES.systemd);
    await w.gateway.cli("takeover");
    refuse(w, "start:openclaw*");
    assert.equal((await w.gateway.run(["handback"])).code, 1);
    assert.deepEqual([having(w, "running"), having(w, "enabled")], [["crewd"], ["crewd"]]);
    await w.answeredOnce(w.ask(CTO));
  },
};
