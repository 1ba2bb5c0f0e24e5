// crewd doctor --live, and the sandbox's trial.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { forEachApi, MODEL_KEY, onLinux } from "../rig/index.mjs";

const callsTheTool = ({ results }) =>
  results.length ? { text: "Sunny." } : { thinking: "Hm.", calls: [{ name: "get_weather", args: { city: "Paris" } }] };

/** `said` has a line for each finding of the checks named. */
async function examine(w, checks = /^live$/, args = ["--live"]) {
  w.save();
  const { code, stdout, all } = await w.gateway.run(["doctor", "--json", ...args]);
  assert.ok(!all.includes(MODEL_KEY), all);
  const findings = JSON.parse(stdout).filter(({ check }) => checks.test(check));
  for (const { level, fix, message } of findings) assert.equal(fix === "", level === "ok", message);
  return { code, said: findings.map(({ level, message, fix }) => `${level}: ${message} ${fix}`).join("\n") };
}

/** Puts a bubblewrap on the PATH that runs this line of shell. `$real` is the true one. */
function wrapBubblewrap(w, line) {
  const folder = path.join(w.home, "bin");
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, "bwrap"), `#!/bin/bash\nreal=/usr/bin/bwrap\n${line}\n`, { mode: 0o755 });
  w.gateway.env.PATH = `${folder}:${w.gateway.env.PATH}`;
}

export default {
  ...forEachApi("a model calls a tool and takes its result, and only with --live", async (w) => {
    w.model.script = callsTheTool;
    await examine(w, /^live$/, []);
    assert.equal(w.model.requests.length, 0);
    const files = () => fs.readdirSync(w.home, { recursive: true }).sort();
    const before = files();
    const { code, said } = await examine(w);
    assert.match(said, /ok: rig\/main \(cos's model\) called a tool/);
    assert.match(said, /ok: A sandboxed command read a file in the workspace of cos, cto, builder/);
    assert.deepEqual([code, w.model.requests.length, files()], [0, 2, before]);
  }),

  async "each model in use is tried once, and each failure has its cause"(w) {
    for (const id of ["beat", "helper", "notes"]) w.provider.models.push({ id, name: id });
    Object.assign(w.config.agents.defaults, {
      model: { primary: "rig/main", fallbacks: ["rig/spare"] },
      subagents: { model: "rig/helper" },
      compaction: { model: "rig/notes" },
    });
    w.agent("ops").heartbeat = { every: "1h", model: "rig/beat" };
    w.agent("ko").model = "anthropic/claude-sonnet-5-5";
    const scripts = {
      main: callsTheTool,
      spare: () => ({ status: 401, message: `Incorrect API key: ${MODEL_KEY}` }),
      beat: () => ({ text: "It is probably sunny." }),
      helper: (request) => (request.results.length ? { status: 400, message: "no role tool" } : callsTheTool(request)),
      notes: () => ({ status: 404, message: "The model does not exist" }),
    };
    w.model.script = (request) => scripts[request.model](request);
    const { code, said } = await examine(w);
    assert.equal(code, 1);
    assert.match(said, /ok: rig\/main /);
    assert.match(said, /error: rig\/spare \(cos's fallback\).*Incorrect API key.*Check the provider's key/);
    assert.match(said, /warning: rig\/beat \(ops's heartbeat model\) answers, but did not call the tool/);
    assert.match(said, /error: rig\/helper \(cos's sub-agent model\), given the result.*no role tool/);
    assert.match(said, /error: rig\/notes \(cos's compaction model\).*does not exist.*Check the model's id/);
    assert.match(said, /error: anthropic\/claude-sonnet-5-5 \(ko's model\).*ANTHROPIC_API_KEY/);
    assert.equal(w.model.requests.map(({ model }) => model).join(), "main,main,spare,helper,helper,notes,beat");
  },

  ...onLinux({
    async "a sandbox that starts but cannot read a workspace is found out"(w) {
      w.model.script = callsTheTool;
      // It covers the workspace, which is the last argument but one, just before the command starts.
      wrapBubblewrap(w, 'exec $real "${@:1:$#-7}" --tmpfs "${@: -2:1}" "${@: -7}"');
      const { code, said } = await examine(w, /^(sandbox|live)$/);
      assert.equal(code, 1);
      assert.match(said, /warning: No sandbox can start .*note/);
      assert.match(said, /error: A sandboxed command of cto cannot read .*SOUL\.md/);
    },

    async "a sandbox that hides nothing is found out"(w) {
      wrapBubblewrap(w, 'exec "${@: -6}"');
      assert.match((await examine(w, /^sandbox$/, [])).said, /warning: .*it does not hide private files\)/);
    },
  }),
};
