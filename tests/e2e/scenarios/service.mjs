// crewd as a service, its log and its completion. The service managers are stand-ins.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { CTO, until } from "../rig/index.mjs";
import { fakeManager, verifyUnit, withNotifySocket } from "../rig/service.mjs";

const UNIT = "crewd-gateway.service";
const FILES = { systemd: `.config/systemd/user/${UNIT}`, launchd: "Library/LaunchAgents/crewd.gateway.plist" };
const fileOf = (w, kind) => path.join(w.home, FILES[kind]);
const install = (w, env) => w.gateway.run(["gateway", "install"], { env });
const service = async (w) => (await w.gateway.json("gateway", "status")).service;
const numbered = (from, to) => Array.from({ length: to - from }, (_, i) => `line ${from + i} 中文\n`).join("");

const lifeUnder = (kind) => async (w) => {
  fakeManager(w, kind);
  w.save();
  assert.match((await w.gateway.run(["gateway", "start"])).stderr, /not installed.*gateway install/);
  const steps = { install: true, stop: false, start: true, restart: true, uninstall: false };
  for (const [verb, running] of Object.entries(steps)) {
    await w.gateway.cli("gateway", verb);
    await w.gateway.cli("gateway", verb);
    const [status, there] = [await service(w), verb !== "uninstall"];
    assert.deepEqual([status.installed, status.enabled, status.running], [there, there, running], verb);
    assert.equal(status.pid, running ? 4242 : 0);
  }
  assert.deepEqual([fs.existsSync(fileOf(w, kind)), fs.existsSync(w.gateway.configPath)], [false, true]);
};

/** The example is what install writes, apart from the paths and variables. */
const matchesExample = (kind, variable) => async (w) => {
  fakeManager(w, kind);
  w.save();
  await w.gateway.cli("gateway", "install");
  const example = new URL(`../../../config/${path.basename(FILES[kind])}`, import.meta.url);
  const fixed = (file) => fs.readFileSync(file, "utf8").replace(variable, "");
  assert.equal(fixed(fileOf(w, kind)), fixed(example));
};

export default {
  "its life under systemd": lifeUnder("systemd"),
  "its life under launchd": lifeUnder("launchd"),
  "the example unit is current": matchesExample("systemd", /^(#|ExecStart=|Environment=).*\n/gm),
  "the example property list is current": matchesExample("launchd", /^ {4}<.*\n/gm),

  async "install records the PATH and no secret, in a unit that systemd accepts"(w) {
    const manager = fakeManager(w, "systemd");
    w.save();
    w.gateway.writeFile(".env", "KEPT_API_KEY=kept-in-the-file\n");
    const secrets = { OPENCLAW_GATEWAY_TOKEN: "hush-token", OPENAI_API_KEY: "hush-key-1", KEPT_API_KEY: "hush-key-2" };
    const { code, stderr } = await install(w, {
      ...secrets,
      HTTPS_PROXY: `http://me:hush@${new URL(w.model.url).host}`,
      PATH: `${w.gateway.env.PATH}:/my "tools"/100%h/$x\\y\nUser=root`,
      OPENCLAW_STATE_DIR: ".openclaw",
    });
    assert.equal(code, 0, stderr);
    assert.match(stderr, /will not have HTTPS_PROXY, OPENAI_API_KEY, OPENCLAW_GATEWAY_TOKEN,.*\.env/);
    assert.match(stderr, /enable-linger/);
    const unit = fs.readFileSync(fileOf(w, "systemd"), "utf8");
    assert.ok(unit.includes(String.raw`:/my \"tools\"/100%%h/$x\\y\x0aUser=root"`), unit);
    assert.ok(unit.includes(`Environment="OPENCLAW_STATE_DIR=${w.gateway.stateDir}"`), unit);
    assert.ok(unit.includes(`ExecStart="${fs.realpathSync(w.gateway.kind.argv[0])}" "gateway"`), unit);
    assert.doesNotMatch(unit + manager.calls(), /hush/);
    assert.deepEqual(await verifyUnit(fileOf(w, "systemd")), []);
    const orders = manager.calls().filter((call) => /^systemctl --user (?!show)/.test(call));
    assert.deepEqual(
      orders.map((call) => call.slice(17)),
      ["daemon-reload", `enable ${UNIT}`, `restart ${UNIT}`],
    );
  },

  async "a key in the .env of the shell's folder is named as one that the service lacks"(w) {
    fakeManager(w, "systemd");
    w.save();
    w.gateway.writeFile("project/.env", "PROJECT_TOKEN=only-in-this-folder\n");
    const options = { cwd: path.join(w.gateway.stateDir, "project") };
    assert.match((await w.gateway.run(["gateway", "install"], options)).stderr, /not have PROJECT_TOKEN/);
  },

  async "a property list escapes what it records"(w) {
    fakeManager(w, "launchd");
    w.save();
    await install(w, { PATH: `${w.gateway.env.PATH}:/R&D/<x>` });
    assert.match(fs.readFileSync(fileOf(w, "launchd"), "utf8"), /:\/R&amp;D\/&lt;x&gt;<\/string>/);
  },

  async "a sandbox that cannot start under the unit's restrictions is given its repair"(w) {
    const manager = fakeManager(w, "systemd");
    manager.set("linger");
    w.save();
    assert.equal((await install(w)).stderr, "");
    assert.match(
      manager.calls().join("\n"),
      /systemd-run .*--property=NoNewPrivileges=yes.* -- \S+bwrap --unshare-all/,
    );
    manager.program("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    const { code, stderr } = await install(w);
    assert.equal(code, 0);
    assert.match(stderr, /uid map: Permission denied[^]*userns,[^]*apparmor_parser -r/);
  },

  async "what stands in the way is named: the config, another gateway, OpenClaw, a failed start"(w) {
    const manager = fakeManager(w, "systemd");
    assert.equal((await install(w)).code, 78);
    await w.start();
    assert.match((await install(w)).stderr, new RegExp(`not the service.*pid ${w.gateway.pid}`));
    assert.ok(!fs.existsSync(fileOf(w, "systemd")));
    await w.stop("SIGTERM");
    manager.set("openclaw-gateway.service.running");
    assert.match((await install(w)).stderr, /OpenClaw's service is running/);
    manager.set("refuse-restart");
    const { code, stderr } = await w.gateway.run(["restart"]);
    assert.equal(code, 1);
    assert.match(stderr, /Job for crewd-gateway.service failed\n.*crewd logs/);
    assert.match((await install(w, { PATH: w.home })).stderr, /neither systemctl nor launchctl/);
  },

  async "a restart on a broken config says so, and what is in force"(w) {
    fakeManager(w, "systemd");
    await w.start();
    await w.stop("SIGTERM");
    await install(w);
    w.gateway.writeFile("openclaw.json", "{\n  agents: [,\n}");
    const { code, all } = await w.gateway.run(["gateway", "restart"]);
    assert.equal(code, 78);
    assert.match(all, /openclaw\.json:2.*\n.*runs on the last good one/);
    fs.rmSync(path.join(w.gateway.stateDir, "crewd/last-good.json"));
    assert.match((await w.gateway.run(["gateway", "restart"])).stderr, /the service cannot start/);
  },

  async "each line has its priority for the journal, and only there"(w) {
    w.config.gatway = {};
    w.save();
    const file = path.join(w.home, "journal");
    const journal = fs.openSync(file, "a");
    const { dev, ino } = fs.fstatSync(journal, { bigint: true });
    w.gateway.env.JOURNAL_STREAM = `${dev}:${ino}`;
    const child = spawn(w.gateway.kind.argv[0], ["gateway"], {
      env: w.gateway.env,
      stdio: ["ignore", journal, journal],
    });
    await until("a connection", () => w.main.connects).finally(() => child.kill());
    await once(child, "exit");
    fs.closeSync(journal);
    for (const line of [/^<6>gateway started/m, /^<4>.*gatway/m]) assert.match(fs.readFileSync(file, "utf8"), line);
    await w.launch();
    await w.gateway.logged(/^\S+ warning .*gatway/m);
  },

  async "the gateway tells systemd that it is ready, alive and stopping, and answers meanwhile"(w) {
    for (const name of [path.join(w.home, "notify"), `@${path.basename(w.home)}`]) {
      await withNotifySocket(name, async (said) => {
        Object.assign(w.gateway.env, { NOTIFY_SOCKET: name, WATCHDOG_USEC: "400000" });
        await w.warmUp();
        await until("three signs of life", () => said().filter((state) => state === "WATCHDOG=1").length >= 3);
        await w.stop("SIGTERM");
        await until("STOPPING", () => said().at(-1) === "STOPPING=1");
        assert.equal(said()[0], "READY=1");
      });
    }
  },

  async "logs shows the last lines, reaching into older files"(w) {
    assert.match((await w.gateway.run(["logs"])).stderr, /no log yet/);
    w.gateway.writeFile("logs/gateway.2.log", numbered(0, 9000));
    w.gateway.writeFile("logs/gateway.1.log", numbered(9000, 9010));
    w.gateway.writeFile("logs/gateway.log", numbered(9010, 9020));
    for (const limit of [0, 3, 10, 11, 20, 8000, 99999]) {
      assert.equal(await w.gateway.cli("logs", "--limit", `${limit}`), numbered(Math.max(0, 9020 - limit), 9020));
    }
  },

  async "logs tail -f loses nothing across a rotation"(w) {
    const log = path.join(w.gateway.stateDir, "logs/gateway.log");
    w.gateway.writeFile("logs/gateway.log", `${numbered(0, 2)}line 2`);
    const child = spawn(w.gateway.kind.argv[0], ["logs", "tail", "-f"], { env: w.gateway.env });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    try {
      await until("the first lines", () => output === numbered(0, 2));
      fs.appendFileSync(log, " 中文\n");
      fs.renameSync(log, log.replace(/log$/, "1.log"));
      fs.writeFileSync(log, numbered(3, 5));
      await until("the rest", () => output === numbered(0, 5));
    } finally {
      child.kill();
    }
  },

  async "bash completes verbs and options"(w) {
    const script = await w.gateway.cli("completion", "bash");
    const ask = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _crewd; echo "${COMPREPLY[*]}"';
    const offered = (...words) => `${execFileSync("bash", ["-c", script + ask, "-", "crewd", ...words])}`.trim();
    assert.equal(offered("gate"), "gateway");
    assert.equal(offered("gateway", "st"), "start stop status");
    assert.equal(offered("logs", "--limit", "5", "--f"), "--follow");
  },

  async "system heartbeat suspends, resumes and shows the last beat"(w) {
    w.save();
    assert.match((await w.gateway.run(["system", "heartbeat", "disable"])).stderr, /heartbeat.every/);
    w.agent("cos").heartbeat = { every: "1s" };
    await w.start();
    const last = async () => (await w.gateway.json("system", "heartbeat", "last"))[0];
    await until("a beat", async () => (await last())?.lastRunAt);
    await w.gateway.cli("system", "heartbeat", "disable");
    await w.restart("SIGTERM");
    assert.equal((await last()).state, "disabled");
    await w.stop("SIGTERM");
    await w.gateway.cli("system", "heartbeat", "enable");
    assert.equal((await last()).state, "active");
  },

  async "channels status probes each token without opening a socket"(w) {
    w.addOrchestrator();
    w.slackConfig.accounts.orchestrator.botToken = "xoxb-not-a-real-token";
    w.save();
    assert.deepEqual(
      (await w.gateway.json("channels", "status")).map((row) => row.state),
      ["stopped", "stopped"],
    );
    assert.equal(w.slack.calls.length, 0);
    const { code, stdout } = await w.gateway.run(["channels", "status", "--probe", "--json"]);
    const [good, bad] = JSON.parse(stdout);
    assert.deepEqual([code, good.works, good.botUserId, bad.works], [1, true, w.main.userId, false]);
    assert.match(bad.note, /invalid_auth|token/);
    assert.equal(w.main.connects, 0);
  },

  async "channels resolve finds ids by name, and fails on a name that it cannot find"(w) {
    w.save();
    const found = await w.gateway.json("channels", "resolve", "--channel", "slack", "#CTO", "cto", CTO);
    assert.deepEqual(
      found.map((row) => row.id),
      [CTO, CTO, CTO],
    );
    const { code, stdout } = await w.gateway.run(["channels", "resolve", "#nowhere", "#cto", "--json"]);
    assert.deepEqual([code, ...JSON.parse(stdout).map((row) => row.resolved)], [1, false, true]);
    assert.equal((await w.gateway.run(["channels", "resolve", "--channel", "matrix", "#cto"])).code, 2);
  },
};
