// The console after lost answers and reloads, in many windows, on a phone, in Chinese, and under axe.
import assert from "node:assert/strict";
import { call as api } from "../rig/api.mjs";
import {
  accessibilityFaults,
  consoleLink,
  follow,
  inConsole,
  loseAnswer,
  PHONE,
  press,
  say,
  shown,
  visit,
} from "../rig/browser.mjs";
import { times } from "../rig/cases.mjs";
import { BUILD, CTO, forEach, forever, KNOW, replies, until } from "../rig/index.mjs";
import { call, cast, closeout, posted } from "../rig/protocol.mjs";

const away = "The gateway does not answer";

async function finishedBoard(w) {
  await w.gateway.cli("board", "invite", "Pat", "planner");
  await w.gateway.cli("board", "add", "Weekly digest");
  const [task] = await w.gateway.json("board", "tasks");
  await w.gateway.cli("board", "add-sub-task", task.id, "Collect");
  await w.gateway.cli("board", "cancel", task.id);
  return task;
}

/** Gives every page something to show, and returns their routes. */
async function everyView(w) {
  await w.start();
  const lesson = { action: "add", kind: "scar", text: "An index locks", scope: "Tables", counterExample: "None" };
  cast(w, {
    builder: [closeout("Add the index"), call("exec", { command: "true", elevated: true, reason: "to ship" })],
    ko: [call("knowledge", lesson), "Kept."],
  });
  await posted(w, w.ask(BUILD), "Add the index");
  await posted(w, w.ask(KNOW), "Kept.");
  const held = w.ask(BUILD);
  await until("a card", async () => (await w.gateway.json("inbox")).length > 0);
  const task = (await w.gateway.json("tasks")).at(-1);
  const board = await finishedBoard(w);
  return [
    ...["today", "search?q=index", "chat/CTO/new", `chat/${BUILD}/${held.ts}`, "tasks", `tasks/crew/${task.id}`],
    ...["tasks/new", `tasks/board/${board.id}`, "knowledge", "agents", "agents/builder", "agents/-/board"],
    ...["activity", `activity/why/${held.ts}`, `request/message/${BUILD}/${held.ts}`, "settings"],
    ...["agents/-/schedules", "agents/-/new", "activity/audit"],
  ];
}

export default {
  async "a message whose answer was lost is sent once, also after a reload, and is shown as it was typed"(w) {
    await w.start();
    const text = "Look at __init__.py and *.py or *.js";
    await inConsole(w, async (page) => {
      await follow(page, "Chat");
      await loseAnswer(page, /api\/crewd\/chat\/\w+$/);
      await page.getByRole("textbox").fill(text);
      await press(page, "Send");
      await shown(page, away);
      await page.reload();
      assert.equal(await page.getByRole("textbox").inputValue(), text);
      await press(page, "Send");
      await shown(page.getByRole("log"), text);
      assert.equal((await w.gateway.json("messages")).length, 1);

      for (const count of [2, 3]) {
        await page.getByRole("textbox").fill("Again");
        await press(page, "Send");
        await until("a message that is meant twice", async () => (await page.locator(".person").count()) === count);
      }
    });
  },

  async "a message whose answer was lost is sent once, though another was sent before it was tried again"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      const send = async (text) => {
        await page.getByRole("textbox").fill(text);
        await press(page, "Send");
      };
      const taken = () => until("an empty box", async () => (await page.getByRole("textbox").inputValue()) === "");
      await follow(page, "Chat");
      await send("Hello");
      await taken();
      await loseAnswer(page, /api\/crewd\/chat\/\w+$/);
      await send("First");
      await shown(page, away);
      for (const text of ["Second", "First"]) {
        await send(text);
        await taken();
      }
      assert.equal((await w.gateway.json("messages")).length, 3);
    });
  },

  async "a brief outlasts a click beside its drawer, and its task is created once"(w) {
    await w.start();
    await w.gateway.cli("board", "invite", "Pat", "planner");
    await inConsole(w, async (page) => {
      await visit(w, page, "tasks/new");
      await page.getByLabel("Name").fill("Tidy up");
      await page.getByLabel("What is wanted").fill("Remove __init__.py");
      await page.mouse.click(20, 400);
      await follow(page, "New task");
      await loseAnswer(page, /board\/act/);
      await press(page, "Create task");
      await shown(page, away);
      await press(page, "Create task");
      await shown(page.locator(".prose"), "Remove __init__.py");
      assert.equal((await w.gateway.json("board", "tasks")).length, 1);
    });
  },

  async "an action is done once for its key, at the same time or after a restart"(w) {
    await w.start();
    await w.served("/healthz", 200);
    const send = (text) => api(w, "/api/crewd/chat/cto", { body: { text }, headers: { "idempotency-key": "one" } });
    const [first, second] = await Promise.all([send("Hello"), send("Hello")]);
    assert.deepEqual([first.status, second.json], [200, first.json]);
    await w.restart();
    await w.served("/healthz", 200);
    assert.deepEqual([(await send("Hello")).status, (await send("Other")).status], [409, 200]);
    assert.equal((await w.gateway.json("messages")).length, 2);
  },

  async "a used link lets a browser that is signed in go on"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      const link = await consoleLink(w);
      await fetch(`${w.gatewayUrl}/api/crewd/console/sign-in`, {
        method: "POST",
        body: JSON.stringify({ code: link.split("/").at(-1) }),
      });
      await page.goto("about:blank");
      await page.goto(link);
      await shown(page, "Nothing needs you");
    });
  },

  async "signing out says when it has failed, and otherwise ends every stream and window"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      await w.stop("SIGTERM");
      await press(page, "Sign out");
      await shown(page, "You are still signed in");
      await w.start();
      await shown(page, "Live");
      const other = await page.context().newPage();
      await visit(w, other, "tasks");
      const [{ name, value }] = await page.context().cookies();
      const stream = await fetch(`${w.gatewayUrl}/api/crewd/events`, { headers: { cookie: `${name}=${value}` } });
      let ended = false;
      const text = stream.text().finally(() => (ended = true));
      await press(page, "Sign out");
      await until("the stream's end", () => ended);
      assert.match(await text, /event: changed/);
      await shown(other, "Sign in to crewd");
    });
  },

  async "seven windows on a thread share one stream, which passes on when its window closes"(w) {
    await w.start();
    await inConsole(w, async (page) => {
      await say(page, "cto", `Hello, ${w.markers().ask}`);
      await page.locator(".agent").waitFor();
      const windows = [page];
      while (windows.length < 7) {
        windows.push(await page.context().newPage());
        await windows.at(-1).goto(page.url());
        await shown(windows.at(-1).getByRole("log"), "Hello");
      }
      await windows.pop().close({ runBeforeUnload: true });
      w.model.script = replies({ text: ["Half a thought ", "more"], pause: forever });
      await page.getByRole("textbox").fill("Think");
      await press(page, "Send");
      for (const each of windows) await shown(each.locator(".draft"), "Half a thought");
    });
  },

  async "on a phone Enter breaks a line, Stop stays in sight, and a finished board shows its work"(w) {
    await w.start();
    const board = await finishedBoard(w);
    w.model.script = replies({ text: [times(80, (i) => `Line ${i}.\n\n`).join(""), "more"], pause: forever });
    const inSight = async (locator) => {
      const { x, y, height } = await locator.boundingBox();
      assert.ok(x >= 0 && x < PHONE.viewport.width && y >= 0 && y + height <= PHONE.viewport.height, `${x}, ${y}`);
    };
    const play = async (page) => {
      await visit(w, page, "chat/CTO/new");
      await page.getByRole("textbox").pressSequentially("One\nTwo");
      assert.equal(await page.getByRole("textbox").inputValue(), "One\nTwo");
      await press(page, "Send");
      await shown(page.locator(".draft"), "Line 78.");
      await inSight(page.getByRole("button", { name: "Stop" }));
      await visit(w, page, `tasks/board/${board.id}`);
      await inSight(page.getByRole("link", { name: "Collect" }));
    };
    await inConsole(w, play, PHONE);
  },

  async "a browser that asks for Chinese gets it"(w) {
    await w.start();
    await w.answered(w.ask(CTO));
    const play = async (page) => {
      await shown(page, "没有需要你处理的事");
      assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
      await follow(page, "动态");
      await follow(page, "已回答");
      await shown(page.getByRole("dialog"), "此频道无需提及。");
      cast(w, { builder: [call("exec", { command: "true", elevated: true, reason: "to ship" })] });
      w.ask(BUILD);
      await visit(w, page, "today");
      await shown(page, "builder 申请");
    };
    await inConsole(w, play, { locale: "zh-CN" });
  },

  ...forEach(
    { "wide and light": {}, "narrow and dark": { ...PHONE, colorScheme: "dark" } },
    (look) => `axe finds nothing serious on any page, ${look}`,
    async (w, options) => {
      const routes = await everyView(w);
      const play = async (page) => {
        const faults = [];
        for (const route of routes) {
          await visit(w, page, route);
          faults.push(...(await accessibilityFaults(page)).map((fault) => `${route}: ${fault}`));
        }
        assert.deepEqual(faults, []);
      };
      await inConsole(w, play, { ...options, reducedMotion: "reduce" });
    },
  ),
};
