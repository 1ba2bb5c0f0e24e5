// What the `task` tool shows of the crew's work, and what it does with all that it is given.
import assert from "node:assert/strict";
import { askToRun, exec, openCard, resultsOf } from "../rig/calls.mjs";
import { BUILD, CTO, GUEST_DM, GUEST, HQ, OWNER, DM } from "../rig/index.mjs";
import { closeout, posted } from "../rig/protocol.mjs";

const task = (action, args) => ["task", { action, ...args }];
const closing = (title, done) => task("closeout", { title, done, signal: 0, more: true });
const search = (query) => task("search", { query });

export default {
  async "list shows a waiting card, open work and what has closed"(w) {
    await w.start();
    await resultsOf(w, [task("card", { type: "P", objective: "Move the database", doneWhen: "It runs" })], CTO);
    await resultsOf(w, [closing("Add the index", "Search takes 10 ms")], CTO);
    await openCard(w, askToRun(w, exec("make release", { elevated: true, reason: "To release" })));
    const [listed] = await resultsOf(w, [task("list")], HQ);
    assert.match(listed, /Waiting for a person:\n- builder asks to .*make release.*#build/);
    assert.match(listed, /Under way:[^]*P "Move the database".*cto, open/);
    assert.match(listed, /Closed lately:\n- A "Add the index".*Search takes 10 ms/);
  },

  async "list names the person that a DM is with"(w) {
    Object.assign(w.slackConfig, { dmPolicy: "allowlist", allowFrom: [OWNER] });
    await w.start();
    // Slack's events name nobody, so the name is known from the second message on.
    await resultsOf(w, [task("list")], DM);
    await resultsOf(w, [task("card", { objective: "Book the flight", doneWhen: "Booked" })], DM);
    const [listed] = await resultsOf(w, [task("list")], DM);
    assert.match(listed, new RegExp(`Book the flight.*in a DM with \\w.* \\(<@${OWNER}>\\)`));
  },

  async "search finds closeouts and open tasks, in English and Chinese, the best first"(w) {
    await w.start();
    await resultsOf(w, [closing("Schema migration", "The Orders table locked for a minute")]);
    await resultsOf(w, [closing("去重脚本", "导出的文件带有字节顺序标记")]);
    await resultsOf(w, [task("card", { objective: "Paint the table", doneWhen: "It is blue" })]);
    const queries = ["orders table migrations", "字节顺序", "paint", '"zebra" % *', ""];
    const [english, chinese, open, none, empty] = await resultsOf(w, queries.map(search), HQ);
    assert.match(english, /^- A "Schema migration"[^]*locked for a minute[^]*Paint the table/);
    assert.match(chinese, /^- A "去重脚本"/);
    assert.match(open, /^- A "Paint the table".*open/);
    assert.match(none, /^Nothing matches/);
    assert.match(empty, /search needs query/);
  },

  async "search reaches past 10,000 later tasks, and puts a rare word first"(w) {
    await w.start();
    await resultsOf(w, [closing("Aardvark", "First")]);
    await resultsOf(w, [closing("Zebra", "Second")]);
    await w.gateway.sql(`
      WITH RECURSIVE ids(n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM ids WHERE n < 10001)
      INSERT INTO crew_tasks (id, tid, agent, session, type, state, title, objective, parent)
      SELECT n, n, 'cto', '', 1, 3, 'Filler', printf('%.500c', 'x'), 0 FROM ids`);
    await w.gateway.cli("search", "filler");
    const [within, past] = await resultsOf(w, [search("zebra filler"), search("aardvark")]);
    assert.match(within, /^- A "Zebra"/);
    assert.match(past, /^- A "Aardvark"/);
  },

  async "private work is listed and found only where its readers are"(w) {
    w.slack.makePrivate(CTO, [OWNER]);
    Object.assign(w.slackConfig, { dmPolicy: "allowlist", allowFrom: [OWNER, GUEST] });
    w.config.commands = { ownerAllowFrom: [OWNER] };
    await w.start();
    await resultsOf(w, [closing("Zebra merger", "Signed")], CTO);
    await resultsOf(w, [task("card", { objective: "Zebra layoffs", doneWhen: "Told" })], CTO);
    await openCard(w, askToRun(w, exec("echo zebra", { elevated: true, reason: "Zebra" }), CTO));
    await resultsOf(w, [closing("Zebra crossing", "Painted")], BUILD);
    const look = [task("list"), search("zebra"), ["sessions_list", {}]];
    const [wide, own, visitor] = [
      await resultsOf(w, look, HQ),
      await resultsOf(w, look, CTO),
      await resultsOf(w, look.slice(0, 2), GUEST_DM),
    ];
    assert.doesNotMatch(wide.join(), /merger|layoffs|echo zebra/);
    assert.match(wide[0], /Zebra crossing[^]*in private conversations are left out/);
    assert.match(own[0], /echo zebra[^]*layoffs[^]*merger/);
    assert.match(own[1], /merger/);
    assert.doesNotMatch(visitor.join(), /zebra/i);
  },

  async "message says when a colleague that it names is not woken, or a closeout leaves its task open"(w) {
    await w.start();
    const send = (message) => ["message", { action: "send", message }];
    const [refused, unfinished] = await resultsOf(w, [send("@ops please look"), send(closeout("Move", { type: "P" }))]);
    assert.match(JSON.parse(refused).warning, /^ops was not woken: .*builder/);
    assert.match(JSON.parse(unfinished).warning, /stays open until it has/);
    assert.equal(JSON.parse((await resultsOf(w, [send("@builder please look")], CTO))[0]).warning, undefined);
  },

  async "sessions have titles"(w) {
    await w.start();
    await w.answered(w.ask(BUILD, { before: "Speed up the search" }));
    const [listed] = await resultsOf(w, [["sessions_list", { search: "speed up" }]]);
    assert.match(JSON.parse(listed).sessions[0].title, /^Speed up the search/);
    assert.match((await w.gateway.json("sessions")).at(-1).title, /^Speed up the search/);
  },

  async "a card is posted, a checkpoint keeps its decisions, and text with no place is refused"(w) {
    await w.start();
    const told = await resultsOf(w, [
      task("card", { type: "P", objective: "Move the database", doneWhen: "It runs", decisions: "By night" }),
      task("card", { type: "P", objective: "Move the database", doneWhen: "It runs" }),
      task("checkpoint", { done: "The plan", decisions: "Copy by night" }),
      task("closeout", { done: "Moved", blocked: "The old server", signal: 0 }),
    ]);
    assert.match(told[0], /Nothing was stored: a card has no decisions\. Put that in a checkpoint/);
    assert.match(told[3], /Nothing was stored: a closeout has no blocked/);
    await posted(w, told.question, "TASK CARD P | Move the database");
    await posted(w, told.question, "Copy by night");
    assert.deepEqual(await w.gateway.json("closeouts"), []);
  },
};
