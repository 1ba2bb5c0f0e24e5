// State as OpenClaw leaves it: its older JSON files, and the columns of 2026.9.6's SQLite stores that matter to us.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const quote = (value) => `'${(typeof value === "string" ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;

/** A Zstandard frame of one raw block, for a text of 256 to 65,791 bytes. */
function zstd(bytes) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x60, 0, 0, 0, 0, 0]);
  head.writeUInt16LE(bytes.length - 256, 5);
  head.writeUIntLE((bytes.length << 3) | 1, 7, 3);
  return Buffer.concat([head, bytes]);
}

/** The changes stay in the write-ahead log, as they do while OpenClaw runs. */
function sql(w, name, script) {
  const file = path.join(w.gateway.stateDir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const input = `.dbconfig no_ckpt_on_close on\nPRAGMA journal_mode = WAL;\n${script}`;
  execFileSync("sqlite3", ["-bail", file], { input });
}

export const message = (role, content, more = {}) => ({ type: "message", message: { role, content, ...more } });
export const toolCall = (id, name, args) => message("assistant", [{ type: "toolCall", id, name, arguments: args }]);

/** Gives each event the id "e<index>" and the one before it as its parent. A string is a damaged event. */
const linked = (events) => [
  { type: "session", id: "header" },
  ...events.map((event, i) =>
    typeof event === "string"
      ? event
      : { id: `e${i}`, parentId: i ? `e${i - 1}` : null, timestamp: new Date().toISOString(), ...event },
  ),
];
const sessionId = (key) => createHash("sha1").update(key).digest("hex");
const textOf = (event) => (typeof event === "string" ? event : JSON.stringify(event));
const keyStore = (key) => ({ version: 1, profiles: { "rig:default": { type: "api_key", provider: "rig", key } } });

const files = {
  session(w, key, events) {
    const [folder, id] = [`agents/${key.split(":")[1]}/sessions`, sessionId(key)];
    w.gateway.writeFile(`${folder}/sessions.json`, { [key]: { sessionId: id, sessionFile: `/moved/${id}.jsonl` } });
    w.gateway.writeFile(`${folder}/${id}.jsonl`, `\ufeff${linked(events).map(textOf).join("\r\n")}`);
  },
  jobs: (w, jobs) => w.gateway.writeFile("cron/jobs.json", { version: 1, jobs }),
  pairing: (w, user) => w.gateway.writeFile("credentials/slack-allowFrom.json", { version: 1, allowFrom: [user] }),
  key: (w, agent, key) => w.gateway.writeFile(`agents/${agent}/agent/auth-profiles.json`, keyStore(key)),
};

const stores = {
  session(w, key, events) {
    const id = quote(sessionId(key));
    const rows = linked(events).map((event, seq) => {
      const bytes = Buffer.from(textOf(event));
      const body =
        bytes.length < 256 ? `${quote(event)}, NULL, NULL` : `NULL, x'${zstd(bytes).toString("hex")}', ${bytes.length}`;
      return `REPLACE INTO transcript_events VALUES (${id}, ${seq}, ${body});`;
    });
    sql(
      w,
      `agents/${key.split(":")[1]}/agent/openclaw-agent.sqlite`,
      `CREATE TABLE IF NOT EXISTS session_nodes (session_key TEXT PRIMARY KEY, current_session_id, entry_json);
       CREATE TABLE IF NOT EXISTS session_windows (session_id TEXT PRIMARY KEY, session_key);
       CREATE TABLE IF NOT EXISTS transcript_events (
         session_id, seq, event_json, event_zstd, event_utf8_bytes, PRIMARY KEY (session_id, seq));
       REPLACE INTO session_nodes VALUES (${quote(key)}, ${id}, '{}');
       REPLACE INTO session_windows VALUES (${id}, ${quote(key)});
       ${rows.join("\n")}`,
    );
  },
  jobs(w, jobs) {
    const rows = jobs.map((job) => `REPLACE INTO cron_jobs VALUES (${quote(job.id)}, ${quote(job)});`);
    const table = "CREATE TABLE IF NOT EXISTS cron_jobs (job_id TEXT PRIMARY KEY, job_json);";
    sql(w, "state/openclaw.sqlite", table + rows.join("\n"));
  },
  pairing(w, user) {
    const script = `CREATE TABLE channel_pairing_allow_entries (channel_key, account_id, entry);
      INSERT INTO channel_pairing_allow_entries VALUES ('slack', 'default', '${user}'), ('signal', 'default', '7');`;
    sql(w, "state/openclaw.sqlite", script);
  },
  key(w, agent, key) {
    const script = `CREATE TABLE auth_profile_store (store_key, store_json);
      INSERT INTO auth_profile_store VALUES ('primary', ${quote(keyStore(key))});`;
    sql(w, `agents/${agent}/agent/openclaw-agent.sqlite`, script);
  },
};

export const LAYOUTS = { "JSON files": files, SQLite: stores };

export const cronJob = (id, text, more = {}) => ({
  id,
  name: id,
  agentId: "ops",
  enabled: true,
  schedule: { kind: "cron", expr: "0 3 1 1 *" },
  sessionTarget: "isolated",
  payload: { kind: "agentTurn", message: text, toolsAllow: ["*"] },
  delivery: { mode: "announce", channel: "slack" },
  ...more,
});

/** A digest of each file in the state folder that is not crewd's. */
export function sourceDigests(w, folder = w.gateway.stateDir) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return ["crewd", "logs"].includes(entry.name) ? [] : sourceDigests(w, file);
    return `${file} ${createHash("sha1").update(fs.readFileSync(file)).digest("hex")}`;
  });
}
