// Snapshots around turns, and putting a turn's changes back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, openCard, plainRequest, put, resultsOf } from "../rig/calls.mjs";
import { BUILD, CTO } from "../rig/crew.mjs";
import { call, cast, closeout, posted } from "../rig/protocol.mjs";
import { git, makeRepository } from "../rig/repository.mjs";
import { GUEST, visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { Gate, until } from "../rig/wait.mjs";

const read = (file) => fs.readFileSync(file, "utf8");
const snapshots = (w) => path.join(w.gateway.stateDir, "crewd", "undo");
/** Every name, kind, mode, link and content beneath a folder. */
const contents = (folder) =>
  execFileSync("sh", ["-c", "find . -printf '%p %y %m %l\\n' -type f -exec cksum {} + | sort"], {
    cwd: folder,
  }).toString();

const undo = (w, question, words = "", extra = {}) => w.command(question, `!undo ${words}`, extra);

export default {
  async "a workspace that was wiped comes back as it was, and the agent is told"(w) {
    const home = w.workspace("builder");
    put(`${home}/MEMORY.md`, "six months of memory\r\n");
    put(`${home}/memory/笔记 one\n.md`, "notes");
    put(`${home}/:odd/"name`, "");
    makeRepository(`${home}/app`, { ".gitattributes": "* text eol=crlf ident\n", "main.c": "$Id$\n" });
    fs.mkdirSync(`${home}/empty`, 0o700);
    fs.writeFileSync(`${home}/key`, Buffer.alloc(5_000_000, "\0\xff"), { mode: 0o600 });
    fs.symlinkSync("/etc/passwd", `${home}/link`);
    await w.start();
    await resultsOf(w, exec("true"));
    const before = contents(home);
    const { question } = await resultsOf(w, exec('rm -rf "$BUILD_DIR"./[a-z:]* MEMORY.md; mkdir key; touch key/new'));
    assert.match(await undo(w, question, "", { user: GUEST }), /Only an owner/);
    assert.match(await undo(w, question, "show"), /It deleted:.*MEMORY\.md.*app\//);
    assert.ok(!fs.existsSync(`${home}/app`));
    assert.match(await undo(w, question), /Undid builder's turn/);
    assert.equal(contents(home), before);
    assert.match(await undo(w, question), /Nothing to undo/);
    await w.answered(askToRun(w, exec("true"), question));
    assert.match(w.model.requests.at(-1).all, /An owner has undone changes/);
  },

  async "a delegator is told that its delegate's turn was undone"(w) {
    await w.start();
    cast(w, {
      cto: [
        call("delegate", { to: "builder", title: "Ship it", objective: "Do it", doneWhen: "Done" }),
        "Sent.",
        "Over.",
      ],
      builder: [call("write", { path: "made.txt", content: "made" }), closeout("Ship it")],
    });
    const question = w.ask(CTO);
    await posted(w, question, "Over.");
    assert.match(await undo(w, question), /Undid builder's turn/);
    await w.answered(askToRun(w, exec("true"), question));
    assert.match(w.model.requests.at(-1).all, /An owner has undone changes[^]*made\.txt/);
  },

  async "a granted repository gets its .git back, and its card says what cannot be saved"(w) {
    const app = path.join(w.home, "code/app");
    makeRepository(app, { "a.txt": "a", ".gitignore": "dist/\n.env\n", ".gitattributes": "* filter=mark\n" });
    git(app, "branch", "wip");
    const mark = `touch ${w.home}/ran`;
    for (const key of ["filter.mark.clean", "filter.mark.smudge", "core.fsmonitor"]) git(app, "config", key, mark);
    for (const name of ["uncommitted.txt", ".env", "dist/out.js", "huge.bin"]) put(`${app}/${name}`, name);
    fs.truncateSync(`${app}/huge.bin`, 101 << 20);
    const history = contents(`${app}/.git`);
    await w.start();
    const question = askToRun(w, exec(`cd ${app} && rm -rf .git .env *`, { folder: app, reason: "to read the code" }));
    const card = await openCard(w, question);
    assert.match(visibleText(card), /cannot restore.*: (dist\/, huge.bin|huge.bin, dist\/)/);
    click(w.slack, card, /^approve$/i);
    await w.answered(question);
    await w.gateway.stop();
    assert.match((await w.gateway.run(["undo"])).all, /Not put back.*dist.*huge\.bin/);
    assert.equal(contents(`${app}/.git`), history);
    assert.deepEqual([read(`${app}/uncommitted.txt`), read(`${app}/.env`)], ["uncommitted.txt", ".env"]);
    assert.ok(!fs.existsSync(`${w.home}/ran`));
  },

  async "a person's later edits stay, and an undo can be undone"(w) {
    const file = (name) => w.workspace("builder", name);
    for (const name of ["merged", "clash"]) put(file(name), "1\n2\n3\n4\n5\n");
    await w.start();
    const { question } = await resultsOf(w, exec("sed -i s/1/agent/ merged clash; mkdir new; touch new/a new/b"));
    await undo(w, question, "show");
    put(file("merged"), "agent\n2\n3\n4\nperson\n");
    put(file("clash"), "person\n2\n3\n4\n5\n");
    put(file("new/b"), "person");
    const edited = contents(file(""));
    const answer = await undo(w, question);
    assert.match(answer, /around later edits: .merged[^]*Left as it is.*clash.*new\/b/);
    assert.deepEqual([read(file("merged")), read(file("clash"))], ["1\n2\n3\n4\nperson\n", "person\n2\n3\n4\n5\n"]);
    assert.deepEqual(fs.readdirSync(file("new")), ["b"]);
    const [turn, undoing] = [/\(.(\w{8})/, /!undo (\w{8})/].map((id) => id.exec(answer)[1]);
    assert.match(await undo(w, (await resultsOf(w, exec("true"))).question, turn), /There is no change/);
    await undo(w, question, undoing);
    assert.equal(contents(file("")), edited);
    await undo(w, question, `${turn} force`);
    assert.equal(read(file("clash")), "1\n2\n3\n4\n5\n");
  },

  async "a commit is undone, unless a person has committed on top of it"(w) {
    const app = w.workspace("builder", "app");
    makeRepository(app, { "a.txt": "a" });
    await w.start();
    const commit = exec("cd app && echo b > b.txt && git add . && git commit -qm agent");
    const { question } = await resultsOf(w, commit);
    await undo(w, question, "show");
    git(app, "status");
    await undo(w, question);
    assert.deepEqual([git(app, "log", "--format=%s"), git(app, "status", "--short")], ["first", ""]);
    await resultsOf(w, commit, question);
    await undo(w, question, "show");
    git(app, "commit", "--allow-empty", "-m", "person");
    assert.match(await undo(w, question), /Left as it is.*app\/\.git/);
    assert.equal(git(app, "log", "--format=%s"), "person\nagent\nfirst");
    git(app, "fsck", "--full");
  },

  async "what a person or another thread saves during a turn is not the turn's"(w) {
    await w.start();
    const [slow, thinking] = [w.ask(BUILD), new Gate()];
    const write = (name) => ({ calls: [{ name: "write", args: { path: name, content: name } }] });
    let waits = false;
    w.model.script = async (request) => {
      const ask = /ask-\d+/.exec(request.all.split("\n").findLast((line) => /ask-\d+/.test(line)))[0];
      if (!request.results.length) return write(ask);
      if (ask === slow.ask) await ((waits = true), thinking.opened);
      return { text: ask.replace("ask", "ans") };
    };
    await until("the first write", () => waits, w.patience);
    assert.match(await undo(w, slow), /still at work/);
    put(w.workspace("builder", "person.txt"), "");
    const other = w.ask(BUILD);
    await w.answered(other);
    thinking.open();
    await w.answered(slow);
    await undo(w, slow);
    const left = [slow.ask, other.ask, "person.txt"].map((name) => fs.existsSync(w.workspace("builder", name)));
    assert.deepEqual(left, [false, true, true]);
  },

  async "a turn that a crash cut off can be undone"(w) {
    put(w.workspace("builder", "notes.txt"), "kept");
    await w.start();
    const question = askToRun(w, exec("rm notes.txt; sleep 600", { yieldMs: 600_000 }));
    await until("the deletion", () => !fs.existsSync(w.workspace("builder", "notes.txt")), w.patience);
    await w.restart();
    await w.answered(question);
    await undo(w, question);
    assert.equal(read(w.workspace("builder", "notes.txt")), "kept");
  },

  async "nothing is written through a link that has taken a folder's place"(w) {
    put(w.workspace("builder", "docs/a.txt"), "a");
    fs.mkdirSync(`${w.home}/outside`);
    await w.start();
    const { question } = await resultsOf(w, exec("rm docs/a.txt"));
    await resultsOf(w, exec(`rmdir docs; ln -s ${w.home}/outside docs`));
    assert.match(await undo(w, question), /Failed.*docs\/a\.txt/);
    assert.deepEqual(fs.readdirSync(`${w.home}/outside`), []);
  },

  async "a turn that only reads takes no snapshot, and private files are in none"(w) {
    w.agent("builder").workspace = w.home;
    put(`${w.home}/.ssh/id_test`, "made-up key");
    put(`${w.home}/attachments/from-a-message`, "");
    await w.start();
    await plainRequest(w);
    await resultsOf(w, { name: "read", args: { path: "nothing" } });
    assert.ok(!fs.existsSync(snapshots(w)));
    await resultsOf(w, exec("true"));
    const names = fs.readdirSync(snapshots(w)).map((store) => read(path.join(snapshots(w), store, "listing")));
    assert.match(names.join(), /\.ssh/);
    assert.doesNotMatch(names.join(), /id_test|from-a-message|openclaw\.json/);
  },
};
