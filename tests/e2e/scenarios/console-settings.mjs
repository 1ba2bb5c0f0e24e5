// An owner changes the crew from the console.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { call, startListening } from "../rig/api.mjs";
import { accessibilityFaults, follow, inConsole, press, say, shown, visit } from "../rig/browser.mjs";
import { BUILD, echo, RANDOM, until } from "../rig/index.mjs";

const card = (page, title) => page.locator(".card").filter({ has: page.getByRole("heading", { name: title }) });
const configText = (w) => fs.readFileSync(w.gateway.configPath, "utf8");

/** Nothing is saved until the difference has been shown and applied. */
async function apply(w, place, difference) {
  const before = configText(w);
  await press(place, "Show the change");
  await shown(place.locator(".diff"), difference);
  assert.equal(configText(w), before);
  await press(place, "Apply");
  await shown(place, /^Saved$/);
}

export default {
  async "why offers the edit that admits a channel, and the one that drops the need for a mention"(w) {
    delete w.slackConfig.channels[BUILD].requireMention;
    await w.start();
    const [unmentioned, unlisted] = [w.ask(BUILD), w.ask(RANDOM)];
    await w.ignored(unmentioned, unlisted);
    await inConsole(w, async (page) => {
      const mend = async (message, difference) => {
        await visit(w, page, `activity/why/${message.ts}`);
        await page.getByText("Change this setting").click();
        await apply(w, page.getByRole("dialog"), difference);
      };
      await mend(unmentioned, /^\+.*requireMention.*false/);
      await w.answered(w.ask(BUILD));
      await w.ignored(w.ask(RANDOM));
      await mend(unlisted, RANDOM);
      const admitted = w.ask(RANDOM);
      await w.ignored(admitted);
      await mend(admitted, /^\+.*requireMention.*false/);
      await w.answered(w.ask(RANDOM));
    });
  },

  async "an agent is added, and given another model and another soul"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      await follow(page, "Agents");
      await follow(page, "Add an agent");
      const drawer = page.getByRole("dialog");
      await drawer.getByLabel("Id").fill("designer");
      await drawer.getByLabel("Channel").fill("#random");
      await apply(w, drawer, "designer");
      await press(page, "Close");
      await follow(page, "designer");
      await drawer.getByLabel("Another model").fill("rig/spare");
      await apply(w, drawer, "rig/spare");

      const soul = drawer.locator("details").filter({ has: page.getByLabel("SOUL.md") });
      const file = path.join((await w.gateway.json("agents", "list")).at(-1).workspace, "SOUL.md");
      await soul.locator("summary").click();
      await soul.getByRole("textbox").fill("You draw.");
      fs.writeFileSync(file, "Edited elsewhere.");
      await press(soul, "Save");
      await shown(soul, "has changed since you began");
      assert.equal(fs.readFileSync(file, "utf8"), "Edited elsewhere.");
      await press(soul, "Discard");
      await page.reload();
      await soul.locator("summary").click();
      await soul.getByRole("textbox").fill("You are soul-of-designer.");
      await press(soul, "Save");
      await shown(soul, /^Saved$/);
      assert.deepEqual(await accessibilityFaults(page), []);
    });
    assert.deepEqual(await w.answeredBy(w.ask(RANDOM)), ["designer"]);
    assert.equal(w.model.requests.at(-1).body.model, "spare");
  },

  async "a budget is set, a host granted and revoked, and a misspelt setting refused"(w) {
    w.provider.models[0].cost = { input: 1, output: 1 };
    await w.start();
    await inConsole(w, async (page) => {
      await follow(page, "Settings");
      await page.getByLabel("Limit").fill("12");
      await apply(w, card(page, "Budgets"), "12");
      assert.equal((await w.gateway.cli("config", "get", "budgets.crew.daily.usd")).trim(), "12");

      const grants = card(page, "Hosts and folders");
      await grants.getByLabel("Agent").selectOption("builder");
      await grants.getByRole("textbox").fill("api.example.com");
      await press(grants, "Grant");
      await shown(grants.getByRole("article"), "api.example.com");
      assert.equal((await w.gateway.json("grants"))[0].agent, "builder");
      assert.deepEqual(await accessibilityFaults(page), []);
      await press(grants, "Revoke");
      await press(grants, "Confirm");
      await grants.getByRole("article").waitFor({ state: "detached" });

      const any = card(page, "Any setting");
      await any.getByLabel("Setting").fill("messages.queue.mdoe");
      await any.getByLabel("Value").fill("collect");
      await press(any, "Show the change");
      await shown(any.getByRole("alert"), "Did you mean");
      await follow(page, "Today");
      await shown(card(page, "Budgets"), "$12.00");
    });
  },

  async "a value that is not a string is refused, and unsets nothing"(w) {
    await startListening(w);
    const before = configText(w);
    for (const value of [1234, undefined]) {
      const { status, text } = await call(w, "/api/crewd/settings/set", { body: { path: "gateway.port", value } });
      assert.equal(status, 400);
      assert.match(text, /value must be a string/);
    }
    assert.equal(configText(w), before);
  },

  async "a platform is connected with its tokens, which the difference does not show"(w) {
    const { botToken, appToken } = w.slackConfig;
    delete w.slackConfig.botToken;
    delete w.slackConfig.appToken;
    await w.startUnconnected();
    await w.served("/healthz", 200);
    await inConsole(w, async (page) => {
      await follow(page, "Settings");
      const platforms = card(page, "Chat platforms");
      await platforms.getByLabel(/Bot token$/).fill(botToken);
      await platforms.getByLabel(/App token$/).fill(appToken);
      await apply(w, platforms, "botToken");
      assert.ok(!(await platforms.textContent()).includes(botToken));
      await shown(platforms, /^Connected$/);
    });
    await w.answered(w.ask(BUILD));
  },

  async "a newcomer goes from the demo to a real model, and a wrong key changes nothing"(w) {
    const [model, key] = ["deepseek/deepseek-v4-pro", "sk-newcomer-0123456789"];
    w.config.agents.defaults.model.primary = "rehearsal/demo";
    w.config.models.providers = { deepseek: { baseUrl: w.provider.baseUrl } };
    await w.start();
    const dotenv = path.join(w.gateway.stateDir, ".env");
    w.model.script = (request) =>
      request.headers.authorization === `Bearer ${key}` ? echo(request) : { status: 401, message: "no such key" };
    await inConsole(w, async (page) => {
      await shown(page, "This is a scripted demo");
      await press(page, "Look for Ollama, Claude Code or Codex");
      await shown(page.getByRole("alert"), "Only the demo was found");
      await page.getByLabel("Model", { exact: true }).selectOption(model);
      await page.getByLabel("API key").fill("sk-wrong-0123456789");
      await press(page, "Connect");
      await shown(page.getByRole("alert"), "no such key");
      assert.ok(!fs.existsSync(dotenv) && !configText(w).includes(model));

      await page.getByLabel("API key").fill(key);
      await press(page, "Connect");
      await shown(page, "The crew has a real model");
      const { ask, ans } = w.markers();
      await say(page, "cto", ask);
      await shown(page.getByRole("log"), ans);
    });
    await until("the key in .env", () => fs.readFileSync(dotenv, "utf8").includes(`DEEPSEEK_API_KEY=${key}`));
    assert.equal(fs.statSync(dotenv).mode & 0o077, 0);
    assert.ok(!configText(w).includes(key) && !w.gateway.output.includes(key));
  },
};
