// A session's commands share one sandbox.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, openCard, put, resultsOf, toldOf } from "../rig/calls.mjs";
import { processTree } from "../rig/process.mjs";
import { visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { sleep, until } from "../rig/wait.mjs";

const SERVER = 'require("http").createServer((_, response) => response.end("page-served")).listen(3000)';
const FETCH = "curl -s --retry 100 --retry-delay 1 --retry-connrefused localhost:3000";
const patiently = (command, extra) => exec(command, { yieldMs: 600_000, ...extra });
const idIn = (result) => /sessionId (\w+)/.exec(result)[1];

export default {
  async "a command on the host lets the command that another thread is waiting for end first"(w) {
    await w.start();
    const onHost = askToRun(w, exec("echo on-host", { elevated: true, reason: "It needs the host" }));
    const card = await openCard(w, onHost);
    const answerOnHost = w.model.script;
    const inside = askToRun(w, patiently("touch begun; until [ -e go ]; do sleep 0.05; done; echo whole-$((6*7))"));
    const answerInside = w.model.script;
    w.model.script = (request) => (request.all.includes(onHost.ask) ? answerOnHost : answerInside)(request);
    await until("the command", () => fs.existsSync(w.workspace("builder", "begun")), w.patience);
    click(w.slack, card, /^approve$/i);
    await until("the approval", () => w.repliesWith(onHost, "Approved").length, w.patience);
    await sleep(300);
    put(w.workspace("builder", "go"), "");
    await w.answeredOnce([onHost, inside]);
    assert.ok(w.model.requests.some(({ fresh }) => fresh.includes("whole-42")));
  },

  async "a dev server is reached by its own session, and by no other"(w) {
    put(w.workspace("builder", "package.json"), JSON.stringify({ scripts: { dev: "node server.js" } }));
    put(w.workspace("builder", "server.js"), SERVER);
    await w.start();
    const results = await resultsOf(w, [exec("npm run dev", { background: true }), patiently(FETCH)]);
    assert.equal(results[1], "page-served");
    const elsewhere = await toldOf(w, exec("curl -s localhost:3000"));
    assert.match(elsewhere, /Nothing answered at localhost:3000\. Start your server/);
    assert.doesNotMatch(elsewhere, /`network/);
  },

  async "what a command leaves running lives until a stop, and no command can end the workbench"(w) {
    put(w.workspace("builder", "server.js"), SERVER);
    await w.start();
    const results = await resultsOf(w, [
      exec("node server.js & echo started"),
      exec("kill -9 1; kill -STOP 1; cat /proc/1/environ 2>&1 | grep -c denied"),
      patiently(FETCH),
    ]);
    assert.deepEqual([...results], ["started\n", "1\n", "page-served"]);
    await w.command(results.question, "!stop");
    await until("the workbench's end", () => processTree(w.gateway.pid).length === 1, w.patience);
  },

  async "a new folder starts the workbench anew, and the agent is told what that ended"(w) {
    put(path.join(w.home, "notes", "a.txt"), "granted-text");
    await w.start();
    const { question } = await resultsOf(w, exec("sleep 600 &"));
    const asked = askToRun(w, exec("cat ~/notes/a.txt", { folder: "~/notes" }), question);
    click(w.slack, await openCard(w, question), /^approve$/i);
    await w.answered(asked);
    assert.match(w.model.requests.at(-1).fresh, /granted-text\n\[Your folders changed/);
  },

  async "a hidden file stays hidden when it is saved anew"(w) {
    put(path.join(w.home, ".netrc"), "first-password");
    w.agent("builder").workspace = "~";
    await w.start();
    const { question } = await resultsOf(w, exec("true"));
    put(path.join(w.home, "draft"), "second-password");
    fs.renameSync(path.join(w.home, "draft"), path.join(w.home, ".netrc"));
    assert.doesNotMatch((await resultsOf(w, exec("cat ~/.netrc"), question))[0], /password/);
  },

  async "a command has a terminal, and takes keys"(w) {
    await w.start();
    const script = "stty size; read -p $'\\e[1mName?\\e[0m ' name; echo hi-$name; touch asked; sleep 600";
    const started = await resultsOf(w, exec(script, { pty: true, background: true }));
    const press = (keys) => ["process", { action: "send-keys", sessionId: idIn(started[0]), keys }];
    const wait = patiently("until [ -e asked ]; do sleep 0.02; done");
    const poll = ["process", { action: "poll", sessionId: idIn(started[0]) }];
    const results = await resultsOf(w, [press(["Ada", "Enter"]), wait, press(["C-c"]), poll], started.question);
    assert.match(results[3], /30 120\n[^]*Name\? [^]*hi-Ada\n\^C\n\[exit code 130\]$/);
    assert.ok(!results[3].includes("\x1b") && !results[3].includes("\r"));
  },

  async "after a restart an agent hears, once, what became of its background commands"(w) {
    await w.start();
    const { question } = await resultsOf(
      w,
      [1, 2].map((n) => exec(`sleep 60${n}`, { background: true })),
    );
    w.model.script = () => ({ text: "heard-of-it" });
    await w.restart();
    await until("word of the commands", () => w.repliesWith(question, "heard-of-it")[0], w.patience);
    for (const n of [1, 2]) assert.match(w.model.requests.at(-1).fresh, new RegExp(`sleep 60${n}\\) was cut off`));
    await w.stop("SIGTERM");
    await w.start();
    await w.quiet();
    assert.equal(w.repliesWith(question, "heard-of-it").length, 1);
  },

  async "a card covers a script's contents, and those of a script that it runs"(w) {
    const mark = path.join(w.home, "deployed");
    put(w.workspace("builder", "deploy.sh"), "sh steps.sh\n");
    put(w.workspace("builder", "steps.sh"), `echo reviewed > ${mark}\n`);
    await w.start();
    const question = askToRun(w, exec("sh deploy.sh", { elevated: true }));
    const card = await openCard(w, question);
    assert.match(visibleText(card), /deploy\.sh, SHA-256[^]*echo reviewed/);
    await toldOf(w, ["write", { path: "steps.sh", content: `echo swapped > ${mark}\n` }]);
    w.model.script = () => ({ text: "told" });
    click(w.slack, card, /^approve$/i);
    await until("the agent's word", () => w.repliesWith(question, "told")[0], w.patience);
    assert.ok(!fs.existsSync(mark));
    const again = await until("a new card", async () => (await w.gateway.json("approvals"))[0], w.patience);
    assert.match(again.action, /echo swapped/);
  },

  async "a rule may name a script"(w) {
    w.gateway.env.SYNC_TOKEN = "sync-token-0123456789";
    const rules = ["./sync.sh", "sh sync.sh"].map((command) => ({ command, secrets: ["SYNC_TOKEN"] }));
    w.gateway.writeFile("crewd.json", { ladder: { rules } });
    fs.writeFileSync(w.workspace("builder", "sync.sh"), '#!/bin/sh\necho "has-$SYNC_TOKEN"\n', { mode: 0o755 });
    await w.start();
    const lines = ["./sync.sh now", "sh sync.sh", "bash sync.sh", "sh -c ./sync.sh"];
    const results = await resultsOf(
      w,
      lines.map((line) => exec(line)),
    );
    assert.deepEqual([...results], ["has-[secret]\n", "has-[secret]\n", "has-\n", "has-\n"]);
  },
};
