// Runs a gateway as a user's service manager would: a process, a home folder and openclaw.json.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { isBusy, processTree, unlessGone, usageOf } from "./process.mjs";
import { changed, PATIENCE_MS, until, within } from "./wait.mjs";

const KEPT_OUTPUT = 1_000_000;
const SANITIZER_REPORT = /^.*(?:(?:ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ).*$/m;
const INHERITED = /^(PATH|[A-Z]+SAN_(OPTIONS|SYMBOLIZER_PATH)|LLVM_PROFILE_FILE)$/;
/** Hides the Claude Code and Codex of whoever runs the tests, which may be signed in. */
const NO_ENGINES = fileURLToPath(new URL("no-engines", import.meta.url));

/** A kind of gateway. Others may add `env`, `launcher`, `adapt(config)`, `prepare(stateDir)` and `slowness`. */
export const native = (name, binary) => ({ name, argv: [path.resolve(binary)] });

export class Gateway {
  /** What the daemon has printed lately, over all its runs. */
  output = "";
  /** Sanitizer reports and exits that nobody asked for. */
  accidents = [];
  #printed = 0;
  #children = new Set();
  #daemon;

  constructor(kind, home, env) {
    this.kind = kind;
    this.home = home;
    this.stateDir = path.join(home, ".openclaw");
    this.configPath = path.join(this.stateDir, "openclaw.json");
    this.databasePath = path.join(this.stateDir, "crewd", "crewd.sqlite");
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    this.env = { ...Object.fromEntries(inherited), HOME: home, ...kind.env, ...env };
    this.env.PATH = `${NO_ENGINES}:${this.env.PATH}`;
    fs.mkdirSync(this.stateDir, { recursive: true, mode: 0o700 });
    kind.prepare?.(this.stateDir);
  }

  /** Saves a file of the state folder the way most editors do: a new file renamed over the old one. */
  writeFile(name, content) {
    const file = path.join(this.stateDir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(`${file}.new`, typeof content === "string" ? content : JSON.stringify(content, null, 2), {
      mode: 0o600,
    });
    fs.renameSync(`${file}.new`, file);
  }

  writeConfig(config) {
    this.writeFile("openclaw.json", this.kind.adapt?.(config) ?? config);
  }

  /** The number of the first line of openclaw.json that holds `text`. */
  configLineOf(text) {
    return (
      fs
        .readFileSync(this.configPath, "utf8")
        .split("\n")
        .findIndex((line) => line.includes(text)) + 1
    );
  }

  start(verb = "gateway") {
    const child = this.#spawn([verb]);
    const daemon = (this.#daemon = { child, stopping: false });
    let ownOutput = "";
    child.stdin.end();
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        this.#printed += text.length;
        this.output = (this.output + text).slice(-KEPT_OUTPUT);
        ownOutput = (ownOutput + text).slice(-KEPT_OUTPUT);
        changed();
      });
    }
    daemon.exited = once(child, "close").then(([code, signal]) => {
      this.#checkSanitizers(ownOutput);
      if (!daemon.stopping) this.accidents.push(`the gateway exited unasked (${signal ?? code})`);
      changed();
      return code ?? signal;
    });
  }

  get pid() {
    return this.#daemon.child.pid;
  }

  get running() {
    const child = this.#daemon?.child;
    return Boolean(child?.pid) && child.exitCode === null && child.signalCode === null;
  }

  get busy() {
    return this.running && isBusy(this.pid);
  }

  signal(name) {
    this.#daemon.child.kill(name);
  }

  /** SIGKILL takes the whole process tree, like a power cut. After any other signal it must exit with 0. */
  async stop(signal = "SIGKILL") {
    if (!this.running) return void (await this.#daemon?.exited);
    this.#daemon.stopping = true;
    if (signal === "SIGKILL") killTree(this.pid);
    else this.signal(signal);
    const status = await within(`exit after ${signal}`, this.#daemon.exited, 2 * PATIENCE_MS);
    if (signal !== "SIGKILL" && status !== 0) this.accidents.push(`the gateway answered ${signal} with exit ${status}`);
  }

  /** Kills the daemon alone, and leaves what it started to notice. */
  async crash() {
    this.#daemon.stopping = true;
    this.signal("SIGKILL");
    await this.#daemon.exited;
  }

  /** Ends the daemon and every command that is still running. */
  async destroy() {
    await this.stop();
    for (const child of this.#children) killTree(child.pid);
  }

  /** A position in the output, for `logged`. */
  mark() {
    return this.#printed;
  }

  outputSince(mark) {
    return this.output.slice(Math.max(0, this.output.length - (this.#printed - mark)));
  }

  logged(pattern, mark = 0, ms) {
    return until(`log line matching ${pattern}`, () => pattern.exec(this.outputSince(mark)), ms);
  }

  /** Runs another command to its end, whatever its exit code. `all` is both streams. */
  async run(args, { stdin = "", env, cwd, ms = 2 * PATIENCE_MS } = {}) {
    const child = this.#spawn(args, env, cwd);
    const result = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (result[name] += text));
    child.stdin.end(stdin);
    const [code, signal] = await within(`end of "${args.join(" ")}"`, once(child, "close"), ms);
    this.#checkSanitizers(result.stderr);
    if (signal) this.accidents.push(`"${args.join(" ")}" died of ${signal}`);
    return { ...result, all: result.stdout + result.stderr, code };
  }

  /** Starts another command, to talk with. Its `stdout` grows as it prints, and `ended` is as `run`'s result. */
  open(args) {
    const child = this.#spawn(args);
    const command = { stdin: child.stdin, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => ((command[name] += text), changed()));
    command.ended = once(child, "close").then(([code]) => {
      this.#checkSanitizers(command.stderr);
      return { all: command.stdout + command.stderr, code };
    });
    return command;
  }

  /** What a command that must succeed printed. A last argument that is an object holds `run`'s options. */
  async cli(...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    const { code, stdout, all } = await this.run(args, options);
    if (code !== 0) throw new Error(`"${args.join(" ")}" exited with ${code}: ${all}`);
    return stdout;
  }

  async json(...args) {
    return JSON.parse(await this.cli(...args, "--json"));
  }

  /** Runs SQL, or a dot command, on the gateway's database with the sqlite3 program. */
  async sql(statement) {
    const args = ["-cmd", `.timeout ${PATIENCE_MS}`, this.databasePath, statement];
    return (await promisify(execFile)("sqlite3", args, { maxBuffer: 1 << 28 })).stdout;
  }

  /** Sets the largest file that the running daemon may write, in bytes or "unlimited" (Linux). */
  async limitFileSize(limit) {
    await promisify(execFile)("prlimit", [`--pid=${this.pid}`, `--fsize=${limit}:`]);
  }

  usage() {
    return usageOf(this.pid);
  }

  #spawn(args, env, cwd = this.home) {
    const [program, ...first] = [...(this.kind.launcher ?? []), ...this.kind.argv];
    const child = spawn(program, [...first, ...args], { cwd, env: { ...this.env, ...env } });
    // A command need not read its input.
    child.stdin.on("error", () => {});
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8");
    if (child.pid) this.#children.add(child.on("exit", () => this.#children.delete(child)));
    return child;
  }

  #checkSanitizers(output) {
    const report = SANITIZER_REPORT.exec(output);
    if (report) this.accidents.push(output.slice(report.index, report.index + 6_000));
  }
}

function killTree(root) {
  for (const pid of processTree(root)) unlessGone(() => process.kill(pid, "SIGKILL"));
}
