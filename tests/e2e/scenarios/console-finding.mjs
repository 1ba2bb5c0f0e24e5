// Finding things in the console, and keeping one's place.
import assert from "node:assert/strict";
import { follow, inConsole, press, shown, visit } from "../rig/browser.mjs";
import { times } from "../rig/cases.mjs";
import { BUILD, CTO, KNOW, until } from "../rig/index.mjs";
import { call, cast, closeout, posted } from "../rig/protocol.mjs";

const scar = (text, more) =>
  call("knowledge", { action: "add", kind: "scar", text, scope: "Anywhere", counterExample: "None known", ...more });

/** Closed tasks of the builder's, named "Chore N". The first was updated last. `parent` is SQL in their number `i`. */
async function storeTasks(w, count, parent = "0") {
  await w.start();
  await w.stop("SIGTERM");
  await w.gateway.sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO crew_tasks (id, tid, agent, session, type, state, title, parent, created_at, updated_at)
    SELECT i, 't' || i, 'builder', 's' || i, 1, 3, iif(i = 1000, 'Migrate the invoices', 'Chore ' || i), ${parent},
           ${Date.now()} - 1e7 + i, ${Date.now()} - i FROM n`);
  await w.start();
}

export default {
  async "one search, by keyboard, finds each kind by a prefix or in Chinese, and leads to it"(w) {
    await w.start();
    await w.answered(w.ask(CTO, { before: "请检查数据库迁移的进度" }));
    cast(w, { builder: [closeout("Tune PostgreSQL")], ko: [scar("PostgreSQL locks tables"), "Kept."] });
    await posted(w, w.ask(BUILD), "Tune PostgreSQL");
    await posted(w, w.ask(KNOW), "Kept.");
    await inConsole(w, async (page) => {
      const find = async (key, text) => {
        await page.keyboard.press(key);
        await page.getByLabel("Search everything").waitFor();
        await page.keyboard.insertText(text);
      };
      await find("/", "postg");
      for (const kind of ["Tasks", "Closeouts", "Lessons", "Messages"]) {
        await shown(page.locator(".card").filter({ has: page.getByRole("heading", { name: kind }) }), "PostgreSQL");
      }
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Enter");
      await shown(page.getByRole("dialog"), "The table locked");
      await page.goBack();
      await shown(page, "PostgreSQL locks tables");
      assert.equal(await page.getByRole("searchbox").inputValue(), "postg");

      await find("Control+k", "迁移");
      await follow(page, "数据库迁移");
      await shown(page.getByRole("log"), "请检查数据库迁移的进度");
      await find("Control+k", "buil");
      await follow(page.locator(".finder .card").filter({ hasText: "Agents" }), "builder");
      await shown(page.getByRole("dialog"), "System prompt");
    });
  },

  async "tasks are searched, sorted by their last update, and keep their page and filter"(w) {
    await storeTasks(w, 2000);
    assert.match(await w.gateway.cli("tasks"), /There may be more than these 50/);
    await inConsole(w, async (page) => {
      const closed = page.getByRole("region", { name: "closed" });
      const begins = (title) =>
        until(title, async () => (await closed.locator(".clamp").first().textContent()) === title);
      await follow(page, "Tasks");
      await begins("Chore 1");
      await page.getByLabel("Agent", { exact: true }).selectOption("builder");
      await press(closed, "Next page");
      await begins("Chore 13");
      await follow(closed, "Chore 14");
      await press(page, "Close");
      await follow(page, "Today");
      await page.goBack();
      await page.reload();
      await begins("Chore 13");
      assert.equal(await page.getByLabel("Agent", { exact: true }).inputValue(), "builder");

      await page.getByLabel("Search the tasks").fill("invoice");
      await follow(page, "Migrate the invoices");
      await press(page, "Close");
      await page.reload();
      await shown(page, "Migrate the invoices");
    });
  },

  async "a tree of tasks is shown up to 1,000, and then says that it is cut"(w) {
    await storeTasks(w, 1200, "iif(i IN (1, 101), 0, iif(i < 101, 1, 101))");
    await inConsole(w, async (page) => {
      await visit(w, page, "tasks/crew/1");
      await shown(page.locator(".tree"), /^Chore 100$/);
      assert.equal(await page.getByText("of this tree").count(), 0);
      await visit(w, page, "tasks/crew/101");
      await shown(page, "Only 1000 tasks of this tree are shown");
    });
  },

  async "a lesson is found by a prefix, its source and its exception, links to its task, and pages"(w) {
    await w.start();
    cast(w, { builder: [closeout("Tune the queue")] });
    await posted(w, w.ask(BUILD), "Tune the queue");
    const [{ tid }] = await w.gateway.json("tasks");
    const fillers = times(55, (i) => scar(`Widget w${i}a needs w${i}b before w${i}c`).calls[0]);
    const lesson = scar("PostgreSQL locks tables", { exception: "On replicas", source: `The outage, TID:${tid}` });
    cast(w, { ko: [{ calls: [...lesson.calls, ...fillers] }, "Kept."] });
    await posted(w, w.ask(KNOW), "Kept.");
    await inConsole(w, async (page) => {
      await visit(w, page, "knowledge?q=widget");
      await press(page, "Next page");
      await shown(page, "26–50");
      await press(page, "Next page");
      await shown(page, "51–55");
      for (const query of ["postgres", "replicas", "outage"]) {
        await visit(w, page, `knowledge?q=${query}`);
        await shown(page, "PostgreSQL locks tables");
      }
      await follow(page, "The outage");
      await page.getByRole("dialog", { name: "Tune the queue" }).waitFor();
    });
  },
};
