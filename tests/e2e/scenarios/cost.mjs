// What a job costs: no model call with nothing to say, and no bytes that a request does not need.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { JOBS } from "../../play/jobs.mjs";
import { helpdesk } from "../../play/settings.mjs";
import { Play } from "../../play/stage.mjs";
import { exec, put, resultsOf, toldOf } from "../rig/calls.mjs";
import { BUILD, CTO, forEach, forEachApi, onLinux, replies, unknownCall, until } from "../rig/index.mjs";
import { call, cast, posted, requestsOf } from "../rig/protocol.mjs";

const CLOSE = { action: "closeout", title: "Index", done: "Added the index", signal: 0 };
const PACKET = { to: "builder", title: "Index", objective: "Add an index", doneWhen: "10 ms" };
const task = (args) => ({ name: "task", args });
const saying = (text, reply) => ({ text, ...reply });
const folderOf = (request) => /files for this work: (\S+)/.exec(request.all)[1];
const prefixOf = (request) => JSON.stringify([request.body.tools, request.system]);

/** The first reply, and how many model calls the turn then takes. */
const ENDINGS = {
  "a closeout ends the turn": [call("task", CLOSE), 1],
  "a closeout with more does not end the turn": [call("task", { ...CLOSE, more: true }), 2],
  "a refused closeout does not end the turn": [call("task", { ...CLOSE, signal: undefined }), 2],
  "a closeout after a failed call does not end the turn": [{ calls: [unknownCall(), task(CLOSE)] }, 2],
  "a call after a closeout is run and answered": [{ calls: [task(CLOSE), { name: "session_status", args: {} }] }, 2],
  "a delegation with words beside it ends the turn": [saying("Handed over.", call("delegate", PACKET)), 1],
  "a delegation with no words leaves the model to tell the person": [call("delegate", PACKET), 2],
};

export default {
  ...onLinux({
    async "a delegated fix and its merge stay within their calls, bytes, cards and messages"(w) {
      const play = new Play(w, JOBS.bug);
      await play.start();
      const { app } = play.setting;
      const run = (line, more) => ({ calls: [exec(line, { workdir: app, yieldMs: 600_000, ...more })] });
      const close = (title) => call("task", { ...CLOSE, title, done: `${title}, and the tests pass` });
      const handOver = (title) => saying("The Builder has it.", call("delegate", { ...PACKET, title }));
      const test = `echo 'test("TEN", () => assert.equal(total([], "TEN"), 500));' >> cart.test.js`;
      const script = [
        run("cat cart.js", { folder: app, reason: "To fix it" }),
        handOver("Spare shipping"),
        run("git checkout -qb fix && cat cart.js cart.test.js"),
        run(`sed -i 's/(goods + SHIPPING)/SHIPPING + goods/' cart.js && ${test} && git commit -qam Fix`),
        close("Shipping is spared"),
        run("git diff main"),
        close("Fixed on the branch"),
        handOver("Merge"),
        run("sed -i 's/\\[coupon\\]/[coupon?.toUpperCase()]/' cart.js && git commit -qam Case"),
        run("git checkout -q main && git merge -q fix && git push origin main"),
        close("Pushed"),
        close("Merged and pushed"),
      ];
      for (const reply of script) {
        assert.ok(await play.next(), "the job ended early");
        play.reply(reply);
      }
      assert.equal((await play.next())?.fresh, undefined);
      assert.deepEqual(Object.values(await JOBS.bug.outcome(w, play.setting)), [true, true, true]);
      const [fix, merge] = play.counts();
      assert.deepEqual([fix.calls, merge.calls, fix.cards, merge.cards], [7, 5, 1, 1]);
      assert.ok(fix.bytes + merge.bytes < 175_000, `${fix.bytes} and ${merge.bytes} bytes`);
      assert.ok(fix.inThread <= 4 && merge.inThread <= 4, `${fix.inThread} and ${merge.inThread} messages`);
      assert.equal(new Set(w.model.requests.map(prefixOf)).size, 2, "one start of requests for each agent");
    },
  }),

  async "a job can be played from a shell"(w) {
    const program = fileURLToPath(new URL("../../../scripts/play", import.meta.url));
    const env = { PATH: process.env.PATH, HOME: w.home };
    const play = async (...args) => (await promisify(execFile)(program, args, { env })).stdout;
    assert.match(await play("start", "helpdesk", "--crewd", w.gateway.kind.argv[0]), /--- system[^]*most urgent/);
    try {
      await assert.rejects(play("reply", ">>> tool_call {oops"), /not JSON/);
      const update = '>>> tool_call {"name": "desk__update_ticket",\n"arguments": {"id": 312, "assignee": "mira"}}';
      assert.match(await play("reply", "--new", update), /^=+ request 2.*\n--- tool result\n.*Charged twice.*\n$/);
      assert.match(await play("reply", "It is hers."), /2 calls, \d+ KB.*0 cards, 1 bot message.*\nyes/);
      assert.match(await play("chat"), /It is hers/);
    } finally {
      await play("stop");
    }
  },

  ...forEach(
    ENDINGS,
    (title) => title,
    async (w, [first, calls]) => {
      await w.start();
      cast(w, { cto: [first, "More words."] });
      const question = w.ask(CTO);
      await posted(w, question, calls === 2 ? "More words." : (first.text ?? "Added the index"));
      await w.quiet();
      assert.equal(requestsOf(w, "cto").length, calls);
    },
  ),

  ...forEachApi("a session goes on from a turn that a step has ended", async (w) => {
    await w.start();
    w.model.script = replies({ thinking: "Done, I think.", text: "It is faster.", calls: [task(CLOSE)] });
    const question = w.ask(CTO);
    await posted(w, question, "It is faster.");
    await w.restart();
    await w.answered(w.followUp(question));
    assert.deepEqual([w.model.requests.length, w.repliesWith(question, "It is faster.").length], [2, 1]);
  }),

  async "a lesson takes one call, with few tools and the nearest lessons"(w) {
    await w.start();
    const lesson = { action: "add", kind: "scar", text: "Indexing locks the table", scope: "Postgres" };
    const close = (title) =>
      call("task", { ...CLOSE, title, pitfalls: "Indexing locks the table in Postgres", signal: 2 });
    cast(w, { cto: [close("One"), close("Two")], ko: [saying("Kept one.", call("knowledge", lesson))] });
    for (const count of [1, 2]) {
      w.ask(CTO);
      await until("the officer's turn", () => requestsOf(w, "ko").length >= count);
      await w.quiet();
    }
    const [first, second, ...more] = requestsOf(w, "ko");
    assert.deepEqual(first.tools, ["read", "edit", "knowledge", "tool_search", "tool_call"]);
    assert.match(second.fresh, /stored already[^]*Indexing locks the table/);
    assert.equal(more.length, 0);
  },

  async "a delegate is shown fewer tools, and can find and run the others that it is allowed"(w) {
    w.agent("builder").tools = { deny: ["sessions_spawn"] };
    await w.start();
    const through = (name, args) => ({ name: "tool_call", args: { name, arguments: args } });
    const calls = [
      { name: "tool_search", args: { query: "session_status sessions_spawn" } },
      through("session_status", "{}"),
      through("sessions_spawn", { task: "Go" }),
    ];
    cast(w, { cto: [saying("Handed over.", call("delegate", PACKET))], builder: [{ calls }] });
    w.ask(CTO);
    const { tools, results, raw } = await until("the results", () => requestsOf(w, "builder")[1]);
    assert.ok(tools.includes("exec") && !tools.includes("session_status") && !tools.includes("delegate"));
    assert.match(raw, /by names or keywords:[^"]* session_status/);
    assert.match(results[0].text, /^session_status: .*\n\{.*sessionKey/);
    assert.doesNotMatch(results[0].text, /sessions_spawn/);
    assert.match(results[1].text, /agent:builder:/);
    assert.match(results[2].text, /no tool "sessions_spawn"/);
    assert.equal(new Set(requestsOf(w, "builder").map(prefixOf)).size, 1);
  },

  async "a large MCP catalog is named but not described, and its tools still take a card"(w) {
    const calls = await helpdesk(w);
    w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["desk__list_*"] } });
    await w.start();
    const [found, listed] = await resultsOf(w, [
      ["tool_search", { query: "list tickets" }],
      ["tool_call", { name: "desk__list_ticket", arguments: { status: "open" } }],
    ]);
    assert.match(found, /desk__list_ticket: /);
    assert.match(listed, /Charged twice/);
    const [first] = w.model.requests;
    assert.ok(first.bytes < 14_000 && first.raw.includes("list_ticket") && !first.tools.includes("desk__list_ticket"));

    w.model.script = replies(call("tool_call", { name: "desk__delete_ticket", arguments: { id: 311 } }));
    const question = w.ask(BUILD);
    await posted(w, question, "desk__delete_ticket");
    assert.equal(calls.length, 1);
    w.slack.say(BUILD, "!approve 1", { thread_ts: question.ts });
    await until("the approved call", () => calls[1]?.arguments.id === 311);
  },

  async "small files come with a packet and with a report, once, and large ones by name"(w) {
    await w.start();
    const write = (request, name, content) => ({
      name: "write",
      args: { path: `${folderOf(request)}/${name}`, content },
    });
    cast(w, {
      cto: [
        (request) => ({
          text: "Handed over.",
          calls: [write(request, "spec.md", "spec-marker"), { name: "delegate", args: PACKET }],
        }),
      ],
      builder: [
        (request) => ({
          calls: [write(request, "out.md", "结果-marker"), write(request, "big.log", "x".repeat(5000)), task(CLOSE)],
        }),
      ],
    });
    w.ask(CTO);
    const { fresh } = await until("the report", () => requestsOf(w, "cto")[1]);
    assert.match(requestsOf(w, "builder")[0].fresh, /spec\.md>\nspec-marker/);
    assert.match(fresh, /Not shown: \S+big\.log[^]*out\.md>\n结果-marker/);
    assert.doesNotMatch(fresh, /spec-marker/);
  },

  ...forEachApi("old tool output is trimmed in a few steps, and the transcript keeps it", async (w) => {
    const reads = Array.from({ length: 16 }, (_, n) => {
      put(
        w.workspace("builder", `${n}.txt`),
        `${`${"x".repeat(99)}\n`.repeat(75)}middle-${n}.\n${`${"y".repeat(99)}\n`.repeat(75)}`,
      );
      return { thinking: "Next.", ...call("read", { path: `${n}.txt` }) };
    });
    await w.start();
    w.model.script = replies(...reads);
    await w.answered(w.ask(BUILD));
    const shown = w.model.requests.map((request) => request.all);
    const rewrites = shown.filter((all, i) => i > 0 && !all.startsWith(shown[i - 1])).length;
    assert.equal(rewrites, 2);
    assert.ok(!shown.at(-1).includes("middle-0.") && shown.at(-1).includes("middle-12."));
    assert.match(await w.gateway.cli("sessions", "export"), /middle-0\./);
  }),

  async "an answer that a person awaits is not offered NO_REPLY"(w) {
    await w.start();
    cast(w, {
      cto: [call("sessions_send", { sessionKey: "builder", message: "How long?" }), "Asked."],
      builder: ["A day."],
    });
    w.ask(CTO);
    const { fresh } = await until("the answer", () => requestsOf(w, "cto").find((one) => one.fresh.includes("A day.")));
    assert.match(fresh, /A person is waiting/);
    assert.doesNotMatch(fresh, /NO_REPLY/);
  },

  async "a closeout that ends a turn is the answer to the sessions_send that began it"(w) {
    await w.start();
    const sessionKey = `agent:builder:slack:channel:${BUILD}`;
    cast(w, {
      cto: [call("sessions_send", { sessionKey, message: "Add it" }), "Asked."],
      builder: [call("task", CLOSE)],
    });
    w.ask(CTO);
    await until("the answer", () => requestsOf(w, "cto").some((one) => one.fresh.includes("Added the index")));
    assert.equal(requestsOf(w, "builder").length, 1);
  },

  async "words that nobody sees do not end a turn"(w) {
    w.config.messages = { groupChat: { visibleReplies: "message_tool" } };
    await w.start();
    cast(w, {
      cto: [saying("Unseen.", call("delegate", PACKET)), call("message", { action: "send", message: "Seen." })],
    });
    await posted(w, w.ask(CTO), "Seen.");
  },

  async "a board briefing has its small inputs, and only the tools of its duty"(w) {
    w.gateway.writeFile("crewd.json", { board: { members: { cto: "planner", builder: "executor", ko: "reviewer" } } });
    await w.start();
    const step = (name, after) => ({ name, after, deliverable: "out.md", acceptance: "It is there" });
    const plan = { action: "plan", name: "News", sub_tasks: [step("Collect"), step("Write", ["Collect"])] };
    const deliver = ({ all }) => ({
      calls: [
        { name: "write", args: { path: `${/Folder: (.+)/.exec(all)[1]}/out.md`, content: "input-marker" } },
        { name: "board", args: { action: "submit", summary: "Done" } },
      ],
    });
    const approve = call("board", { action: "review", result: "approved", score: 4 });
    cast(w, { cto: [saying("Planned.", call("board", plan))], builder: [deliver, deliver], ko: [approve, approve] });
    w.ask(CTO);
    await until("the second review", () => requestsOf(w, "ko")[1]);
    await w.quiet();
    assert.equal(w.model.requests.length, 5);
    assert.match(requestsOf(w, "ko")[0].fresh, /input-marker/);
    assert.match(requestsOf(w, "builder")[1].fresh, /Collect_\w+\/out\.md>\ninput-marker/);
    assert.deepEqual(requestsOf(w, "ko")[0].tools, ["read", "exec", "board", "web_fetch", "tool_search", "tool_call"]);
  },

  async "cron answers in the person's time zone"(w) {
    w.config.agents.defaults.userTimezone = "Asia/Kolkata";
    await w.start();
    const add = (at) => ["cron", { action: "add", job: { schedule: { kind: "at", at }, payload: { message: "Go" } } }];
    assert.match(await toldOf(w, add("2099-01-05T09:00")), /"at Mon 2099-01-05 09:00 \+05:30 Asia\/Kolkata"/);
    assert.match(await toldOf(w, add("2020-01-06T09:00")), /2020-01-06 09:00 \+05:30 Asia\/Kolkata has passed/);
  },
};
