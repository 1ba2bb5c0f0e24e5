// What every back end of the workbench must do. Its commands need only a POSIX shell, its tools and curl.
import assert from "node:assert/strict";
import { randomBytes, randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, openCard, put, resultsOf } from "./calls.mjs";
import { serve } from "./http.mjs";
import { startInternet } from "./internet.mjs";
import { processTree, unlessGone } from "./process.mjs";
import { click } from "./slack/interactions.mjs";
import { until } from "./wait.mjs";

const KEY = "planted-acme-key-0123456789";
const run = (command, extra) => exec(command, { yieldMs: 600_000, ...extra });
const read = (file) => fs.readFileSync(file, "utf8");
const commandOf = (pid) => String(unlessGone(() => read(`/proc/${pid}/cmdline`)));

/** A command that runs for ever, and whether it does. Every back end is tried on this kernel, so it shows in /proc. */
function sleeper() {
  const seconds = randomInt(1e8, 1e9);
  const isIt = (pid) => /^\d+$/.test(pid) && commandOf(pid) === `sleep\0${seconds}\0`;
  return { line: `sleep ${seconds}`, runs: () => fs.readdirSync("/proc").some(isIt) };
}

async function startSleepers(w) {
  const [followed, escaped] = [sleeper(), sleeper()];
  const { question } = await resultsOf(w, [run(`setsid ${escaped.line} &`), exec(followed.line, { background: true })]);
  await until("the commands", () => followed.runs() && escaped.runs(), w.patience);
  return { question, anyRuns: () => followed.runs() || escaped.runs() };
}

async function nothingIsLeft(w, place, anyRuns) {
  await until("the end of the commands", () => !anyRuns(), 2 * w.patience);
  await until("the end of the workbench", async () => !(await place.leftovers(w)).length, w.patience);
}

const EVERYWHERE = {
  async "commands and file tools see the same files, by the same paths"(w) {
    const home = w.workspace("builder");
    const bytes = randomBytes(700_000);
    put(`${home}/old/deep/笔记 one\n.bin`, bytes);
    put(`${home}/gone/file`, "");
    await w.start();
    const results = await resultsOf(w, [
      ["write", { path: "build.sh", content: "echo first\n" }],
      run("sh build.sh; pwd"),
      ["edit", { path: "build.sh", oldText: "first", newText: "other" }],
      run(
        `sh ${home}/build.sh > out; chmod 750 build.sh; mv old new; rm -r gone; echo x > gone; ln -s out link; exit 3`,
      ),
      ["read", { path: "link" }],
      run("touch -t 200102030405 out; mkdir empty; echo kept > /tmp/own-$$; cat /tmp/own-$$; rm /tmp/own-$$"),
    ]);
    assert.equal(results[1], `first\n${home}\n`);
    assert.match(results[3], /\[exit code 3\]$/);
    assert.match(results[4], /^other/);
    assert.equal(results[5], "kept\n");
    assert.deepEqual(fs.readFileSync(`${home}/new/deep/笔记 one\n.bin`), bytes);
    assert.deepEqual(
      [fs.existsSync(`${home}/old`), read(`${home}/gone`), fs.readdirSync(`${home}/empty`)],
      [false, "x\n", []],
    );
    assert.equal(fs.statSync(`${home}/build.sh`).mode & 0o777, 0o750);
    assert.equal(fs.statSync(`${home}/out`).mtime.getFullYear(), 2001);
  },

  async "the request's folder, the handbook and a granted folder are there, and only what may be written changes"(w) {
    const handbook = path.join(w.gateway.stateDir, "shared", "rules.md");
    put(handbook, "the-rules\n");
    put(path.join(w.home, "app", "main.c"), "old\n");
    await w.start();
    const results = await resultsOf(w, [
      run('echo for-colleagues > "$TASK_DIR/note"; cat shared/rules.md ~/.openclaw/shared/rules.md'),
      ["read", { path: "$TASK_DIR/note" }],
      run("echo mine > shared/rules.md; echo mine > shared/new.md"),
      run("cat shared/*.md; cat ~/.openclaw/openclaw.json ~/app/main.c 2>/dev/null; true"),
    ]);
    assert.equal(results[0], "the-rules\nthe-rules\n");
    assert.match(results[1], /^for-colleagues/);
    assert.match(results[2], /Read-only file system|is not yours to change/);
    assert.deepEqual([results[3], read(handbook)], ["the-rules\n", "the-rules\n"]);

    const asked = askToRun(w, run("echo new >> ~/app/main.c", { folder: "~/app" }), results.question);
    click(w.slack, await openCard(w, results.question), /^approve$/i);
    await w.answered(asked);
    assert.equal(read(path.join(w.home, "app", "main.c")), "old\nnew\n");
  },

  async "a turn is undone, in the workbench too"(w) {
    put(w.workspace("builder", "src/main.c"), "precious\n");
    await w.start();
    const { question } = await resultsOf(w, run("rm -r src; echo junk > junk"));
    assert.ok(!fs.existsSync(w.workspace("builder", "src")));
    assert.match(await w.command(question, "!undo"), /Undid builder's turn/);
    assert.deepEqual([...(await resultsOf(w, run("cat src/main.c; test ! -e junk"), question))], ["precious\n"]);
  },

  async "a background command takes input, and its files arrive while it runs"(w) {
    await w.start();
    const script = 'read name; echo "$name $(cat later)" > heard; read more';
    const started = await resultsOf(w, exec(script, { background: true, pty: true }));
    const sessionId = /sessionId (\w+)/.exec(started[0])[1];
    const calls = [
      ["write", { path: "later", content: "Lovelace" }],
      ["process", { action: "send-keys", sessionId, keys: ["Ada", "Enter"] }],
    ];
    await resultsOf(w, calls, started.question);
    const heard = () => String(unlessGone(() => read(w.workspace("builder", "heard"))));
    await until("the file", () => heard() === "Ada Lovelace\n", w.patience);
  },

  async "the proxy admits by host, and puts in a secret that the command never has"(w, place) {
    const internet = await startInternet(w, { "api.acme.test": (request, response) => response.end("acme-says-hi") });
    const own = w.keep(await serve((request, response) => response.end("past-the-proxy")));
    w.gateway.env.ACME_KEY = KEY;
    w.gateway.writeFile("crewd.json", { agents: { builder: { secrets: { ACME_KEY: ["api.acme.test"] } } } });
    await w.start();
    const results = await resultsOf(w, [
      run('curl -sS -H "X-Key: $ACME_KEY" https://api.acme.test'),
      run("env | rev"),
      run("curl -s https://other.test"),
      run(`curl -s ${own.url}`),
    ]);
    assert.equal(results[0], "acme-says-hi");
    assert.equal(internet.requests[0].headers["x-key"], KEY);
    assert.match([...results[1]].reverse().join(""), /ACME_KEY=crewd-stand-in/);
    assert.ok(![...results[1]].reverse().join("").includes(KEY));
    assert.match(results[2], /The proxy refused other\.test/);
    assert.equal(results[3] === "past-the-proxy", Boolean(place.isOpen));
  },

  async "nothing is left after a stop"(w, place) {
    await w.start();
    const { question, anyRuns } = await startSleepers(w);
    await w.command(question, "!stop");
    await nothingIsLeft(w, place, anyRuns);
  },

  async "nothing is left after a crash"(w, place) {
    await w.start();
    const { anyRuns } = await startSleepers(w);
    await w.gateway.crash();
    await nothingIsLeft(w, place, anyRuns);
  },
};

const ELSEWHERE = {
  async "a lost connection is an unknown outcome, and the command is not run again"(w, place) {
    const waiting = sleeper();
    await w.start();
    const question = askToRun(w, run(`echo ran >> count; ${waiting.line}`));
    await until("the first copy", () => fs.existsSync(w.workspace("builder", "count")), 4 * w.patience);
    place.cut(
      processTree(w.gateway.pid)
        .slice(1)
        .map((pid) => ({ pid, command: commandOf(pid) })),
    );
    await w.answered(question);
    assert.match(w.model.requests.at(-1).fresh, /outcome unknown: the connection to your workbench .* was lost/);
    await nothingIsLeft(w, place, waiting.runs);
    assert.deepEqual([...(await resultsOf(w, run("cat count"), question))], ["ran\n"]);
  },

  async "doctor tries it, and says where the network is open"(w, place) {
    w.save();
    const { all } = await w.gateway.run(["doctor"], { ms: 4 * w.patience });
    assert.match(all, /starts a workbench for builder/);
    assert.equal(/leaves the network open/.test(all), Boolean(place.isOpen));
    await nothingIsLeft(w, place, () => false);
  },

  async "where it cannot start, the command fails with the cause and runs nowhere else"(w, place) {
    const cause = place.spoil(w.agent("builder").sandbox);
    await w.start();
    assert.match((await resultsOf(w, run("touch ran")))[0], cause);
    assert.ok(!fs.existsSync(w.workspace("builder", "ran")));
    assert.match((await w.gateway.run(["doctor"])).all, /starts no workbench for builder/);
  },
};

/** Gives the Builder its workbenches there. */
export async function moveTo(w, place) {
  await place.prepare?.(w);
  w.agent("builder").sandbox = { mode: "all", workspaceAccess: "rw", ...place.sandbox(w) };
  w.workload = place.workload ?? 1;
}

/**
 * The suite for one place, which gives:
 * - `sandbox(w)`, the Builder's settings, and `leftovers(w)`, what it still holds for this world;
 * - on another machine, `cut(processes)`, which breaks the connection among the gateway's, and `spoil(sandbox)`, which
 *   makes a setting wrong and gives a pattern for the error;
 * - `isOpen`, where commands can go past the proxy.
 */
export function contractOf(name, place) {
  const onPlace = (play) => async (w) => {
    await moveTo(w, place);
    return play(w, place);
  };
  const scenarios = Object.entries({ ...EVERYWHERE, ...(place.cut && ELSEWHERE) });
  return Object.fromEntries(scenarios.map(([title, play]) => [`${name}: ${title}`, onPlace(play)]));
}

/** A `cut` that kills the first of the processes whose command line matches. */
export const killing = (pattern) => (processes) =>
  process.kill(processes.find(({ command }) => pattern.test(command)).pid, "SIGKILL");
