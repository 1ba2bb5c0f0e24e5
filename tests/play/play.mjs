// The command line of a play. The play itself goes on in host.mjs, between commands.
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { JOBS } from "./jobs.mjs";

const USAGE = `usage: scripts/play start JOB [--crewd BINARY] [--opencrew FOLDER] [--person] [--name NAME]
       scripts/play next  [--new]          show the request that waits
       scripts/play reply [--new] <<'END'  answer it, and show the next
           Words, if any.
           >>> tool_name {"argument": "JSON, on one line or more"}
           >>> another_tool {}
           END
       scripts/play chat                   what people see in Slack
       scripts/play report                 calls, bytes, cards and messages so far
       scripts/play stop                   the same, and end the play
       scripts/play say TEXT | press LABEL as the person, who with --person does nothing unasked
--new leaves out what this play has shown you already. While several plays run, give each command --name.

jobs:
${Object.entries(JOBS)
  .map(([name, job]) => `  ${name.padEnd(11)}${job.summary}`)
  .join("\n")}`;

const FOLDER = path.join(os.homedir(), ".crewd-play");
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const socketOf = (name) => path.join(FOLDER, `${name}.sock`);

function onlyPlay() {
  const names = fs.readdirSync(FOLDER).map((file) => path.basename(file, ".sock"));
  if (names.length === 1) return names[0];
  throw new Error(names.length ? `Choose a play with --name: ${names.join(", ")}` : "No play is running. Start one.");
}

async function send(name, command) {
  const socket = net.connect(socketOf(name));
  await once(socket, "connect").catch(() => {
    fs.rmSync(socketOf(name), { force: true });
    throw new Error(`No play is running as "${name}".`);
  });
  socket.end(JSON.stringify(command));
  const { text, error } = JSON.parse(await readAll(socket));
  if (error) throw new Error(error);
  return text;
}

async function start(job, { name = job, crewd = here("../../build/release/crewd"), opencrew, person }) {
  if (!JOBS[job]) throw new Error(USAGE);
  if (!fs.existsSync(crewd)) throw new Error(`There is no ${crewd}. Run scripts/build, or give --crewd.`);
  if (await send(name, { verb: "report" }).catch(() => false))
    throw new Error(`"${name}" is being played. Stop it, or choose another --name.`);
  const settings = { job, socket: socketOf(name), crewd, opencrew, person };
  const host = fork(here("host.mjs"), [JSON.stringify(settings)], { detached: true, stdio: "ignore" });
  const [{ error }] = await Promise.race([
    once(host, "message"),
    once(host, "exit").then(() => [{ error: "The play did not start." }]),
  ]);
  if (error) throw new Error(error);
  host.disconnect();
  host.unref();
  const note = JOBS[job].note ? `For the player: ${JOBS[job].note}\n\n` : "";
  return note + (await send(name, { verb: "next" }));
}

async function main() {
  const text = { type: "string" };
  const flag = { type: "boolean" };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { name: text, crewd: text, opencrew: text, person: flag, new: flag, help: flag },
  });
  const [verb = "help", ...words] = positionals;
  if (verb === "help" || values.help) return USAGE;
  fs.mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
  if (verb === "start") return start(words[0], values);
  const given = verb === "reply" && !words.length ? await readAll(process.stdin) : words.join(" ");
  return send(values.name ?? onlyPlay(), { verb, text: given, onlyNew: values.new });
}

try {
  console.log(await main());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
