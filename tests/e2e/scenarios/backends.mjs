// The back ends' contract, on this machine's sandbox, and on a stand-in for ssh that starts the shell right here.
// scripts/test-backends runs it on real ones.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { contractOf, killing, moveTo } from "../rig/backends.mjs";
import { exec, put, resultsOf } from "../rig/calls.mjs";

/** Each `cat` is one direction of the network. */
const FAKE_SSH = `#!/bin/sh
case "$*" in *nowhere*) echo "ssh: Could not resolve hostname nowhere" >&2; exit 255 ;; esac
echo "Welcome to far"; cat -u | env -i PATH="$PATH" /bin/sh | cat
`;
const farFolder = (w) => path.join(w.home, "far");

const standIn = {
  isOpen: true,
  sandbox(w) {
    const command = path.join(w.home, "fake-ssh");
    fs.writeFileSync(command, FAKE_SSH, { mode: 0o755 });
    return { backend: "ssh", ssh: { command, target: "me@far:22", workspaceRoot: farFolder(w) } };
  },
  leftovers: (w) => fs.readdirSync(farFolder(w)),
  cut: killing(/^cat\0-u/),
  spoil: ({ ssh }) => ((ssh.target = "nowhere"), /could not start: ssh: Could not resolve hostname nowhere/),
};

const scenarios = {
  ...contractOf("native", { sandbox: () => ({}), leftovers: () => [] }),
  ...contractOf("a stand-in for ssh", standIn),

  async "what is hidden inside a shared folder is not sent, and cannot be replaced from there"(w) {
    await moveTo(w, standIn);
    w.agent("builder").workspace = "~/all";
    w.agent("cto").workspace = "~/all/deep/cto";
    put(path.join(w.home, "all/deep/cto/MEMORY.md"), "private");
    await w.start();
    const results = await resultsOf(w, [
      exec("ls -A deep"),
      exec("mkdir deep/cto; echo planted > deep/cto/SOUL.md"),
      exec("rm -r deep; ln -s /tmp deep"),
      exec("test -d deep && test ! -L deep && ls -A deep"),
    ]);
    assert.equal(results[0], "(no output)");
    assert.match(results[1], /SOUL\.md is not yours to change/);
    assert.equal(results[3], "(no output)");
    assert.deepEqual(fs.readdirSync(path.join(w.home, "all/deep/cto")), ["MEMORY.md"]);
  },

  async "a file that is moved into a read-only folder stays where it was"(w) {
    await moveTo(w, standIn);
    put(path.join(w.gateway.stateDir, "shared", "rules.md"), "");
    put(w.workspace("builder", "report.md"), "precious\n");
    await w.start();
    const results = await resultsOf(w, [exec("mv report.md shared/"), exec("cat report.md")]);
    assert.equal(results[1], "precious\n");
    assert.match(results[0], /report\.md stays, since it could not be moved/);
  },

  async "cleaning up the other machine deletes no real file"(w) {
    await moveTo(w, standIn);
    put(w.workspace("builder", "main.c"), "precious\n");
    await w.start();
    const results = await resultsOf(w, [exec(`rm -r ${farFolder(w)}/*`), exec("cat main.c")]);
    assert.equal(results[1], "precious\n");
    assert.match(results[0], /outcome unknown: .* has been removed/);
  },

  async "a reload keeps a workbench, unless its back end has changed"(w) {
    await moveTo(w, standIn);
    await w.start();
    const { question } = await resultsOf(w, exec("echo kept > ~/.cache/mark"));
    const look = async () => (await resultsOf(w, exec("cat ~/.cache/mark"), question))[0];
    w.agent("builder").name = "Bob";
    await w.reload();
    assert.equal(await look(), "kept\n");
    w.agent("builder").sandbox.ssh.target = "me@farther";
    await w.reload();
    assert.match(await look(), /No such file/);
  },
};

// The worker is sent as it is, and only Linux runs it elsewhere.
export default process.platform === "linux" ? scenarios : {};
