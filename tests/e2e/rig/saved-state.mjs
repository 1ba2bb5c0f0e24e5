// A stopped gateway's state folder and its Slack workspace, as text that any machine can load on any day.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { put } from "./calls.mjs";

const HOME = "{{HOME}}";
/** What is made anew for each world, or is in the dump. */
const NOT_SAVED = /^(openclaw\.json|crewd\/[^/]*$|logs\/)|\/(SOUL|AGENTS|IDENTITY|USER)\.md$/;
/** The seconds at the start of a Slack timestamp, or of a count of milliseconds or microseconds. */
const SECONDS = /(?<!\d)\d{10}(?=\.\d{6}|\d{3}(?!\d)|\d{6}(?!\d))/g;
const YEAR_S = 365 * 86_400;

function filesUnder(root, folder = "") {
  return fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = path.join(folder, entry.name);
    return entry.isDirectory() ? [`${name}/`, ...filesUnder(root, name)] : [name];
  });
}

async function restoreDump(databasePath, dump) {
  // A dump creates its full-text tables by writing to the schema.
  const loading = promisify(execFile)("sqlite3", ["-bail", "-cmd", ".dbconfig defensive off", databasePath]);
  loading.child.stdin.end(`${dump}PRAGMA journal_mode = WAL;`);
  await loading;
  fs.chmodSync(databasePath, 0o600);
}

/** Moves the times in a stopped gateway's database back, so that to it these hours have passed. */
export async function letHoursPass(w, hours) {
  const { databasePath } = w.gateway;
  const move = (ms) => (Math.abs(ms - Date.now()) < YEAR_S * 1000 ? ms - hours * 3_600_000 : ms);
  const dump = (await w.gateway.sql(".dump")).replace(/\b\d{13}\b/g, move);
  for (const suffix of ["", "-wal", "-shm"]) fs.rmSync(databasePath + suffix, { force: true });
  await restoreDump(databasePath, dump);
}

/** Writes database.sql and world.json into `folder`. `notes` comes back from `loadState`. */
export async function saveState(w, folder, notes) {
  const { stateDir } = w.gateway;
  const read = (name) => (name.endsWith("/") ? "" : fs.readFileSync(path.join(stateDir, name), "utf8"));
  const names = filesUnder(stateDir).filter((name) => !NOT_SAVED.test(name));
  const world = {
    savedAt: new Date().toISOString(),
    notes,
    files: Object.fromEntries(names.map((name) => [name, read(name)])),
    messages: [...w.slack.channels.values()].flatMap((channel) => channel.messages),
  };
  const save = (name, text) => put(path.join(folder, name), text.replaceAll(w.home, HOME));
  save("database.sql", await w.gateway.sql(".dump"));
  save("world.json", `${JSON.stringify(world, null, 2)}\n`);
}

/** Fills a new world, with every time moved as if the state had been saved `ageSeconds` ago. */
export async function loadState(w, folder, ageSeconds) {
  const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
  const savedAt = Math.floor(Date.parse(JSON.parse(read("world.json")).savedAt) / 1000);
  const shift = Math.floor(Date.now() / 1000) - ageSeconds - savedAt;
  const move = (seconds) => (Math.abs(seconds - savedAt) < YEAR_S ? Number(seconds) + shift : seconds);
  const load = (name) => read(name).replace(SECONDS, move).replaceAll(HOME, w.home);

  const { notes, files, messages } = JSON.parse(load("world.json"));
  const { stateDir, databasePath } = w.gateway;
  fs.mkdirSync(path.dirname(databasePath), { mode: 0o700 });
  for (const [name, text] of Object.entries(files)) {
    if (name.endsWith("/")) fs.mkdirSync(path.join(stateDir, name), { recursive: true });
    else put(path.join(stateDir, name), text);
  }
  for (const message of messages) w.slack.publish(message.channel, message);
  await restoreDump(databasePath, load("database.sql"));
  return notes;
}
