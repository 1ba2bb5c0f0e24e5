// A model whose price is unknown: what is shown, and what becomes of a limit in dollars.
import assert from "node:assert/strict";
import { BUILD, CTO, echo, visibleText } from "../rig/index.mjs";

const notices = (w, pattern) =>
  [CTO, BUILD]
    .flatMap((channel) => w.slack.botMessages(channel))
    .map(visibleText)
    .filter((text) => pattern.test(text));

export default {
  async "a limit in dollars says once that it lacks a price, and holds in tokens across a restart"(w) {
    w.gateway.writeFile("crewd.json", { budgets: { crew: { daily: { usd: 1 } } } });
    w.model.script = (request) => ({ ...echo(request), inputTokens: 340_000 });
    await w.warmUp();
    const { stdout, stderr } = await w.gateway.run(["config", "validate"]);
    assert.match(stdout + stderr, /budgets\.crew\.daily\.usd cannot be applied to rig\/main/);
    await w.answered(w.ask(BUILD));
    await w.restart("SIGTERM");
    await w.answered(w.ask(BUILD));
    assert.match(await w.notice(w.ask(BUILD)), /Paused.*\$1\.02 of \$1\.00.*1020024 tokens of unknown price/);
    assert.equal(notices(w, /cannot be applied to rig\/main/).length, 1);
  },

  async "a limit in dollars is saved with that warning, from the command line and the console"(w) {
    await w.start();
    const limit = (period) => `budgets.crew.${period}.usd`;
    const set = await w.gateway.run(["config", "set", limit("daily"), "5"]);
    assert.match(set.stdout + set.stderr, /daily\.usd cannot be applied to rig\/main/);
    const post = (value) =>
      fetch(`${w.gatewayUrl}/api/crewd/settings/set`, {
        method: "POST",
        headers: { authorization: `Bearer ${w.config.gateway.auth.token}`, "content-type": "application/json" },
        body: JSON.stringify({ path: limit("monthly"), value }),
      });
    const { notes } = await (await post("50")).json();
    assert.match(notes.join("\n"), /monthly\.usd cannot be applied to rig\/main/);
    assert.equal((await post("plenty")).status, 400);
    assert.equal(Number(await w.gateway.cli("config", "get", limit("daily"))), 5);
    assert.equal(Number(await w.gateway.cli("config", "get", limit("monthly"))), 50);
  },

  async "a free model spends nothing of a limit in dollars"(w) {
    w.provider.models[0].cost = { input: 0, output: 0 };
    w.gateway.writeFile("crewd.json", { budgets: { crew: { daily: { usd: 1 } } } });
    w.model.script = (request) => ({ ...echo(request), inputTokens: 5_000_000 });
    await w.start();
    await w.answered(w.ask(BUILD));
    await w.answered(w.ask(BUILD));
    assert.deepEqual(notices(w, /budget|price/), []);
  },

  async "an unknown price is never shown as nothing"(w) {
    w.provider.models[1].cost = { input: 1, output: 0 };
    w.model.script = (request) => ({ ...echo(request), inputTokens: 1000 });
    const root = await w.warmUp();
    assert.match(await w.command(root, "!status"), /at an unknown price/);
    assert.match(await w.gateway.cli("usage"), /unknown$/m);
    await w.command(root, "!model spare");
    await w.answered(w.followUp(root));
    assert.match(await w.command(root, "!status"), /\$0\.0010 and 1008 tokens of unknown price/);
    assert.match(await w.gateway.cli("usage"), /0\.0010 \+ unknown$/m);
    const [{ usd, unpricedTokens }] = await w.gateway.json("usage");
    assert.deepEqual([usd, unpricedTokens], [0.001, 1008]);
  },
};
