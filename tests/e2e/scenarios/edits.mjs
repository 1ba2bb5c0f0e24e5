// Two writers of one file, and reverts among other people's edits.
import assert from "node:assert/strict";
import fs from "node:fs";
import { openCard, put } from "../rig/calls.mjs";
import { BUILD, click, forEach, Gate, onLinux, until } from "../rig/index.mjs";
import { call, cast, posted } from "../rig/protocol.mjs";

const content = (w, file) => fs.readFileSync(w.workspace("builder", file), "utf8");
const read = (path) => call("read", { path });
const write = (path, text) => call("write", { path, content: text });
const edit = (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] });
const exec = (command, more) => call("exec", { command, ...more });
const patch = (body) => call("apply_patch", { input: `*** Begin Patch\n${body}\n*** End Patch` });
const REFUSED = /changed by another turn.*`read` it again/s;

/** One thread takes its `first` steps, and waits in a model call while a second takes `other`. Returns what it is told of the `rest`. */
async function interleave(w, first, other, rest) {
  const [waiting, resumed] = [new Gate(), new Gate()];
  const pause = async () => {
    waiting.open();
    await resumed.opened;
    return rest[0];
  };
  cast(w, { builder: [...first, pause, other, "Other done.", ...rest.slice(1), "First done."] });
  const question = w.ask(BUILD);
  await waiting.opened;
  await posted(w, w.ask(BUILD), "Other done.");
  resumed.open();
  await posted(w, question, "First done.");
  const results = w.model.requests
    .filter(({ all }) => all.includes(question.ask))
    .flatMap((request) => request.results);
  return results.slice(first.length).map((result) => result.text);
}

export default {
  ...forEach(
    {
      "read, and rewritten": ["notes.md", [read("notes.md")], write("notes.md", "old\ntheirs\n")],
      "written, and edited": ["notes.md", [write("notes.md", "old\n")], edit("notes.md", "old", "old\ntheirs")],
      "seen in the prompt, and rewritten": ["MEMORY.md", [], write("MEMORY.md", "old\ntheirs\n")],
      ...onLinux({
        "seen in the prompt, and added to by a command": ["TOOLS.md", [], exec("echo theirs >> TOOLS.md")],
      }),
    },
    (how) => `a file that was ${how} by another thread is not replaced until it is read again`,
    async (w, [file, first, other]) => {
      put(w.workspace("builder", file), "old\n");
      await w.start();
      const [replaced, removed, edited, again, seen, written] = await interleave(w, first, other, [
        write(file, "old\nmine\n"),
        patch(`*** Delete File: ${file}`),
        edit(file, "old", "older"),
        write(file, "older\nmine\n"),
        read(file),
        write(file, "older\ntheirs\nmine\n"),
      ]);
      for (const told of [replaced, removed, again]) assert.match(told, REFUSED);
      assert.match(edited, /^Edited/);
      assert.match(seen, /older\ntheirs/);
      assert.match(written, /^Wrote/);
    },
  ),

  async "of two threads that each begin MEMORY.md, the second is told"(w) {
    fs.rmSync(w.workspace("builder", "MEMORY.md"), { force: true });
    await w.start();
    const [told] = await interleave(w, [], write("MEMORY.md", "theirs\n"), [write("MEMORY.md", "mine\n")]);
    assert.match(told, REFUSED);
    assert.equal(content(w, "MEMORY.md"), "theirs\n");
  },

  async "what was read in an earlier turn is out of date too, but the prompt's files are seen anew"(w) {
    put(w.workspace("builder", "notes.md"), "old\n");
    await w.start();
    const root = w.ask(BUILD);
    cast(w, { builder: [read("notes.md"), read("MEMORY.md"), "Read."] });
    await posted(w, root, "Read.");
    for (const file of ["notes.md", "MEMORY.md"]) put(w.workspace("builder", file), "the owner's\n");
    cast(w, { builder: [write("notes.md", "mine\n"), write("MEMORY.md", "mine\n"), "Written."] });
    w.followUp(root);
    await posted(w, root, "Written.");
    assert.deepEqual([content(w, "notes.md"), content(w, "MEMORY.md")], ["the owner's\n", "mine\n"]);
  },

  ...onLinux({
    async "a lone turn writes over its own changes, by whatever route, and over a file that it never read"(w) {
      put(w.workspace("builder", "unread.md"), "old\n");
      await w.start();
      const file = "MEMORY.md";
      const later = async () => {
        put(w.workspace("builder", "go"), "");
        await until("the command's edit", () => content(w, file).includes("late"));
        return write(file, "4\n");
      };
      const steps = [
        write("unread.md", "new\n"),
        write(file, "1\n"),
        edit(file, "1", "one"),
        write(file, "2\n"),
        exec(`echo more >> ${file}`),
        write(file, "3\n"),
        exec(`until [ -e go ]; do sleep 0.05; done; echo late >> ${file}; sleep 60`, { background: true }),
        later,
      ];
      cast(w, { builder: [...steps, "Done."] });
      await posted(w, w.ask(BUILD), "Done.");
      assert.doesNotMatch(w.model.requests.at(-1).all, REFUSED);
      assert.deepEqual([content(w, "unread.md"), content(w, file)], ["new\n", "4\n"]);
    },
  }),

  async "what an approved command has changed is the turn's own"(w) {
    await w.start();
    const command = `echo more >> ${w.workspace("builder", "MEMORY.md")}`;
    cast(w, {
      builder: [exec(command, { elevated: true, reason: "to note it" }), write("MEMORY.md", "new\n"), "Done."],
    });
    const question = w.ask(BUILD);
    click(w.slack, await openCard(w, question), /^approve$/i);
    await posted(w, question, "Done.");
    assert.equal(content(w, "MEMORY.md"), "new\n");
  },

  async "a revert leaves the owner's identical line in another section, and far edits are separate hunks"(w) {
    const file = w.workspace("builder", "TOOLS.md");
    const tools = (deploys, last) =>
      `\uFEFF# 部署\r\n${deploys}a\r\nb\r\nc\r\nd\r\ne\r\n# Billing\r\n- Ask first\r\n${last}`;
    put(file, tools("", "end"));
    await w.start();
    const changed = tools("- Ask first\r\n", "END");
    cast(w, { builder: [write("TOOLS.md", changed), "Done."] });
    await posted(w, w.ask(BUILD), "Done.");
    const [{ diff }] = await w.gateway.json("changes");
    assert.equal(diff.match(/^@@/gm).length, 2);

    const reworded = tools("- Ask the owner\r\n", "END");
    put(file, reworded);
    assert.match((await w.gateway.run(["changes", "revert", "1"])).stderr, /in the same place/);
    assert.equal(content(w, "TOOLS.md"), reworded);

    put(file, changed.replace("c\r\n", "丙\r\n"));
    await w.gateway.cli("changes", "revert", "1");
    assert.equal(content(w, "TOOLS.md"), tools("", "end").replace("c\r\n", "丙\r\n"));
  },

  async "without git, a revert that needs a merge refuses and says why"(w) {
    put(w.workspace("builder", "TOOLS.md"), "one\n");
    w.gateway.env.PATH = w.home;
    await w.start();
    cast(w, { builder: [write("TOOLS.md", "one\ntwo\n"), "Done."] });
    await posted(w, w.ask(BUILD), "Done.");
    put(w.workspace("builder", "TOOLS.md"), "one\ntwo\nthree\n");
    assert.match((await w.gateway.run(["changes", "revert", "1"])).stderr, /git is not installed/);
    assert.match((await w.gateway.json("changes"))[0].diff, /git is not installed/);
    assert.equal(content(w, "TOOLS.md"), "one\ntwo\nthree\n");
    assert.match((await w.gateway.run(["doctor"])).all, /git does not run/);
  },

  async "a git that hangs is ended, and the gateway goes on"(w) {
    put(w.workspace("builder", "TOOLS.md"), "one\n");
    fs.writeFileSync(`${w.home}/git`, "#!/bin/sh\nexec /bin/sleep 600\n", { mode: 0o755 });
    await w.start();
    cast(w, { builder: [write("TOOLS.md", "one\ntwo\n"), "Done."] });
    await posted(w, w.ask(BUILD), "Done.");
    await w.quiet();
    w.gateway.env.PATH = w.home;
    await w.restart();
    put(w.workspace("builder", "TOOLS.md"), "one\ntwo\nthree\n");
    assert.match((await w.gateway.run(["changes", "revert", "1"])).stderr, /git did not finish/);
    assert.equal(content(w, "TOOLS.md"), "one\ntwo\nthree\n");
  },
};
