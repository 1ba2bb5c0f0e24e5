// Reading the config: secrets, mistakes, and the commands that check it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CTO, forEach, MODEL_KEY } from "../rig/index.mjs";

function useSecretProvider(w, provider, id) {
  w.config.secrets = { providers: { vault: provider } };
  return { source: provider.source, provider: "vault", id };
}

export default {
  ...forEach(
    {
      "a variable"(w, token) {
        w.gateway.env.CREW_TOKEN = token;
        return "${CREW_TOKEN}";
      },
      "a .env file"(w, token) {
        w.gateway.writeFile(".env", `# tokens\r\nCREW_TOKEN="${token}"\r\n`);
        return { source: "env", provider: "default", id: "CREW_TOKEN" };
      },
      "the env section"(w, token) {
        w.config.env = { vars: { CREW_TOKEN: token } };
        return "${CREW_TOKEN}";
      },
      SLACK_BOT_TOKEN(w, token) {
        w.gateway.env.SLACK_BOT_TOKEN = token;
      },
      "the login shell"(w, token) {
        fs.writeFileSync(path.join(w.home, ".profile"), `echo welcome\nexport FROM_PROFILE=${token}\n`);
        w.gateway.env.SHELL = "/bin/sh";
        w.config.env = { shellEnv: { enabled: true } };
        return "${FROM_PROFILE}";
      },
      "a file of secrets"(w, token) {
        w.gateway.writeFile("secrets.json", { slack: { bot: token } });
        return useSecretProvider(w, { source: "file", path: "~/.openclaw/secrets.json", mode: "json" }, "/slack/bot");
      },
      "a program"(w, token) {
        const command = path.join(w.home, "vault");
        const answer = JSON.stringify({ protocolVersion: 1, values: { bot: token } });
        fs.writeFileSync(command, `#!/bin/sh\nread -r request\necho '${answer}'\n`, { mode: 0o700 });
        return useSecretProvider(w, { source: "exec", command }, "bot");
      },
    },
    (source) => `a token may come from ${source}`,
    async (w, arrange) => {
      w.slackConfig.botToken = arrange(w, w.main.botToken);
      await w.warmUp();
    },
  ),

  async "OPENCLAW_CONFIG_PATH and OPENCLAW_STATE_DIR move the files"(w) {
    w.gateway.writeFile("elsewhere/crew.json5", w.config);
    Object.assign(w.gateway.env, {
      OPENCLAW_CONFIG_PATH: "~/.openclaw/elsewhere/crew.json5",
      OPENCLAW_STATE_DIR: "~/state",
    });
    await w.launch();
    await w.answered(w.ask(CTO));
    assert.ok(fs.existsSync(path.join(w.home, "state/crewd/crewd.sqlite")) && !fs.existsSync(w.gateway.databasePath));
  },

  async "an unknown key is a warning with its path"(w) {
    w.slackConfig.thread.madeUpByAnAgent = true;
    await w.warmUp();
    await w.gateway.logged(/channels\.slack\.thread\.madeUpByAnAgent/);
    const { code, all } = await w.gateway.run(["config", "validate"]);
    assert.equal(code, 0);
    assert.match(all, /channels\.slack\.thread\.madeUpByAnAgent/);
  },

  async "an unset variable disables only the account that needs it"(w) {
    w.addOrchestrator();
    w.slackConfig.accounts.orchestrator.appToken = "${NOT_SET_ANYWHERE}";
    await w.start([w.main]);
    await w.answered(w.ask(CTO));
    await w.gateway.logged(/NOT_SET_ANYWHERE/);
  },

  async "validate gives the file, the line, the path and the likely fix"(w) {
    w.config.bindings[2].agentId = "bulder";
    w.save();
    const { code, all } = await w.gateway.run(["config", "validate"]);
    assert.equal(code, 0, "one bad binding is a warning: the rest of the file still works");
    for (const part of [`openclaw.json:${w.gateway.configLineOf("bulder")}`, "bindings[2].agentId", "builder"])
      assert.ok(all.includes(part), all);

    w.gateway.writeConfig({
      channels: { defaults: { groupPolicy: "open" } },
      commands: { ownerAllowFrom: ["slack:U1"], restart: true },
      messages: { ackReaction: "eyes", groupChat: { historyLimit: 3 } },
      session: { sendPolicy: { default: "allow" } },
    });
    const noPlatform = await w.gateway.run(["config", "validate"]);
    assert.deepEqual(noPlatform.all.match(/\S+(?= is an OpenClaw setting)/g), ["commands.restart"]);
  },

  async "a syntax error in an included file names that file and line"(w) {
    w.gateway.writeFile("agents.json5", "{\n  list: [\n    { id: 'a' } { id: 'b' },\n  ],\n}\n");
    w.gateway.writeConfig({ ...w.config, agents: { $include: "./agents.json5" } });
    for (const command of [["config", "validate"], ["gateway"]]) {
      const { code, all } = await w.gateway.run(command);
      assert.notEqual(code, 0);
      assert.match(all, /agents\.json5:3/);
    }
  },

  async "get prints values and masks secrets"(w) {
    w.save();
    assert.match(await w.gateway.cli("config", "get", "channels.slack.groupPolicy"), /allowlist/);
    const all = (
      await Promise.all(
        ["channels", "channels.slack.botToken", "models", "gateway"].map((key) => w.gateway.cli("config", "get", key)),
      )
    ).join("");
    assert.ok(all.includes(CTO));
    for (const secret of [w.main.botToken, w.main.appToken, MODEL_KEY, w.config.gateway.auth.token])
      assert.ok(!all.includes(secret), `${secret} was printed`);
    assert.notEqual((await w.gateway.run(["config", "get", "channels.nothing"])).code, 0);
  },

  async "no run or check changes a byte of the file"(w) {
    w.gateway.env.CREW_TOKEN = w.main.botToken;
    w.slackConfig.botToken = "${CREW_TOKEN}";
    const text = `// My crew\n${JSON.stringify(w.config, null, 3)} /* the end */`;
    w.gateway.writeConfig(text);
    await w.launch();
    await w.answered(w.ask(CTO));
    await w.reload(() => w.gateway.signal("SIGHUP"));
    for (const command of ["config validate", "config get channels", "agents list", "status", "init"])
      await w.gateway.run(command.split(" "));
    await w.stop("SIGTERM");
    assert.equal(fs.readFileSync(w.gateway.configPath, "utf8"), text);
  },
};
