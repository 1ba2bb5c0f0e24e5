// Stand-ins for the service managers, on a PATH that holds nothing else, and a socket for systemd's notifications.
import { execFile, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { changed, until } from "./wait.mjs";

// Each keeps its state as files in $state, named after the service.
const SYSTEMD = {
  systemctl: `
    [ -e "$state/refuse-$2" ] && { echo "Job for $3 failed"; exit 1; }
    case $2 in
      enable) : >"$state/$3.enabled" ;;
      disable) rm -f "$state/$3.enabled" ;;
      start | restart) : >"$state/$3.running" ;;
      stop) rm -f "$state/$3.running" ;;
      show)
        [ -e "$HOME/.config/systemd/user/$3" ] && echo LoadState=loaded || echo LoadState=not-found
        [ -e "$state/$3.enabled" ] && echo UnitFileState=enabled || echo UnitFileState=disabled
        [ -e "$state/$3.running" ] && printf 'ActiveState=active\\nSubState=running\\nMainPID=4242\\n' ||
          printf 'ActiveState=inactive\\nSubState=dead\\nMainPID=0\\n' ;;
    esac`,
  "systemd-run": `while [ "$1" != -- ]; do shift; done; shift; exec "$@"`,
  loginctl: `[ -e "$state/linger" ] && echo Linger=yes || echo Linger=no`,
};
const LAUNCHD = {
  launchctl: `
    loaded=$state/$(basename "\${3:-$2}" .plist).running
    case $1 in
      bootstrap) [ -e "$3" ] && [ ! -e "$loaded" ] && : >"$loaded" ;;
      bootout) rm "$loaded" ;;
      print | kickstart) [ -e "$loaded" ] && printf '\\tstate = running\\n\\tpid = 4242\\n' ;;
    esac`,
};

/** Gives the world's commands "systemd" or "launchd", and a sandbox that starts. */
export function fakeManager(w, kind) {
  const [bin, state] = ["bin", "manager"].map((name) => path.join(w.home, name));
  for (const folder of [bin, state]) fs.mkdirSync(folder);
  const program = (name, body) => {
    const head = `#!/bin/sh\nPATH=/usr/bin:/bin state='${state}'\necho "${name} $*" >>"$state/calls"`;
    fs.writeFileSync(path.join(bin, name), `${head}\n${body}\n`, { mode: 0o755 });
  };
  for (const entry of Object.entries({ ...(kind === "systemd" ? SYSTEMD : LAUNCHD), bwrap: "" })) program(...entry);
  w.gateway.env.PATH = bin;
  return {
    program,
    set: (name) => fs.writeFileSync(path.join(state, name), ""),
    calls: () => fs.readFileSync(path.join(state, "calls"), "utf8").trim().split("\n"),
  };
}

/** What `systemd-analyze verify` objects to. It reads the file and contacts no manager. */
export async function verifyUnit(file) {
  const { stdout, stderr } = await promisify(execFile)("systemd-analyze", ["verify", file]);
  return (stdout + stderr).split("\n").filter((line) => line.includes(path.basename(file)));
}

/** Calls `use` with the list of datagrams sent to `name`. Node has no datagram Unix sockets, and Perl has. */
export async function withNotifySocket(name, use) {
  const script = `$| = 1; ($name = shift) =~ s/^@/\\0/;
    $socket = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => $name) or die $!;
    print "listening\\n"; print "$said\\n" while defined $socket->recv($said, 4096)`;
  const child = spawn("perl", ["-MIO::Socket::UNIX", "-e", script, name], { stdio: ["ignore", "pipe", "inherit"] });
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
    changed();
  });
  try {
    await until("the notify socket", () => output);
    await use(() => output.trim().split("\n").slice(1));
  } finally {
    child.kill();
  }
}

/** Has the gateway run while the stand-in says that crewd's service does, with only the variables in its file. */
export function runService(w, file) {
  const mark = path.join(w.home, "manager", `${path.basename(file, ".plist")}.running`);
  let wanted = false;
  let stopping = false;
  const follow = async () => {
    if (stopping || wanted === fs.existsSync(mark)) return;
    wanted = !wanted;
    if (!wanted) {
      stopping = true;
      await w.gateway.stop("SIGTERM");
      stopping = false;
      return;
    }
    const shell = w.gateway.env;
    const listed = fs.readFileSync(path.join(w.home, file), "utf8");
    const names = Object.keys(shell).filter(
      (name) => new RegExp(`[">]${name}[=<]`).test(listed) || /SAN_|^HOME$/.test(name),
    );
    w.gateway.env = Object.fromEntries(names.map((name) => [name, shell[name]]));
    w.gateway.start();
    w.gateway.env = shell;
  };
  const timer = setInterval(follow, 20).unref();
  w.keep({ close: () => clearInterval(timer) });
}
