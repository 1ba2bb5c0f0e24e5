// A Debian root booted under systemd, with one user whose home is the stage's, on the stage's loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Gateway } from "../../e2e/rig/gateway.mjs";
import { sleep } from "../../e2e/rig/wait.mjs";

const { DEBIAN_ROOT: ROOT, PEERS } = process.env;
const BOOT = fileURLToPath(new URL("boot.sh", import.meta.url));
const PROGRAMS = [PEERS, fs.realpathSync(path.join(PEERS, "openclaw")), path.dirname(process.execPath)];
const UID = 1000;
const text = (file) => fs.readFileSync(file, "utf8");

export async function eventually(what, check, seconds = 120) {
  for (let i = 0; i < seconds * 2; i++, await sleep(500)) if (await check()) return;
  throw new Error(`no ${what} within ${seconds} s`);
}

/** A new cgroup beneath ours, which is all of the hierarchy that the machine sees. */
function makeCgroup(name) {
  const mount = /^\S+ (\S+) cgroup2 /m.exec(text("/proc/mounts"))[1];
  const folder = path.join(mount, /^0::(.*)$/m.exec(text("/proc/self/cgroup"))[1], name);
  fs.mkdirSync(folder);
  return folder;
}

function addUser(home) {
  const passwd = text(`${ROOT}/etc/passwd`).replace(/^crew:.*\n/m, "");
  fs.writeFileSync(`${ROOT}/etc/passwd`, `${passwd}crew:*:${UID}:100::${home}:/bin/sh\n`);
  fs.mkdirSync(`${ROOT}/var/lib/systemd/linger`, { recursive: true });
  fs.writeFileSync(`${ROOT}/var/lib/systemd/linger/crew`, "");
}

/** Returns the ways to run a command there as the user, and `halt`. */
export async function boot(w) {
  addUser(w.home);
  const cgroup = makeCgroup(path.basename(w.home).slice(1));
  const namespaces = ["--mount", "--pid", "--ipc", "--uts", "--cgroup"];
  const unshare = ["unshare", ...namespaces, "--kill-child", "sh", BOOT, ROOT, w.home, ...PROGRAMS];
  const own = () => execFileSync("chown", ["-R", `${UID}`, w.home]);
  own();
  const outer = spawn("sh", ["-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', cgroup, ...unshare], {
    stdio: "inherit",
  });
  const ended = once(outer, "exit");
  const init = () => text(`/proc/${outer.pid}/task/${outer.pid}/children`).trim();
  const halt = async () => {
    if (outer.exitCode === null) process.kill(Number(init()), "SIGKILL");
    await ended;
    execFileSync("find", [cgroup, "-depth", "-type", "d", "-exec", "rmdir", "{}", "+"]);
  };
  await eventually("user manager", () => init() && fs.existsSync(`/proc/${init()}/root/run/user/${UID}/bus`), 60).catch(
    async (error) => {
      await halt();
      throw error;
    },
  );

  const enter = ["nsenter", `--target=${init()}`, ...namespaces, "--root", `--wdns=${w.home}`];
  const env = {
    PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
    USER: "crew",
    XDG_RUNTIME_DIR: `/run/user/${UID}`,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=/run/user/${UID}/bus`,
  };
  const as = (user) => {
    const shell = new Gateway({ argv: [...enter, ...user] }, w.home, env);
    return (...args) => {
      own();
      return shell.run(args, { ms: 240_000 });
    };
  };
  return { run: as([`--setuid=${UID}`, "--setgid=100"]), asRoot: as([]), halt };
}
