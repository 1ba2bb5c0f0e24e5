// Runs one job on one gateway in a process of its own, in a network namespace that has only loopback.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Arena } from "./arena.mjs";
import faults from "./fault-cases.mjs";
import { kindOf } from "./kinds.mjs";
import { measure } from "./measure.mjs";

const SELF = fileURLToPath(import.meta.url);
const HOSTS = fileURLToPath(new URL("hosts", import.meta.url));
const ENTER = 'ip link set lo up && mount --bind "$0" /etc/hosts && exec "$@"';

const JOBS = {
  measure,
  async fault(w, { title }) {
    // A gateway may take its time to recover.
    w.workload = Math.max(1, 4 / (w.gateway.kind.slowness ?? 1));
    const root = await w.warmUp();
    try {
      await faults[title](w, root);
      return "Passed";
    } catch (error) {
      return `Failed: ${error.message.split("\n")[0]}`;
    }
  },
};

/** What the job returns for the gateway `name`. `options` are those of the command line. */
export async function runApart(job, name, options) {
  const child = fork(SELF, [JSON.stringify({ job, name, options })], {
    execPath: "unshare",
    execArgv: ["--map-root-user", "--net", "--mount", "sh", "-c", ENTER, HOSTS, process.execPath],
  });
  let result;
  child.on("message", (message) => (result = message));
  const [code, signal] = await once(child, "close");
  if (code !== 0) throw new Error(`the run of ${name} ended with ${signal ?? code}`);
  return result;
}

if (process.argv[1] === SELF) {
  const { job, name, options } = JSON.parse(process.argv[2]);
  const w = await Arena.create(kindOf(name, options));
  try {
    if (options.tls) await w.usePublicNames();
    const result = await JOBS[job](w, options);
    await new Promise((sent) => process.send(result, sent));
  } finally {
    if (options.verbose) console.error(w.account());
    await w.destroy();
  }
  process.exit();
}
