// The console shows what waits, and how each step, turn and message really ended.
import assert from "node:assert/strict";
import { follow, inConsole, press, say, shown, visit } from "../rig/browser.mjs";
import {
  answerNewest,
  BUILD,
  CTO,
  forEachApi,
  forever,
  Gate,
  GUEST,
  GUEST_DM,
  RANDOM,
  replies,
  unknownCall,
  until,
} from "../rig/index.mjs";
import { call, cast, posted } from "../rig/protocol.mjs";

const handOver = call("delegate", { to: "builder", title: "Add the index", objective: "Do it", doneWhen: "Done" });
const onHost = (command) => call("exec", { command, elevated: true, reason: "the release needs it" });
const sleeps = call("exec", { command: "sleep 600", yieldMs: 600_000 });
const step = (page, text) => page.locator(".step").filter({ hasText: text });
const heard = (page, { ask }) => page.locator(".heard").filter({ hasText: ask });

export default {
  async "delegated work that a budget holds is paused everywhere, and goes on from its thread"(w) {
    w.gateway.writeFile("crewd.json", { budgets: { request: { tokens: 50_000 } } });
    await w.start();
    cast(w, {
      cto: [{ ...handOver, text: "Handed over." }, "Checked."],
      builder: [{ calls: [unknownCall()], inputTokens: 60_000 }, "The index is in."],
    });
    await inConsole(w, async (page) => {
      await say(page, "cto", "Speed it up");
      await shown(page.getByRole("log"), /paused/i);
      await follow(page, "Today");
      await shown(page.getByRole("article"), "budgets.request");
      await follow(page, /builder.*Paused/);
      await shown(page.locator(".draft"), "is paused");
      await page.goBack();
      await shown(page.getByRole("article"), "budgets.request");
      assert.doesNotMatch(await page.locator("main").textContent(), /Nothing needs you|Everyone is idle/);
      await page.goForward();
      await press(page, "Go on");
      await shown(page.getByRole("log"), "The index is in.");
    });
  },

  async "an answer that failed, was silent or was not delivered says so, with its cause"(w) {
    await w.start();
    const good = w.ask(CTO);
    await w.answered(good);
    w.model.script = replies({ status: 400, message: "<b>top_k</b> is *not* allowed" });
    const failed = w.ask(CTO);
    await posted(w, failed, "rejected");
    w.model.script = replies({ text: "NO_REPLY" });
    const silent = w.ask(CTO);
    await inConsole(w, async (page) => {
      await follow(page, "Activity");
      await shown(heard(page, silent), /^Silent$/);
      w.slack.fault = ({ method }) => (method === "chat.postMessage" ? { error: "is_archived" } : undefined);
      const undelivered = w.ask(CTO);
      await shown(heard(page, undelivered).locator(".bad"), "Undelivered");
      await shown(heard(page, undelivered), /archived/);
      await shown(heard(page, good).locator(".good"), "Answered");
      assert.equal(await page.locator(".heard .good").count(), 1);
      await heard(page, failed).click();
      await shown(page.getByRole("dialog").locator(".bad"), "Failed");
      await shown(page.getByRole("dialog"), "rejected the request");
      await shown(page.getByRole("dialog"), "<b>top_k</b> is *not* allowed");
    });
    assert.match(await w.gateway.cli("why", failed.ts), /Cause .*rejected the request.*\nModel .*HTTP 400.*top_k/);
    assert.doesNotMatch(JSON.stringify(w.slack.botReplies(failed)), /top_k/);
    const [{ session }] = await w.gateway.json("why", failed.ts);
    await w.gateway.cli("forget", "--session", session, "--yes");
    assert.equal(await w.gateway.sql("SELECT count(*) FROM inbox WHERE details LIKE '%top_k%'"), "0\n");
  },

  async "a stranger's pairing code waits on Today, and is approved there"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      await shown(page, "Nothing needs you");
      w.ask(GUEST_DM);
      await shown(page.getByRole("article"), `${GUEST} asks to send direct messages`);
      const [{ code }] = await w.gateway.json("pairing", "list");
      await shown(page.getByRole("article"), code);
      assert.match(await w.gateway.cli("inbox"), new RegExp(`pairing +${code}`));
      await press(page, "Approve");
      await shown(page, "Nothing needs you");
    });
    await w.answeredAnywhere(w.ask(GUEST_DM));
  },

  async "why names a setting at its default and the map that lacks a channel, and knows the bot's own post"(w) {
    delete w.slackConfig.channels[BUILD].requireMention;
    const root = await w.warmUp();
    const [unmentioned, unlisted] = [w.ask(BUILD), w.ask(RANDOM)];
    await w.ignored(unmentioned, unlisted);
    await inConsole(w, async (page) => {
      for (const [message, explanation] of [
        [unmentioned, "channels.slack.channels.*.requireMention (default)"],
        [unlisted, /openclaw.json:\d+: channels.slack.channels$/],
        [w.slack.botReplies(root)[0], "The gateway posted it"],
      ]) {
        await visit(w, page, `activity/why/${message.ts}`);
        await shown(page.getByRole("dialog"), explanation);
      }
    });
  },

  ...forEachApi("text streams in and stays before its step, and the reported cost is shown", async (w) => {
    w.provider.models[0].cost = { input: 10, output: 0 };
    await w.start();
    const rest = new Gate();
    w.model.script = replies(
      { text: ["Let me ", "look first."], pause: () => rest.opened, calls: [unknownCall()], inputTokens: 20_000 },
      { text: "Nothing there.", inputTokens: 30_000 },
    );
    await inConsole(w, async (page) => {
      await say(page, "cto", "Look");
      await shown(page.locator(".draft"), "Let me");
      rest.open();
      await shown(page.locator(".agent"), "Nothing there.");
      await page.locator(".draft").waitFor({ state: "detached" });
      assert.match(
        await page.getByRole("log").innerText(),
        /Look\s+CT\s+cto\s+Let me look first\.\s+no_such_tool\s+Failed[^]*Nothing/,
      );
      await follow(page, "Today");
      await shown(page.locator(".chart").filter({ hasText: "Spend" }), "$0.50");
    });
  }),

  ...forEachApi("Stop ends a stream and a step, which stays and says so", async (w) => {
    await w.start();
    w.model.script = replies(sleeps, { text: ["Half a thought ", "more"], pause: forever });
    await inConsole(w, async (page) => {
      const stop = async () => {
        await press(page, "Stop");
        await page.locator(".draft").waitFor({ state: "detached" });
      };
      await say(page, "build", "Wait");
      await shown(step(page, "sleep 600"), "Running");
      await stop();
      await shown(step(page, "sleep 600"), "Stopped");
      await page.getByRole("textbox").fill("Think");
      await press(page, "Send");
      await shown(page.locator(".draft"), "Half a thought");
      assert.equal(await page.locator(".spin").count(), 0);
      await stop();
      await follow(page, "Activity");
      await shown(heard(page, { ask: "Think" }), /^Stopped$/);
    });
  }),

  async "the steps of a delegate that was stopped before it posted are kept"(w) {
    await w.start();
    cast(w, { cto: [{ ...handOver, text: "Handed over." }], builder: [sleeps] });
    await inConsole(w, async (page) => {
      await say(page, "cto", "Speed it up");
      await follow(page, "Today");
      await follow(page.locator(".today"), "builder");
      await shown(step(page, "sleep 600"), "Running");
      await press(page.locator(".thread-actions"), "Stop");
      await shown(step(page, "sleep 600"), "Stopped");
    });
  },

  async "a card on Today has the agent's reason, and its step then shows what came of it"(w) {
    await w.start();
    cast(w, { builder: [onHost("echo out-$((6*7))"), "Shipped.", onHost("echo never"), "Left alone."] });
    await inConsole(w, async (page) => {
      await say(page, "build", "Ship it");
      await shown(step(page, "echo out").locator(".badge"), "Waiting");
      await follow(page, "Today");
      await shown(page.getByRole("article"), "the release needs it");
      await press(page, "Approve");
      await page.goBack();
      await shown(page.getByRole("log"), "Shipped.");
      await step(page, "echo out").click();
      await shown(step(page, "echo out"), "out-42");
      assert.doesNotMatch(await step(page, "echo out").textContent(), /Waiting/);
      await page.getByRole("textbox").fill("Again");
      await press(page, "Send");
      await press(page.locator(".request"), "Deny");
      await shown(step(page, "echo never"), "Denied");
      await follow(page, "Activity");
      await shown(heard(page, { ask: "Ship it" }), "Answered");
    });
  },

  async "in a long thread each step is under its own message, on every page"(w) {
    const root = await w.warmUp();
    w.model.script = (request) =>
      request.results.length > 0
        ? answerNewest(request)
        : { calls: [unknownCall({ note: `for-${request.all.match(/ask-\d+/g).at(-1)}` })] };
    const questions = [];
    while (questions.length < 54) {
      questions.push(w.followUp(root));
      await w.answered(questions.at(-1));
    }
    await inConsole(w, async (page) => {
      const stepsMatch = async (count) => {
        await until(`${count} steps`, async () => (await page.locator(".step").count()) === count);
        const pairs = await page
          .locator(".step")
          .evaluateAll((all) => all.map((one) => [one.previousElementSibling.textContent, one.textContent]));
        for (const [message, shownStep] of pairs)
          assert.ok(shownStep.includes(`for-${message.match(/ask-\d+/)}`), message);
      };
      await visit(w, page, `chat/${CTO}/${root.ts}`);
      await stepsMatch(50);
      await press(page, "Earlier messages");
      await stepsMatch(4);
      await page.reload();
      await stepsMatch(4);

      await visit(w, page, `search?q=${questions[0].ask}`);
      await page.locator(".match").click();
      await shown(page.locator(".message[aria-current=true]"), questions[0].ask);
    });
  },

  async "the seven days are the gateway's, and a cost that is not known is not zero"(w) {
    await w.warmUp();
    await w.gateway.sql("UPDATE usage_by_day SET day = date(day, '-6 days')");
    await inConsole(w, async (page) => {
      await page.clock.setFixedTime(Date.now() + 2 * 86_400_000);
      await page.reload();
      await shown(page.locator(".chart").filter({ hasText: "Model calls" }), /^1$/);
      await shown(page.locator(".chart").filter({ hasText: "Spend" }), "price unknown");
    });
  },
};
