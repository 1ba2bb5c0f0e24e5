// `crewd search`, before and after the rows have been indexed.
import assert from "node:assert/strict";
import fs from "node:fs";
import { put, resultsOf } from "../rig/calls.mjs";
import { CTO, forEach, HQ, until } from "../rig/index.mjs";

const find = async (w, ...args) => (await w.gateway.json("search", ...args)).map(({ kind, text }) => `${kind} ${text}`);
const count = async (w, table) => Number(await w.gateway.sql(`SELECT count(*) FROM ${table}`));
const series = (length) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${length})`;

const addChatter = (w, length) =>
  w.gateway.sql(`${series(length)} INSERT INTO messages (conversation, id, root, at, author, hidden, addressed, account,
    agent, session, sender, sender_name, buttons, text)
    SELECT 'C0OLD', i, i, 1, 0, 0, '', '', '', '', 'U0OLD', 'Ann', '', 'chatter number ' || i FROM n`);

const addTasks = (w, length) =>
  w.gateway.sql(`${series(length)} INSERT INTO crew_tasks (id, tid, agent, session, account, conversation, thread, type,
    state, title, objective, parent, closeout, created_at, updated_at)
    SELECT i, 'T' || i, 'cto', 'agent:cto:t' || i, 'default', '${CTO}', i, 1, 3,
      iif(i = 1, 'Rotate the certificates', 'Routine chore'), 'Do it', 0, iif(i = 1, 1, 0), 1, 1 FROM n;
    INSERT INTO crew_entries (id, kind, task, agent, session, at, type, title, text, sections)
    VALUES (1, 0, 1, 'cto', 'agent:cto:t1', 1, 1, 'Rotate the certificates', 'Result: 证书已更换 with certbot', '{}')`);

async function say(w, text) {
  const { ask, ans } = w.markers();
  const message = Object.assign(w.slack.say(HQ, `${ask} ${text}`), { ask, ans });
  await w.answered(message);
  return message;
}

async function index(w) {
  await w.stop();
  await addChatter(w, 200);
  await w.start();
  await until("the index", async () => (await count(w, "search_messages_waiting")) < 100, w.patience);
}

const STAGES = { "not indexed yet": async () => {}, indexed: index };

export default {
  ...forEach(
    STAGES,
    (stage) => `a message that is ${stage} is found by the starts of its words, in English and Chinese`,
    async (w, advance) => {
      await w.start();
      const message = await say(w, "We moved to ＰostgreSQL 16, 数据库迁移已经完成");
      await say(w, "Lunch is at noon");
      await advance(w);
      for (const query of ["postgres", "MOVED po", "数据库", "迁移 postgresql", "库", "成", '"postgres*" (16)']) {
        const found = await w.gateway.json("search", query);
        assert.deepEqual(
          found.map(({ kind, id, channel }) => [kind, id, channel]),
          [["message", message.ts, HQ]],
          query,
        );
      }
      for (const query of ["gres", "postgres lunch", "数库", "postgres OR lunch"]) {
        assert.deepEqual(await find(w, query), [], query);
      }
      assert.match(await w.gateway.cli("search", "lunch"), /^message .*#hq .*Lunch is at noon$/m);
    },
  ),

  ...forEach(
    STAGES,
    (stage) => `a message that is ${stage} is found as edited, and leaves no word behind when it is deleted`,
    async (w, advance) => {
      await w.start();
      const message = await say(w, "the code is zebra4417quartz");
      await advance(w);
      w.slack.reword(message, "the code is yak9921onyx");
      await until("the edit", async () => (await find(w, "yak9921")).length === 1);
      assert.deepEqual(await find(w, "zebra"), []);
      w.slack.remove(message);
      await w.acknowledged();
      await until("the end of forgetting", async () => (await count(w, "forgetting")) === 0, w.patience);
      assert.deepEqual(await find(w, "yak"), []);
      await w.stop("SIGTERM");
      // The index leaves out the letters that a word shares with the one before it.
      assert.doesNotMatch(fs.readFileSync(w.gateway.databasePath, "latin1"), /4417quartz|9921onyx/);
    },
  ),

  async "agents, lessons, closeouts and the oldest of 12,000 tasks are found, also by an agent"(w) {
    put(w.workspace("ko", "knowledge/scars.md"), "# Scars\n\n- Never vacuum PostgreSQL at noon\n");
    await w.warmUp();
    await w.stop();
    await addTasks(w, 12_000);
    const kinds = async (query) => (await w.gateway.json("search", query)).map(({ kind, task }) => [kind, task]);
    assert.deepEqual(await kinds("build"), [["agent", null]]);
    assert.deepEqual(await kinds("postgres"), [["lesson", null]]);
    assert.deepEqual(await kinds("证书 rotate"), [
      ["task", 1],
      ["closeout", 1],
    ]);
    await w.start();
    const [found] = await resultsOf(w, [["task", { action: "search", query: "how were certificates renewed" }]]);
    assert.match(found, /Rotate the certificates[^]*certbot/);
  },

  async "a word is found behind hundreds of others that begin as it does"(w) {
    await w.start();
    await say(w, "Chatterbox");
    await w.stop();
    await addChatter(w, 1500);
    assert.match((await find(w, "chatterb")).join(), /^message ask-\d+ Chatterbox$/);
  },

  async "a search says what it leaves out, and refuses what it cannot look for"(w) {
    await w.warmUp();
    await w.stop();
    await addChatter(w, 25);
    assert.match(await w.gateway.cli("search", "chatter"), /More messages match: --kind message --offset 10/);
    const last = await w.gateway.json("search", "chatter", "--kind", "message", "--offset", "20");
    assert.deepEqual(
      last.map(({ id, more }) => [id, more]),
      ["5", "4", "3", "2", "1"].map((id) => [id, false]),
    );
    assert.match(await w.gateway.cli("search", ..."abcdefghijklmnopq"), /Only the first 16 words/);
    for (const args of [["?!"], ["x".repeat(1001)], ["chatter", "--kind", "mail"]]) {
      assert.equal((await w.gateway.run(["search", ...args])).code, 2);
    }
  },
};
