// A task's own folder, the folders that it is granted, and two tasks in one repository.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, hasButtons, openCard, plainRequest, put, resultsOf, toldOf } from "../rig/calls.mjs";
import { agentOf, BUILD, CTO } from "../rig/crew.mjs";
import { closeout } from "../rig/protocol.mjs";
import { git, makeRepository } from "../rig/repository.mjs";
import { visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { until } from "../rig/wait.mjs";
import { addBoardTeam, PLANNING } from "../rig/work.mjs";

const write = (file, extra) => ({ name: "write", args: { path: file, content: "written", ...extra } });
const folderIn = (request) => [...request.all.matchAll(/files for this work: ([^\s\]]+)/g)].at(-1)[1];
const cardsOf = (w) => w.gateway.json("approvals");

/** Makes a call that needs a card, approves that, and gives the card's text and what the model was then told. */
async function approved(w, call, where) {
  const question = askToRun(w, call, where);
  const card = await openCard(w, question);
  click(w.slack, card, /^approve$/i);
  await w.answered(question);
  assert.deepEqual(await cardsOf(w), []);
  return { question, card: visibleText(card), told: w.model.requests.at(-1).fresh };
}

/** Approves the one card that is waiting, wherever it is. */
async function approveNext(w, channel) {
  click(w.slack, await until("a card", () => w.slack.botMessages(channel).find(hasButtons), w.patience), /^approve$/i);
}

export default {
  async "a delegate's files and grants reach its delegator, and outlast its closeout"(w) {
    put(`${w.home}/code/a.txt`, "granted-text");
    const packet = { to: "builder", title: "Script", objective: "Write it.", doneWhen: "It runs." };
    const look = exec("cat $TASK_DIR/made.txt ~/code/a.txt");
    const steps = {
      cto: [{ calls: [{ name: "delegate", args: packet }] }, { text: "NO_REPLY" }, { calls: [look] }, { text: "seen" }],
      builder: [{ calls: [write("$TASK_DIR/made.txt", { folder: "~/code" })] }, { text: closeout("Made.") }],
    };
    w.model.script = (request) => steps[agentOf(request)]?.shift() ?? { text: "NO_REPLY" };
    await w.start();
    const question = w.ask(CTO);
    await approveNext(w, BUILD);
    await until("the CTO's look", () => steps.cto.length === 0, w.patience);
    await w.quiet();
    const tree = w.model.requests.filter((request) => agentOf(request) in steps);
    assert.equal(tree.findLast((request) => request.results.length).results[0].text, "writtengranted-text");
    const [folder, ...others] = new Set(tree.map(folderIn));
    assert.deepEqual(others, []);
    assert.ok(tree.every((request) => !request.system.includes(folder)));
    await w.command(question, "!folder");
    assert.ok(visibleText(w.slack.botReplies(question).at(-1)).includes(folder));

    const anchor = w.slack.botMessages(BUILD).find((message) => !message.thread_ts || message.thread_ts === message.ts);
    for (const thread of [question, { channel: BUILD, ts: anchor.ts }])
      assert.equal((await resultsOf(w, look, thread))[0], "writtengranted-text");
    assert.notEqual(folderIn(await plainRequest(w)), folder);
    assert.doesNotMatch(await toldOf(w, exec(`cat ${folder}/made.txt ~/code/a.txt`)), /written|granted-text/);
  },

  async "a board task's reviewer, and its later rounds, have the executor's grant"(w) {
    addBoardTeam(w);
    put(`${w.home}/code/a.txt`, "granted-text");
    const board = (args) => ({ calls: [{ name: "board", args }] });
    const look = { calls: [{ name: "read", args: { path: "~/code/a.txt", folder: "~/code" } }] };
    const verdict = (result) => board({ action: "review", result, score: 3, comment: "Once more.", issues: "Short." });
    const [submit, quiet] = [board({ action: "submit", summary: "Made." }), { text: "NO_REPLY" }];
    const steps = {
      planner: [
        board({ action: "plan", name: "Notes", sub_tasks: [{ name: "a", deliverable: "b", acceptance: "c" }] }),
      ],
      maker: [look, submit, quiet, look, submit],
      checker: [look, verdict("rejected"), quiet, look, verdict("approved")],
    };
    w.model.script = (request) => steps[agentOf(request)]?.shift() ?? quiet;
    await w.start();
    w.ask(PLANNING);
    await approveNext(w, PLANNING);
    await until("the second review", () => steps.checker.length === 0, w.patience);
    assert.equal(w.model.requests.filter((request) => request.fresh.includes("granted-text")).length, 4);
  },

  async "a read-only grant lets nothing be changed, and its refusal names the call for more"(w) {
    const app = path.join(w.home, "code/app");
    makeRepository(app, { "src/a.txt": "a" });
    await w.start();
    const outside = await toldOf(w, { name: "read", args: { path: `${app}/src/a.txt` } });
    assert.ok(outside.includes(`\`folder\` set to "${app}", \`readOnly: true\``), outside);
    const { question, card, told } = await approved(w, exec(`rm -rf ${app}/.git`, { folder: app, readOnly: true }));
    assert.match(card, /to read a folder/);
    assert.match(told, /Read-only file system/);
    const [refused] = await resultsOf(w, write(`${app}/src/a.txt`), question);
    assert.ok(refused.includes(`\`folder\` set to "${app}"`), refused);
    assert.equal(git(app, "status", "--short"), "");
    await approved(w, write(`${app}/src/a.txt`, { folder: app }), question);
    assert.equal(git(app, "status", "--short"), "M src/a.txt");
  },

  async "one card creates a folder, admits a host and approves the command"(w) {
    w.gateway.writeFile("crewd.json", { ladder: { confirm: ["touch made"] } });
    const app = path.join(w.home, "code/new/app");
    await w.start();
    const { card } = await approved(w, exec("touch made", { folder: app, workdir: app, hosts: ["files.test"] }));
    assert.match(
      card,
      /create, read and write a folder.*, and to reach a host.*, and to [^]*files\.test[^]*touch made/,
    );
    assert.ok(fs.existsSync(`${app}/made`));
    assert.equal((await w.gateway.json("grants")).length, 2);
    assert.match(await toldOf(w, exec("true", { folder: "~/.ssh" })), /no folder with a dot/);
  },

  async "a card covers a script in a folder that it grants, without showing it"(w) {
    put(`${w.home}/code/run.sh`, "echo ran-$((1 + 1)) # private-remark");
    await w.start();
    const { card, told } = await approved(
      w,
      exec("sh run.sh", { folder: "~/code", workdir: "~/code", elevated: true }),
    );
    assert.match(card, /run\.sh, SHA-256/);
    assert.doesNotMatch(card, /private-remark/);
    assert.match(told, /ran-2/);
  },

  async "the second task in a repository gets a worktree, while the first's work is unfinished"(w) {
    const app = w.workspace("builder", "app");
    makeRepository(app, { "a.txt": "a" });
    await w.start();
    const first = await resultsOf(w, exec("cd app && git checkout -qb fix-a && echo A > fa"));
    const second = await resultsOf(w, exec("cd app && git checkout -qb fix-b && echo B > fb"));
    const tree = /worktree of it at (\S+), on the new branch \S+ from main/.exec(second[0])[1];
    const commit = "git add -A && git commit -qm fix";
    await resultsOf(w, exec(`git checkout -qb fix-b && echo B > fb && ${commit}`, { workdir: tree }), second.question);
    assert.match(await toldOf(w, write("app/fc")), /Not run: another task has unfinished work/);
    await resultsOf(w, exec(`cd app && ${commit} && git checkout -q main`), first.question);
    const changed = ["fix-a", "fix-b"].map((branch) => git(app, "diff", "--name-only", "main", branch));
    assert.deepEqual(changed, ["fa", "fb"]);
    assert.equal(await toldOf(w, exec("git -C app branch --show-current")), "main\n");
  },

  async "an owner adds grants and rules from the command line"(w) {
    put(`${w.home}/notes/a.txt`, "granted-text");
    await w.start();
    await w.gateway.cli("grants", "add", "builder", `${w.home}/notes`, "--read-only");
    await w.gateway.cli("grants", "add", "builder", "--host", "files.test");
    await w.gateway.cli("rules", "add", "builder", "fly status");
    assert.match(await toldOf(w, exec("cat ~/notes/a.txt; touch ~/notes/b")), /granted-text[^]*Read-only/);
    assert.deepEqual(
      (await w.gateway.json("rules")).map(({ rule }) => rule),
      ["fly status"],
    );
    for (const [words, error] of [
      [["grants", "add", "bulder", w.home], /Did you mean "builder"/],
      [["grants", "add", "builder", w.home], /too much/],
      [["grants", "add", "builder", w.workspace("cto")], /private/],
      [["rules", "add", "builder", "bash"], /would cover no command/],
      [["rules", "add", "builder", "a; b"], /would cover no command/],
    ])
      assert.match((await w.gateway.run(words)).all, error);
    assert.equal((await w.gateway.json("grants")).length, 2);
  },
};
