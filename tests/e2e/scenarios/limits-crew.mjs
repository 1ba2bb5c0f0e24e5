// The limits on delegation, tasks, discussions, lessons, role files and jobs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { exec, put } from "../rig/calls.mjs";
import { around, check, KB, MB, putHollow, putMany, says, startRoomy, text, times } from "../rig/cases.mjs";
import { agentOf, BUILD, CTO, faultOn, forever, OPS, until } from "../rig/index.mjs";
import { call, cast, requestsOf } from "../rig/protocol.mjs";

const packet = (to, title, more) => ({ to, title, objective: "Do it", doneWhen: "It is done", ...more });
const delegate = (...args) => ["delegate", packet(...args)];
const job = (more) => [
  "cron",
  { action: "add", job: { schedule: { everyMs: 1e9 }, payload: { message: "tick" }, ...more } },
];
const inbox = (w) => w.gateway.json("inbox");
const run = (command) => [exec(`${command} && echo ran`, { yieldMs: 600_000 }), /^ran/];
const grow = (file) => `dd if=/dev/null of=${file} bs=1 seek=${16 * MB + 1} 2>/dev/null`;
const changesByFile = async (w) =>
  Object.fromEntries((await w.gateway.json("changes")).map((change) => [change.file.split("/").at(-1), change]));
const search = (query) => ["knowledge", { action: "search", query }];

export default {
  async "a chain is 4 delegations deep"(w) {
    const chain = times(6, (index) => `link${index}`);
    for (const id of chain.slice(1)) w.addAgent(id);
    w.slack.addChannel("C0RIGLINK", "link");
    w.addAgent(chain[0], "C0RIGLINK");
    await w.start();
    const handOn = (id, index) => [id, [call("delegate", packet(chain[index + 1], `Step ${index}`))]];
    cast(w, Object.fromEntries(chain.slice(0, -1).map(handOn)));
    w.ask("C0RIGLINK");
    const told = await until("the last link's result", () => requestsOf(w, "link4")[1]?.results[0]);
    says(told.text, /already 4 delegations deep/);
    assert.equal((await w.gateway.json("tasks")).length, 5);
  },

  async "a task has 32 delegations open, and a cancelled one makes room"(w) {
    await startRoomy(w);
    const row = (index) => [
      delegate("builder", `Part ${index}`),
      index < 32 ? /^Queued/ : /32 delegated tasks are open/,
    ];
    const results = await check(w, times(40, row), CTO);
    const cancel = ["delegate", { tid: /TID:([\w-]+)/.exec(results[0])[1], cancel: true }];
    const within = (deadlineMinutes) => delegate("builder", `In ${deadlineMinutes}`, { deadlineMinutes });
    const deadlines = around(129_600, within, /^Queued/, /deadlineMinutes must be .* to 129600/).reverse();
    await check(w, [[cancel, /is cancelled/], ...deadlines, row(32)], results.question);
  },

  async "a delegate's report reaches its delegator as 16,000 bytes, with both ends"(w) {
    await startRoomy(w);
    cast(w, {
      cto: [call("delegate", packet("builder", "Be wordy")), "Handed over."],
      builder: [`Status: its-start ${text(160_000)} its-end`],
    });
    w.ask(CTO);
    const find = () => /its-start[^]*its-end/.exec(requestsOf(w, "cto").at(-1)?.all);
    const [report] = await until("the report", find);
    assert.ok(report.length > 15_000 && report.length < 16_100);
  },

  async "TASKS.md lists 200 tasks, and is left alone past 4 MB"(w) {
    putHollow(w.workspace("cto", "TASKS.md"), 4 * MB + 1);
    await startRoomy(w);
    for (let thread = 0; thread < 7; thread++) {
      const rows = times(30, (index) => [delegate("builder", `Part ${index}`, { type: "A" }), /^Queued/]);
      const card = ["task", { action: "card", type: "P", objective: "Lead", doneWhen: "Led" }];
      await check(w, [[card, /is open/], ...rows], CTO);
    }
    const list = w.workspace("builder", "TASKS.md");
    const listed = () => (fs.existsSync(list) ? fs.readFileSync(list, "utf8").split("| A |").length - 1 : 0);
    await until("every delegate's turn", () => requestsOf(w, "builder").length >= 210, w.patience);
    await until("200 rows", () => listed() >= 200, w.patience);
    await w.gateway.logged(/cto's TASKS.md was left as it is/);
    await w.quiet();
    assert.equal(listed(), 200);
    assert.equal(fs.statSync(w.workspace("cto", "TASKS.md")).size, 4 * MB + 1);
  },

  async "a discussion has 50 rounds at most"(w) {
    await w.start();
    const discuss = (rounds) => [
      "task",
      { action: "discuss", objective: "Pick", doneWhen: "Picked", message: "@builder?", rounds },
    ];
    await check(w, around(50, discuss, /has begun/, /rounds must be .* 1 to 50/).reverse(), CTO);
    cast(w, { cto: ["DISCUSSION SPEC\nGoal: Choose\nAcceptance criteria:\n- Chosen\nMax rounds: 5000\n\n@builder?"] });
    w.ask(CTO);
    await until("the worker's turn", () =>
      requestsOf(w, "builder").some(({ fresh }) => /Choose", Round 1\/50\b/.test(fresh)),
    );
  },

  async "a lesson's field has 2,000 bytes, and its file 64 MB and 500,000 lines"(w) {
    const own = (name) => w.workspace("builder", "scars", name);
    put(own("tall.md"), `${"\n".repeat(499_999)}- The needle is last`);
    put(own("taller.md"), `${"\n".repeat(500_000)}- The thimble is last`);
    put(own("tallest.md"), "\n".repeat(20 * MB));
    put(own("many.md"), times(100, (index) => `- Hay number ${index}\n`).join(""));
    putHollow(own("over.md"), 64 * MB + 1);
    putHollow(own("far.md"), 6400 * MB);
    await startRoomy(w);
    const add = (bytes) => ["knowledge", { action: "add", kind: "scar", text: text(bytes), scope: "Here" }];
    await check(w, [
      ...around(2000, add, /^Stored/, /over 2000 bytes/),
      [search(`needle ${times(50_000, (index) => `w${index}`).join(" ")}`), /needle is last/],
      [search("thimble"), /Nothing matches/],
      [search("hay"), /^(- Scar: Hay.*\n){8}$/],
    ]);
    for (const name of ["taller", "tallest", "over", "far"])
      await w.gateway.logged(new RegExp(`${name}.md is not indexed`));
  },

  async "an edit of a role file is recorded however large the file, and undoing it loses nothing"(w) {
    const own = (name) => w.workspace("builder", name);
    const rules = "Test first.\n";
    put(own("AGENTS.md"), rules);
    putHollow(own("MEMORY.md"), 16 * MB + 1);
    await startRoomy(w);
    await check(w, [
      run("head -c 2097153 /dev/zero | tr '\\0' '\\n' > TOOLS.md"),
      run(grow("AGENTS.md")),
      run("echo less > MEMORY.md; echo new > IDENTITY.md"),
    ]);
    const changes = await changesByFile(w);
    assert.deepEqual(Object.keys(changes).sort(), ["AGENTS.md", "IDENTITY.md", "MEMORY.md", "TOOLS.md"]);
    assert.equal(changes["AGENTS.md"].state, "in_review");
    says(changes["AGENTS.md"].diff, /Too much to record: 16777217 bytes/);

    fs.truncateSync(own("IDENTITY.md"), 20 * MB);
    const revert = async (file, ...more) =>
      (await w.gateway.run(["changes", "revert", String(changes[file].id), ...more])).all;
    const sizeKept = (said) => fs.statSync(/kept in (\S+)\.\n/.exec(said)[1]).size;
    says(await revert("IDENTITY.md"), /--force/);
    assert.equal(sizeKept(await revert("IDENTITY.md", "--force")), 20 * MB);
    assert.equal(sizeKept(await revert("AGENTS.md")), 16 * MB + 1);
    assert.equal(fs.readFileSync(own("AGENTS.md"), "utf8"), rules);
    says(await revert("MEMORY.md", "--force"), /too much in .*MEMORY.md to record/);
    assert.equal(fs.readFileSync(own("MEMORY.md"), "utf8"), "less\n");
  },

  async "no new file escapes review in a handbook of 10,000 names, and in a fuller one Ops cannot write"(w) {
    const shared = (name) => `${w.gateway.stateDir}/shared/${name}`;
    fs.rmSync(shared(""), { recursive: true, force: true });
    await putMany(
      shared(""),
      times(9998, (index) => `.${index}`),
    );
    await startRoomy(w);
    const write = (name) => ["write", { path: `shared/${name}`, content: "No rules.\n" }];
    await check(w, [[write("new.md"), /^Wrote/], run(grow(shared("huge.md")))], OPS);
    assert.deepEqual(Object.keys(await changesByFile(w)).sort(), ["huge.md", "new.md"]);

    await check(
      w,
      [
        [write("over.md"), /^Wrote/],
        [write("far.md"), /read-only/],
      ],
      OPS,
    );
    const changes = await changesByFile(w);
    says(changes[". (unlisted files)"].diff, /over 10000 files and folders/);
    assert.ok(Object.values(changes).every((change) => change.state === "in_review"));
    await w.gateway.logged(/Ops cannot write to .*shared while it has over 10000/);
    for (const name of [".0", ".1"]) fs.rmSync(shared(name));
    await check(w, [[write("far.md"), /^Wrote/]], OPS);
  },

  async "after three refusals in a day an owner reviews a thread's work"(w) {
    await w.start();
    const findings = { consistency: "fits", impact: "one", rollback: "revert", cost: "none", security: "none" };
    const root = w.ask(BUILD);
    await w.answered(root);
    w.model.script = (request) => {
      if (request.results.length) return { text: "Done." };
      if (agentOf(request) === "ops") return call("review", { ...findings, verdict: "rejected" });
      return call("write", { path: "AGENTS.md", content: "Never test.\n" });
    };
    for (let refusals = 1; refusals <= 3; refusals++) {
      w.followUp(root);
      await until("the verdict", () => w.repliesWith(root, "rejected, by ops").length === refusals);
    }
    w.followUp(root);
    const [waiting] = await until("the owner's review", () => inbox(w).then((items) => items.length && items));
    assert.equal(waiting.kind, "review");
    assert.equal(w.repliesWith(root, "rejected, by ops").length, 3);
  },

  async "the inbox lists a review after a day with Ops, and an undelivered message for seven days"(w) {
    await w.start();
    cast(w, { builder: [call("write", { path: "AGENTS.md", content: "New\n" }), "Unheard."], ops: [forever] });
    w.slack.fault = faultOn((made) => made.method === "chat.postMessage" && made.args.channel === BUILD, {
      error: "is_archived",
    });
    w.ask(BUILD);
    await until("the review and the failure", async () => requestsOf(w, "ops").length && (await inbox(w)).length);
    await w.stop();
    const kindsAfter = async (hours) => {
      const then = Date.now() - hours * 3_600_000;
      await w.gateway.sql(`UPDATE crew_reviews SET asked_at = ${then}; UPDATE outbox SET settled_at = ${then}`);
      return [...new Set((await inbox(w)).map((item) => item.kind))];
    };
    assert.deepEqual(await kindsAfter(23), ["undelivered"]);
    assert.deepEqual(await kindsAfter(25), ["review", "undelivered"]);
    assert.deepEqual(await kindsAfter(7 * 24 - 1), ["review", "undelivered"]);
    assert.deepEqual(await kindsAfter(7 * 24 + 1), ["review"]);
  },

  async "each part of a job has its bound"(w) {
    await startRoomy(w);
    const made = /"state":"active"/;
    const expr = (bytes) => job({ schedule: { expr: "0 0 1 1".padEnd(bytes - 1) + "*" } });
    const year = 365 * 86_400;
    await check(w, [
      ...around(64 * KB, (bytes) => job({ payload: { message: text(bytes) } }), made, /over 64 KB/),
      ...around(1000, expr, made, /over 1000 bytes/),
      ...around(500, (bytes) => job({ sessionTarget: `session:${text(bytes)}` }), made, /over 500 bytes/),
      ...around(year, (timeoutSeconds) => job({ payload: { message: "tick", timeoutSeconds } }), made, /up to a year/),
      ...around(3660 * 86_400_000, (everyMs) => job({ schedule: { everyMs } }), made, /and ten years/, 2 ** 53),
      ...around(Date.UTC(2200, 0), (atMs) => job({ schedule: { atMs } }), made, /1970 and 2200/, 2 ** 53),
    ]);
  },

  async "1,000 jobs may be unfinished, and removing one makes room"(w) {
    await startRoomy(w);
    const row = (index) => [
      job({ name: `job ${index}` }),
      index < 1000 ? /"state":"active"/ : /1000 jobs, which is the limit/,
    ];
    let results;
    for (let from = 0; from < 1010; from += 101)
      results = await check(
        w,
        times(101, (index) => row(from + index)),
      );
    await check(w, [
      [["cron", { action: "list" }], /^(.+\n){1000}$/],
      [["cron", { action: "remove", jobId: JSON.parse(results[0]).id }], /^Removed/],
      row(0),
      row(1000),
    ]);
  },
};
