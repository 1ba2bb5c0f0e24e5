// What commands may take of the machine. These run on Linux only.
import assert from "node:assert/strict";
import { exec, resultsOf, toldOf } from "../rig/calls.mjs";
import { CTO } from "../rig/crew.mjs";

const patiently = (command) => exec(command, { yieldMs: 600_000 });
const holdMegabytes = (count, then) => `perl -e 'vec($x, ${count} << 20, 8) = 1; ${then}'`;

/** Gives the gateway a mount namespace of its own, in which its state is on a disk of 48 MB. */
function useSmallDisk(w) {
  const mount =
    'cp -a "$0" "$0.copy" && mount -t tmpfs -o size=48m,mode=700 tmpfs "$0" && cp -a "$0.copy/." "$0" && exec "$@"';
  const { kind, stateDir } = w.gateway;
  w.gateway.kind = { ...kind, launcher: ["unshare", "-Urm", "sh", "-c", mount, stateDir, ...(kind.launcher ?? [])] };
}

const fillsTheDisk = (command, file) => async (w) => {
  useSmallDisk(w);
  await w.start();
  for (let round = 0; round < 2; round++) {
    const filled = await resultsOf(w, patiently(command));
    assert.match(filled[0], /No space left|the disk is full/);
    await w.command(filled.question, "!stop");
    await resultsOf(w, { name: "read", args: { path: "SOUL.md" } }, CTO);
    assert.equal(await toldOf(w, exec(`rm ${file} && echo cleaned`)), "cleaned\n");
  }
};

export default {
  "a log that fills the disk silences nobody": fillsTheDisk("head -c 100M /dev/urandom > big.log", "big.log"),
  "nor does a command that goes on filling it": fillsTheDisk(
    "while :; do yes >> /tmp/big; done 2>/dev/null",
    "/tmp/big",
  ),

  async "a workbench over its memory is emptied, and forks are not counted twice"(w) {
    w.gateway.writeFile("crewd.json", { ladder: { memoryMb: 100 } });
    await w.start();
    const [shared, leaked, after] = await resultsOf(w, [
      patiently(holdMegabytes(40, 'fork; fork; sleep 1; 1 while wait > 0; print "k"')),
      patiently(`${holdMegabytes(60, "sleep 600")} & ${holdMegabytes(60, "sleep 600")}`),
      exec("cat /proc/self/oom_score_adj"),
    ]);
    assert.equal(shared, "kkkk");
    assert.match(leaked, /killed: your workbench used over 100 MB of memory \(`memoryMb`/);
    assert.ok(Number(after) >= 500, after);
  },

  async "a workbench with too many processes is emptied"(w) {
    w.gateway.writeFile("crewd.json", { ladder: { processes: 20 } });
    await w.start();
    const start = (count, seconds) => patiently(`for i in {1..${count}}; do sleep ${seconds} & done; wait; echo ended`);
    const [within, over] = await resultsOf(w, [start(19, 1), start(20, 600)]);
    assert.equal(within, "ended\n");
    assert.match(over, /killed: your workbench ran over 20 processes/);
  },
};
