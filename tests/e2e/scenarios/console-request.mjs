// One page follows a request from the person's message to its result.
import assert from "node:assert/strict";
import fs from "node:fs";
import { accessibilityFaults, follow, inConsole, press, say, shown, visit } from "../rig/browser.mjs";
import { put } from "../rig/calls.mjs";
import { BUILD, CTO, until } from "../rig/index.mjs";
import { call, cast, closeout, posted } from "../rig/protocol.mjs";

const PIXEL = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
const folderIn = (request) => /files for this work: ([^\s\]]+)/.exec(request.all)[1];
const card = (page, title) => page.locator(".card").filter({ has: page.getByRole("heading", { name: title }) });
const open = (place, text) => place.locator("summary").filter({ hasText: text }).last().click();
const pageOf = ({ channel, ts }) => `request/message/${channel}/${ts}`;

export default {
  async "a delegated request shows each turn, command, diff and cost, and a turn is undone"(w) {
    w.provider.models[0].cost = { input: 10, output: 0 };
    const notes = w.workspace("builder", "notes.txt");
    put(notes, "no index\n");
    await w.start();
    const packet = { to: "builder", title: "Add the index", objective: "Do it", doneWhen: "Done" };
    const used = (inputTokens, line) => ({ ...(typeof line === "string" ? { text: line } : line), inputTokens });
    cast(w, {
      cto: [
        used(10_000, { ...call("delegate", packet), text: "Handed over." }),
        used(10_000, "It is fast now."),
        "Welcome.",
      ],
      builder: [
        used(20_000, call("exec", { command: "echo 'an index' > notes.txt; echo rows-$((6*7))" })),
        used(30_000, closeout("Add the index")),
      ],
    });
    const question = w.ask(CTO);
    await posted(w, question, "It is fast now.");
    w.followUp(question);
    await posted(w, question, "Welcome.");
    await inConsole(w, async (page) => {
      await visit(w, page, `chat/${CTO}/${question.ts}`);
      await follow(page, "Follow");
      await page.getByRole("heading", { name: question.ask }).waitFor();
      const timeline = card(page, "Timeline");
      await shown(timeline, "It is fast now.");
      assert.deepEqual(await timeline.locator(".turn .who .clip").allTextContents(), ["cto", "builder", "cto"]);
      assert.doesNotMatch(await timeline.textContent(), /Welcome/);
      await open(timeline.locator(".step"), "exec");
      await shown(timeline, "rows-42");
      await shown(page.locator(".part").filter({ hasText: "builder" }), "$0.50");
      await shown(page.locator(".page > header"), "$0.70");
      await open(page.locator(".changes"), "notes.txt");
      await shown(timeline, "-no index");
      await shown(timeline, "+an index");
      assert.deepEqual(await accessibilityFaults(page), []);
      await press(timeline, "Undo");
      await press(timeline, "Confirm");
      await shown(timeline, /^Undone$/);
      assert.equal(fs.readFileSync(notes, "utf8"), "no index\n");

      await follow(page.locator(".part").filter({ hasText: "builder" }), "Task");
      await follow(page, "Follow the request");
      await page.getByRole("heading", { name: question.ask }).waitFor();
    });
  },

  async "a request whose turn failed, or whose answer was not delivered, is not shown as done"(w) {
    await w.start();
    cast(w, { cto: [{ status: 400, message: "<b>top_k</b> is not allowed" }, "Lost."] });
    const failed = w.ask(CTO);
    await posted(w, failed, "rejected");
    w.slack.fault = ({ method }) => (method === "chat.postMessage" ? { error: "is_archived" } : undefined);
    const undelivered = w.ask(CTO);
    await w.modelSaw(undelivered);
    await inConsole(w, async (page) => {
      for (const [state, question] of Object.entries({ Failed: failed, Undelivered: undelivered })) {
        await visit(w, page, pageOf(question));
        await shown(page.locator(".page > header .bad"), state);
        await shown(page.locator(".part .bad"), state);
        assert.equal(await page.locator("main .good").count(), 0);
        if (question === failed) await shown(page.locator(".turn > .verbatim"), "<b>top_k</b> is not allowed");
      }
    });
  },

  async "a card is answered on its request's page, and its step shows the output"(w) {
    await w.start();
    cast(w, {
      builder: [call("exec", { command: "echo out-$((6*7))", elevated: true, reason: "to release" }), "Released."],
    });
    const question = w.ask(BUILD);
    await w.modelSaw(question);
    await inConsole(w, async (page) => {
      await visit(w, page, pageOf(question));
      await press(card(page, "Waiting for you"), "Approve");
      await shown(card(page, "Timeline"), "Released.");
      await open(page.locator(".step"), "exec");
      await shown(page.locator(".step"), "out-42");
      await visit(w, page, "request/999");
      await shown(page, "There is no record of this request");
    });
  },

  async "a turn keeps its steps over a pause, and one that waited behind another shows only its own"(w) {
    w.gateway.writeFile("crewd.json", { budgets: { request: { tokens: 50_000 } } });
    w.config.messages = { queue: { mode: "followup" } };
    await w.start();
    const read = (path) => call("read", { path });
    cast(w, {
      builder: [{ ...read("SOUL.md"), inputTokens: 60_000 }, read("USER.md"), "First.", read("AGENTS.md"), "Second."],
    });
    const first = w.ask(BUILD);
    await w.modelSaw(first);
    await inConsole(w, async (page) => {
      const steps = () => page.locator(".step summary .clip").allTextContents();
      await visit(w, page, pageOf(first));
      await shown(page.locator(".turn"), /^Paused$/);
      const second = w.followUp(first);
      await w.acknowledged();
      await press(card(page, "Waiting for you"), "Go on");
      await posted(w, first, "Second.");
      await shown(page.locator(".turn"), "First.");
      assert.deepEqual(await steps(), ["SOUL.md", "USER.md"]);
      await visit(w, page, pageOf(second));
      await shown(page.locator(".turn"), "Second.");
      assert.deepEqual(await steps(), ["AGENTS.md"]);
    });
  },

  async "a request's files are previewed as text or pictures, and nothing outside its folder is served"(w) {
    await w.start();
    const html = "<script>alert(1)</script>";
    let folder;
    cast(w, {
      builder: [
        (request) => call("write", { path: `${(folder = folderIn(request))}/报告 1.html`, content: html }),
        "Written.",
      ],
    });
    const question = w.ask(BUILD);
    await posted(w, question, "Written.");
    put(`${folder}/charts/dot.gif`, PIXEL);
    fs.symlinkSync(w.gateway.configPath, `${folder}/link.txt`);
    await inConsole(w, async (page) => {
      await visit(w, page, pageOf(question));
      const files = card(page, "Files");
      await open(files, "报告 1.html");
      await shown(files, html);
      await open(files, "charts/dot.gif");
      await until("the picture", () => files.getByRole("img", { name: "dot.gif" }).evaluate((img) => img.naturalWidth));
      assert.doesNotMatch(await files.textContent(), /link\.txt/);

      const link = files.getByRole("link", { name: "Download 报告 1.html" });
      const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
      assert.equal(fs.readFileSync(await download.path(), "utf8"), html);
      const href = await link.getAttribute("href");
      const ask = (url) =>
        page.evaluate(
          (target) => fetch(target).then((answer) => [answer.status, answer.headers.get("content-type")]),
          url,
        );
      assert.deepEqual(await ask(href), [200, "application/octet-stream"]);
      for (const path of ["link.txt", "../../../openclaw.json", w.gateway.configPath, "charts", ""]) {
        for (const route of ["file", "text"])
          assert.equal(
            (await ask(href.replace(/file\?.*/, `${route}?path=${encodeURIComponent(path)}`)))[0],
            400,
            path,
          );
      }
      assert.equal((await fetch(w.gatewayUrl + href)).status, 401);
    });
  },

  async "a file attached in the chat reaches the agent and can be forgotten, and one too large is refused"(w) {
    await w.start();
    cast(w, { cto: ["Hello.", "I have read it."] });
    await inConsole(w, async (page) => {
      await say(page, "cto", "Hi");
      await shown(page.getByRole("log"), "Hello.");
      const attach = (name, buffer) =>
        page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer });
      await attach("huge.csv", Buffer.alloc(3_000_000));
      await shown(page, "2.5 MB in all");
      await attach("销售.csv", Buffer.from("region,total\nnorth,4242\n"));
      await shown(page.locator(".composer"), "销售.csv");
      await press(page, "Send");
      await shown(page.getByRole("log"), "I have read it.");
      await shown(page.getByRole("log"), "销售.csv");
      assert.equal(await page.locator(".composer .chips").count(), 0);
    });
    assert.match(w.model.requests.at(-1).all, /north,4242/);
    const kept = () => w.gateway.sql("SELECT count(*) FROM inbox WHERE details ->> 'files' IS NOT NULL");
    assert.equal(await kept(), "1\n");
    const [{ key }] = await w.gateway.json("sessions");
    await w.gateway.cli("forget", "--session", key, "--yes");
    assert.equal(await kept(), "0\n");
  },
};
