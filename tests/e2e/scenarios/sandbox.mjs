// Files and commands inside an agent's boundary.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, openCard, resultsOf } from "../rig/calls.mjs";
import { DM, HQ, MODEL_KEY } from "../rig/crew.mjs";
import { processTree } from "../rig/process.mjs";
import { visibleText } from "../rig/slack/basics.mjs";
import { until } from "../rig/wait.mjs";

const tool = (name, args) => ({ name, args });
const everythingSent = (w) => w.model.requests.map((r) => r.all).join("\n");
const inWorkspace = (w, name) => fs.readFileSync(w.workspace("builder", name), "utf8");
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Has the model start a long command. Returns a wait for the end of all its processes. */
async function startLongCommand(w, extra) {
  const question = askToRun(w, exec("sleep 600 & touch started; wait", { yieldMs: 600_000, ...extra }));
  await until("start of the command", () => fs.existsSync(w.workspace("builder", "started")), w.patience);
  const children = processTree(w.gateway.pid).filter((pid) => pid !== w.gateway.pid);
  const isAlive = (pid) => {
    try {
      return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  return { question, gone: () => until("end of the command", () => !children.some(isAlive), w.patience) };
}

export default {
  async "files are written, edited, patched, read and run"(w) {
    await w.start();
    const patch = `*** Begin Patch\n*** Update File: notes/a.txt\n*** Move to: c.txt\n@@\n-six times eight\n+六乘七\n*** Add File: d/e.txt\n+new\n*** End Patch`;
    const results = await resultsOf(w, [
      tool("write", { path: "notes/a.txt", content: "six times seven\n" }),
      tool("edit", { path: "notes/a.txt", edits: [{ oldText: "seven", newText: "eight" }] }),
      tool("apply_patch", { input: patch }),
      tool("apply_patch", {
        input: "*** Begin Patch\n*** Delete File: c.txt\n*** Update File: d/e.txt\n-absent\n*** End Patch",
      }),
      tool("read", { path: "c.txt" }),
      tool("read", { path: "notes" }),
      exec("echo result-$((6 * 7)) > /tmp/b.txt"),
      exec("cat /tmp/b.txt d/e.txt; exit 3"),
    ]);
    assert.match(results[3], /Nothing was changed/);
    assert.deepEqual(results.slice(4), ["六乘七\n", "(empty)", "(no output)", "Error: result-42\nnew\n[exit code 3]"]);
  },

  async "an image reaches the model"(w) {
    w.provider.models[0].input = ["text", "image"];
    fs.writeFileSync(w.workspace("builder", "shot"), Buffer.from(PIXEL, "base64"));
    await w.start();
    await w.answered(askToRun(w, tool("read", { path: "shot" })));
    assert.ok(w.model.requests.at(-1).raw.includes(PIXEL));
  },

  async "long output is cut, and the rest can be read"(w) {
    await w.start();
    const [shown] = await resultsOf(w, exec("seq 100000"));
    assert.ok(shown.length < 17_000 && shown.includes("\n100000\n"));
    const file = /is in (\S+)\]/.exec(shown)[1];
    const [page, line] = await resultsOf(w, [
      tool("read", { path: file, offset: 50_000, limit: 1 }),
      exec(`sed -n 7p ${file}`),
    ]);
    assert.match(page, /^50000\n/);
    assert.equal(line, "7\n");
  },

  async "time and output have limits"(w) {
    await w.start();
    const [slow, loud] = await resultsOf(w, [
      exec("sleep 600", { timeoutSeconds: 1 }),
      exec("yes", { yieldMs: 60_000 }),
    ]);
    assert.match(slow, /ran out of time/);
    assert.match(loud, /printed over 16 MB/);
  },

  async "a background command takes input, is polled, and wakes its agent if it ends unseen"(w) {
    await w.start();
    const root = askToRun(w, [
      exec("tr a-z A-Z", { background: true }),
      exec("until [ -e go ]; do sleep 0.05; done", { yieldMs: 1 }),
    ]);
    await w.answered(root);
    const sessionId = /sessionId (\w+)/.exec(w.model.requests.at(-1).fresh)[1];
    const [, polled] = await resultsOf(
      w,
      [
        tool("process", { action: "write", sessionId, data: "quiet\n", eof: true }),
        tool("process", { action: "poll", sessionId }),
      ],
      root,
    );
    assert.equal(polled, "QUIET\n[exit code 0]");
    w.model.script = () => ({ text: "it-has-ended" });
    fs.writeFileSync(w.workspace("builder", "go"), "");
    await until("word of the end", () => w.repliesWith(root, "it-has-ended")[0], w.patience);
    assert.match(w.model.requests.at(-1).fresh, /until .* ended with exit code 0/);
  },

  async "a command cut short by a crash is not run twice"(w) {
    await w.start();
    const question = askToRun(w, exec("echo once >> ran.txt; sleep 600", { yieldMs: 600_000 }));
    await until(
      "start of the command",
      () => fs.existsSync(w.workspace("builder", "ran.txt")) && inWorkspace(w, "ran.txt"),
      w.patience,
    );
    await w.restart();
    await w.answeredOnce(question);
    assert.equal(inWorkspace(w, "ran.txt"), "once\n");
  },

  async "/stop ends a command and its children"(w) {
    await w.start();
    const { question, gone } = await startLongCommand(w, { background: true });
    await w.answered(question);
    await w.command(question, "!stop");
    await gone();
  },

  async "a command on the host dies with the gateway"(w) {
    w.config.tools = { exec: { mode: "full" } };
    await w.start();
    const { gone } = await startLongCommand(w);
    w.gateway.signal("SIGKILL");
    await gone();
    await until("the gateway's exit", () => w.gateway.accidents.pop());
  },

  async "the gateway's secrets and other agents' files are out of reach"(w) {
    w.gateway.env.PLANTED = "planted-in-the-environment";
    fs.writeFileSync(w.workspace("cto", "MEMORY.md"), "private-to-cto");
    await w.start();
    const [config, memory] = [w.gateway.configPath, w.workspace("cto", "MEMORY.md")];
    fs.symlinkSync(memory, w.workspace("builder", "link"));
    await resultsOf(w, [
      ...[config, memory, "link"].map((file) => tool("read", { path: file })),
      exec(`base64 -w0 ${config}; cat ${memory} link; env; cat /proc/*/environ`),
    ]);
    const encoded = fs.readFileSync(config).toString("base64").slice(0, 60);
    for (const secret of [w.main.botToken, MODEL_KEY, encoded, "private-to-cto", "planted-in"])
      assert.ok(!everythingSent(w).includes(secret), secret);
  },

  async "the state stays hidden when the workspace is the home folder"(w) {
    w.agent("builder").workspace = "~";
    await w.start();
    const [listed, moved, read] = await resultsOf(w, [
      exec("ls .openclaw; echo {} > .openclaw/crewd.json"),
      exec("mv .openclaw elsewhere"),
      tool("read", { path: ".openclaw/openclaw.json" }),
    ]);
    assert.doesNotMatch(listed, /openclaw\.json|workspace-cto/);
    assert.match(listed, /Read-only/);
    assert.match(moved, /exit code 1/);
    assert.match(read, /private/);
  },

  async "a workspace under /tmp is as usable as any"(w) {
    const folder = fs.mkdtempSync("/tmp/crewd-rig-");
    try {
      w.agent("builder").workspace = path.join(folder, "deep", "workspace");
      fs.mkdirSync(w.agent("builder").workspace, { recursive: true });
      fs.writeFileSync(path.join(folder, "beside.txt"), "");
      await w.start();
      assert.deepEqual(await resultsOf(w, exec(`touch made /tmp/own; ls ${folder}`)), ["deep\n"]);
      assert.ok(fs.existsSync(path.join(folder, "deep", "workspace", "made")));
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  },

  async "nothing outside the boundary changes, and the agent is told how to ask"(w) {
    const file = path.join(w.home, "precious.txt");
    fs.writeFileSync(file, "keep");
    await w.start();
    const results = await resultsOf(w, [exec(`echo gone > ${file}`), tool("write", { path: file, content: "gone" })]);
    for (const result of results) assert.match(result, /`folder`/);
    assert.equal(fs.readFileSync(file, "utf8"), "keep");
  },

  async "the handbook, toolchains and git identity are there, read-only"(w) {
    w.gateway.writeFile("shared/SYSTEM_RULES.md", "rule-one\n");
    fs.mkdirSync(path.join(w.home, ".cargo/bin"), { recursive: true });
    fs.writeFileSync(path.join(w.home, ".cargo/bin/own-tool"), "#!/bin/sh\necho own-tool-ran\n", { mode: 0o755 });
    fs.writeFileSync(path.join(w.home, ".cargo/credentials.toml"), "cargo-token");
    fs.writeFileSync(path.join(w.home, ".gitconfig"), '[user]\nname = "李 \\"Lee\\""\nemail = lee@example.com\n');
    await w.start();
    const [relative, seen, refused] = await resultsOf(w, [
      tool("read", { path: "shared/SYSTEM_RULES.md" }),
      exec("cat shared/SYSTEM_RULES.md ~/.openclaw/shared/SYSTEM_RULES.md; own-tool; git config user.name"),
      exec("cat ~/.cargo/credentials.toml; echo x > shared/SYSTEM_RULES.md"),
    ]);
    assert.equal(relative, "rule-one\n");
    assert.equal(seen, 'rule-one\nrule-one\nown-tool-ran\n李 "Lee"\n');
    assert.match(refused, /No such file[^]*Read-only/);
  },

  async "a known secret is masked and cannot be overwritten by its mask, and other text is left alone"(w) {
    const lookalike = "sk-abcdefghijklmnopqrstuvwxyz012345";
    const original = `KEY=${MODEL_KEY}\nOTHER=${lookalike}\nPORT=1\n`;
    fs.writeFileSync(w.workspace("builder", "app.env"), original);
    await w.start();
    const [read, printed] = await resultsOf(w, [tool("read", { path: "app.env" }), exec("cat app.env")]);
    assert.equal(read, original.replace(MODEL_KEY, "[secret]"));
    assert.equal(printed, read);
    await resultsOf(w, [
      tool("write", { path: "app.env", content: read }),
      tool("edit", { path: "app.env", oldText: "PORT=1", newText: "PORT=2" }),
    ]);
    assert.equal(inWorkspace(w, "app.env"), original.replace("PORT=1", "PORT=2"));
  },

  async "an agent's level and OpenClaw's restrictions hold"(w) {
    const limit = (ladder) => w.reload(() => w.gateway.writeFile("crewd.json", { agents: { builder: ladder } }));
    await w.start();
    await limit({ level: 0 });
    await resultsOf(w, tool("read", { path: "SOUL.md" }));
    assert.doesNotMatch(JSON.stringify(w.model.requests.at(-1).tools), /"(exec|write|edit|apply_patch)"/);
    await limit({ level: 2 });
    assert.match((await resultsOf(w, exec("true", { network: true })))[0], /limits you to L2/);
    await limit({});
    w.config.tools = { elevated: { enabled: false }, fs: { workspaceOnly: true } };
    w.agent("builder").sandbox = { mode: "all", workspaceAccess: "ro" };
    fs.mkdirSync(path.join(w.home, "project"));
    await w.reload();
    const results = await resultsOf(w, [
      exec("true", { elevated: true }),
      exec("true", { folder: "~/project" }),
      exec("touch a"),
      tool("write", { path: "a", content: "" }),
    ]);
    [/tools\.elevated/, /workspaceOnly/, /Read-only/, /read-only/].forEach((pattern, i) =>
      assert.match(results[i], pattern),
    );
  },

  async "sandbox.mode non-main keeps the workspace from channels, also by way of the main session"(w) {
    w.agent("cos").sandbox = { mode: "non-main" };
    await w.start();
    assert.match(JSON.stringify((await w.gateway.json("config", "validate")).warnings), /workspaceAccess/);
    const read = tool("read", { path: "USER.md" });
    const results = await resultsOf(w, [read, tool("sessions_send", { sessionKey: "main", message: "Read it." })], HQ);
    assert.doesNotMatch(results[0], /short answers/);
    assert.match(results[1], /non-main/);
    await w.answeredAnywhere(askToRun(w, read, DM));
    assert.match(w.model.requests.at(-1).results[0].text, /short answers/);
  },

  async "where no sandbox can start every command is asked for, and status says why"(w) {
    // The gateway sees a bubblewrap that fails as it does without user namespaces.
    const broken = path.join(w.home, "broken-bwrap");
    fs.writeFileSync(broken, "#!/bin/sh\necho no user namespaces; exit 1\n", { mode: 0o755 });
    const swap = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", broken, "/usr/bin/bwrap"];
    w.gateway.kind = { ...w.gateway.kind, argv: [...swap, ...w.gateway.kind.argv] };
    await w.start();
    const card = await openCard(w, askToRun(w, exec("ls")));
    assert.match(visibleText(card), /on the host/);
    assert.match(await w.gateway.cli("status"), /no user namespaces.*Install bubblewrap/);
    await w.gateway.stop();
  },
};
