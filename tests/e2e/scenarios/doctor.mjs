// crewd doctor
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { CTO, RANDOM } from "../rig/crew.mjs";
import { serve } from "../rig/http.mjs";

async function examine(w) {
  const { code, stdout } = await w.gateway.run(["doctor", "--json"]);
  const findings = JSON.parse(stdout);
  for (const { level, fix, message } of findings) assert.equal(fix === "", level === "ok", message);
  assert.doesNotMatch(stdout, /xoxb-\w|xapp-\w/);
  const finds = (check, level, pattern) =>
    assert.ok(
      findings.some((f) => f.check === check && f.level === level && pattern.test(`${f.message} ${f.fix}`)),
      `no ${level} like ${pattern} in ${stdout}`,
    );
  return { code, finds };
}

export default {
  async "doctor passes a sound set-up, connects no socket and writes no file"(w) {
    w.save();
    const files = () => fs.readdirSync(w.gateway.stateDir).sort();
    const before = files();
    const { code, finds } = await examine(w);
    assert.equal(code, 0);
    for (const check of ["config", "bindings", "slack", "port", "files", "database"]) finds(check, "ok", /./);
    assert.deepEqual([w.main.connects, files()], [0, before]);
    await w.launch();
    await w.served("/healthz", 200);
    assert.match(await w.gateway.cli("doctor"), /ok: The gateway is running/);
    assert.equal(w.main.connects, 1);
  },

  async "doctor names each fault in the config, Slack and the models, with its fix"(w) {
    const provider = await serve((request, response) => response.writeHead(401).end("{}"));
    w.addOrchestrator();
    w.slackConfig.accounts.orchestrator.botToken = "xoxb-revoked-long-ago";
    w.slackConfig.channels.C0GONE0001 = { allow: true };
    w.slack.scopes = w.slack.scopes.filter((scope) => scope !== "users:read");
    w.provider.baseUrl = `${provider.url}/v1`;
    w.agent("ko").model = "anthropic/claude-sonnet-5-5";
    Object.assign(w.config, { browser: { enabled: false, attachOnly: true }, gatway: {} });
    const peer = (id) => ({ channel: "slack", peer: { kind: "channel", id } });
    w.config.bindings.push(
      { agentId: "ko", match: peer(CTO) },
      { agentId: "ko", match: peer(RANDOM) },
      { agentId: "ko", match: { channel: "slack", accountId: "nobody" } },
    );
    w.save();
    fs.chmodSync(w.gateway.configPath, 0o644);
    w.gateway.writeFile("crewd/crewd.sqlite", "not a database, but long enough to have a header ".repeat(20));
    const { code, finds } = await examine(w).finally(() => provider.close());
    assert.equal(code, 1);
    finds("config", "warning", /gatway.*Did you mean/);
    finds("unused", "note", /browser/);
    finds("bindings", "warning", /takes the same messages first/);
    finds("bindings", "warning", new RegExp(`does not list the channel ${RANDOM}`));
    finds("bindings", "warning", /no account "nobody"/);
    finds("slack", "error", /"orchestrator" has a bot token.*invalid_auth/);
    finds("slack", "error", /users:read.*reinstall/);
    finds("slack", "error", /C0GONE0001.*\/invite/);
    finds("models", "error", /rig refuses the key/);
    finds("models", "error", /ANTHROPIC_API_KEY/);
    finds("files", "warning", /chmod 600 .*openclaw\.json/);
    finds("database", "error", /not a database/);
  },

  async "doctor names a channel that the bot can see but has not joined, whether listed or only bound"(w) {
    w.slackConfig.groupPolicy = "open";
    w.config.bindings.push({ agentId: "ko", match: { channel: "slack", peer: { kind: "channel", id: RANDOM } } });
    for (const id of [CTO, RANDOM]) w.slack.channels.get(id).joined = false;
    w.save();
    const { code, finds } = await examine(w);
    assert.equal(code, 1);
    for (const id of [CTO, RANDOM]) finds("slack", "error", new RegExp(`is not in #.*${id}.*/invite`));
  },

  async "doctor names the agents that run unsandboxed, and a setting for skills that is not applied"(w) {
    w.agent("cto").tools = { exec: { security: "full", ask: "off" } };
    w.config.skills = { install: { preferBrew: true } };
    w.save();
    const { finds } = await examine(w);
    finds("exec", "warning", /: cto\. .*tools\.exec/);
    finds("unused", "note", /skills\.install/);
    w.gateway.writeFile("crewd/unrestricted-exec", "");
    (await examine(w)).finds("exec", "warning", /builder.*delete .*crewd\/unrestricted-exec/);
  },

  async "doctor --fix makes the config private, and changes nothing in it"(w) {
    w.save();
    const file = w.gateway.configPath;
    const before = fs.readFileSync(file, "utf8");
    fs.chmodSync(file, 0o664);
    assert.match(await w.gateway.cli("doctor", "--fix"), /had mode 664, and is now private/);
    assert.deepEqual([fs.statSync(file).mode & 0o777, fs.readFileSync(file, "utf8")], [0o600, before]);
    (await examine(w)).finds("files", "ok", /Only you/);
  },

  async "doctor finds OpenClaw by its port and its process"(w) {
    w.save();
    const server = http.createServer((request, response) => response.end('{"ok":true,"status":"live"}'));
    await once(server.listen(w.config.gateway.port, "127.0.0.1"), "listening");
    const standIn = spawn(process.execPath, ["-e", "process.stdin.resume()"], { argv0: "openclaw-gateway" });
    try {
      const { finds } = await examine(w);
      finds("port", "error", /most likely OpenClaw/);
      finds("openclaw", "warning", new RegExp(`pid ${standIn.pid}\\b.*takeover`));
    } finally {
      standIn.kill();
      server.close();
    }
  },

  async "doctor gives the line of a config that cannot be read, and still checks the machine"(w) {
    w.gateway.writeFile("openclaw.json", "{\n  agents: [,\n}");
    const { code, finds } = await examine(w);
    assert.equal(code, 78);
    finds("config", "error", /openclaw\.json:2/);
    finds("database", "ok", /./);
  },
};
