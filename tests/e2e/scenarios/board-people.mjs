// The board and the people it works for: the planner's questions, and a round's result.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CTO, HQ, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, posted, requestsOf } from "../rig/protocol.mjs";

const board = (args) => call("board", args);
const step = (name, more) => ({ name, deliverable: "out.md", acceptance: "It has sources.", ...more });
const APPROVE = board({ action: "review", result: "approved", score: 4 });
const shown = (w, text) =>
  until(`"${text}"`, () => w.slack.botMessages(CTO).find((message) => visibleText(message).includes(text)));
const textOf = (w) => w.slack.botMessages(CTO).map(visibleText).join("\n");

/** An executor's reply that leaves these files in its folder and submits. A function makes the file itself. */
const delivers = (summary, files) => (request) => {
  const folder = /Folder: (.+)/.exec(request.all)[1];
  for (const [name, content] of Object.entries(files)) {
    if (typeof content === "function") content(path.join(folder, name));
    else fs.writeFileSync(path.join(folder, name), content);
  }
  return board({ action: "submit", summary: summary.replace("FOLDER", folder) });
};

function startBoard(w) {
  const members = { cto: "planner", builder: { role: "executor", specialisation: "writer" }, ko: "reviewer" };
  w.gateway.writeFile("crewd.json", { board: { members } });
  return w.start();
}

export default {
  async "a round ends with its digest, and the next can be run now, has a date and knows the last"(w) {
    await startBoard(w);
    const sub_tasks = [step("Collect"), step("Write", { after: ["Collect"] })];
    const round = (n) => [
      delivers("Raw items", { "raw.md": "raw-marker" }),
      delivers(`Issue ${n} is in FOLDER/out.md`, { "out.md": `digest-${n}`, "draft.md": "draft-marker" }),
    ];
    cast(w, {
      cto: [board({ action: "plan", name: "Digest", schedule: "0 0 1 1 *", sub_tasks }), "Planned."],
      builder: [...round(1), ...round(2)],
      ko: Array(4).fill(APPROVE),
    });
    const question = w.ask(CTO);
    const first = await shown(w, "All done");
    assert.match(visibleText(first), /digest-1/);
    await posted(w, question, "digest-1");
    assert.match(requestsOf(w, "cto")[0].all, /builder: executor, 0 points\. writer/);
    assert.match(visibleText(first), /round 1, of \w{3} \d{4}-\d\d-\d\d/);

    w.slack.say(CTO, "!board run", { thread_ts: first.thread_ts });
    await shown(w, "digest-2");
    assert.equal(w.repliesWith(question, "digest-2").length, 0);
    const { all } = requestsOf(w, "builder").at(-1);
    assert.match(all, /round 2 of \w{3} \d{4}-\d\d-\d\d/);
    assert.match(all, /In the round before.*Issue 1 is in/);
    assert.doesNotMatch(textOf(w), /raw-marker|draft-marker|\/board\/tasks/);

    const [{ id }] = await w.gateway.json("board", "tasks");
    await w.gateway.cli("board", "run", id);
    await assert.rejects(w.gateway.cli("board", "run", id), /Round 3 .* still under way/);
  },

  async "a later round's result reaches whoever ran it, and nobody else"(w) {
    await startBoard(w);
    cast(w, {
      cto: [board({ action: "plan", name: "Digest", schedule: "0 0 1 1 *", sub_tasks: [step("Write")] }), "Planned."],
      builder: [1, 2, 3].map((n) => delivers("It is out", { "out.md": `digest-${n}` })),
      ko: Array(3).fill(APPROVE),
    });
    const question = w.ask(CTO);
    await posted(w, question, "digest-1");
    const [{ id }] = await w.gateway.json("board", "tasks");
    const elsewhere = w.ask(HQ);
    w.slack.say(HQ, `!board run ${id}`, { thread_ts: elsewhere.ts });
    assert.match((await posted(w, elsewhere, "digest-2")).text, new RegExp(`<@${OWNER}>`));
    await w.gateway.cli("board", "run", id);
    await shown(w, "digest-3");
    await w.quiet();
    assert.deepEqual([...w.repliesWith(question, "digest-2"), ...w.repliesWith(elsewhere, "digest-3")], []);
  },

  async "files that are no short text are uploaded, and a link is not followed"(w) {
    await startBoard(w);
    const link = (name) => fs.symlinkSync(w.workspace("cto", "SOUL.md"), name);
    cast(w, {
      cto: [board({ action: "plan", name: "Report", sub_tasks: [step("Draw")] }), "Planned."],
      builder: [delivers("Drawn.", { "sales.csv": "a,b\n", "soul.md": link })],
      ko: [APPROVE],
    });
    const question = w.ask(CTO);
    const done = await shown(w, "All done");
    const uploads = () => w.slack.botMessages(CTO).filter((message) => message.files);
    await until("the upload", () => uploads().length === 2);
    await w.quiet();
    assert.deepEqual(
      uploads()
        .map((each) => [each.thread_ts, each.files[0].name])
        .sort(),
      [question.ts, done.thread_ts].map((thread) => [thread, "sales.csv"]),
    );
    assert.doesNotMatch(textOf(w), /soul-of-cto/);
  },

  async "a planner's questions call the person at once, and the answers reach those who need them"(w) {
    await startBoard(w);
    cast(w, {
      cto: ["Which topics?", board({ action: "plan", sub_tasks: [step("Collect")] }), "I need the feed's address."],
      builder: [board({ action: "give_up", reason: "No feed." }), delivers("Collected.", {})],
      ko: [APPROVE],
    });
    await w.gateway.cli("board", "add", "Digest");
    const asked = await shown(w, "cto asks: Which topics?");
    assert.ok(asked.text.includes(`<@${OWNER}>`));
    assert.match(await w.gateway.cli("inbox"), /"Digest"/);
    w.slack.say(CTO, `!board retry ${/retry (\w{6})/.exec(visibleText(asked))[1]} Only rust`, {
      thread_ts: asked.thread_ts,
    });

    const blocked = await shown(w, "I need the feed's address.");
    assert.match(requestsOf(w, "cto")[1].all, /Which topics\?\nA person answered: Only rust/);
    assert.equal(requestsOf(w, "cto").length, 3);
    await w.gateway.cli("board", "retry", /retry (\w{6})/.exec(visibleText(blocked))[1], "--reason", "Use feed-marker");
    await shown(w, "All done");
    assert.match(requestsOf(w, "builder")[1].all, /feed-marker/);
  },

  async "a reply to the planner's question plans that task, and a retry's reason reaches the executor"(w) {
    await startBoard(w);
    cast(w, {
      cto: [
        "Which topics?",
        board({ action: "plan", name: "Digest", sub_tasks: [step("Collect")] }),
        "Planned.",
        board({ action: "retry", reason: "Use feed-marker" }),
      ],
      builder: [
        () => shown(w, "Planned.").then(() => board({ action: "give_up", reason: "No feed." })),
        delivers("Collected.", {}),
      ],
      ko: [APPROVE],
    });
    await w.gateway.cli("board", "add", "Digest");
    w.slack.say(CTO, "Rust", { thread_ts: (await shown(w, "Which topics?")).thread_ts });
    await shown(w, "All done");
    assert.match(requestsOf(w, "builder")[1].all, /feed-marker/);
    assert.equal((await w.gateway.json("board", "tasks")).length, 1);
  },

  async "a plan with a misnamed field is refused, and a silent planner's call shows no NO_REPLY"(w) {
    await startBoard(w);
    cast(w, {
      cto: [
        board({ action: "plan", sub_tasks: [step("Collect", { assignee: "builder" })] }),
        board({ action: "plan", agent_id: "builder", sub_tasks: [step("Collect")] }),
        "NO_REPLY",
        "NO_REPLY",
      ],
    });
    await w.gateway.cli("board", "add", "Digest");
    await shown(w, "!board retry");
    assert.match(requestsOf(w, "cto")[1].fresh, /Sub-task 1: There is no field "assignee".*assigned_agent/);
    assert.match(requestsOf(w, "cto")[2].fresh, /There is no field "agent_id".*assigned_agent/);
    assert.deepEqual(await w.gateway.json("board", "sub-tasks"), []);
    assert.doesNotMatch(textOf(w), /NO_REPLY/);
  },

  async "board work that takes a recorded step is not told to write a closeout"(w) {
    await startBoard(w);
    cast(w, {
      cto: [board({ action: "plan", name: "Notes", sub_tasks: [step("Note")] }), "Planned."],
      builder: [call("write", { path: "TOOLS.md", content: "Use make.\n" }), "Noted.", delivers("Noted.", {})],
      ko: [APPROVE],
    });
    w.ask(CTO);
    await shown(w, "All done");
    assert.doesNotMatch(requestsOf(w, "builder").at(-1).fresh, /needs a closeout/);
  },

  async "a task in Chinese is reported on in Chinese"(w) {
    await startBoard(w);
    cast(w, {
      cto: [board({ action: "plan", sub_tasks: [step("撰写")] })],
      builder: [delivers("写好了", {})],
      ko: [APPROVE],
    });
    await w.gateway.cli("board", "add", "每日新闻摘要");
    await shown(w, "全部完成");
    assert.doesNotMatch(textOf(w), /Board task|Approved|All done/);
  },
};
