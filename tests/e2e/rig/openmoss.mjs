// An OpenMOSS installation: the tables and columns that its server makes, with rows written here.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { put } from "./calls.mjs";

const COLUMNS = {
  agent: "name role description status api_key total_score",
  task: "name description type status updated_at",
  module: "task_id name description",
  sub_task: `task_id module_id name description deliverable acceptance type status priority assigned_agent
    current_session_id rework_count recurring_config updated_at completed_at`,
  review_record: "sub_task_id reviewer_agent round result score issues comment rework_agent",
  reward_log: "agent_id sub_task_id reason score_delta",
  activity_log: "agent_id sub_task_id action summary session_id",
  rule: "scope task_id sub_task_id content updated_at",
};

const quoted = (value) => (typeof value === "number" ? value : `'${value.replaceAll("'", "''")}'`);

export class OpenMoss {
  #rows = 0;
  #pending = Object.entries(COLUMNS).map(
    ([table, columns]) => `CREATE TABLE ${table} (id PRIMARY KEY, ${columns.split(/\s+/)}, created_at);`,
  );

  constructor(folder) {
    this.folder = folder;
    this.database = path.join(folder, "data/tasks.db");
    this.workspace = path.join(folder, "shared");
    put(this.database, "");
    put(
      path.join(folder, "config.yaml"),
      `agent:\n  registration_token: planted-registration\ndatabase:\n  path: ./data/tasks.db\n` +
        `project:\n  name: 快讯\nworkspace:\n  root: ${this.workspace}\n`,
    );
  }

  /** Each row is made a second after the last, and a sub-task that is done took half of one. */
  add(table, values) {
    const number = ++this.#rows;
    const at = new Date(Date.UTC(2026, 2, 5, 8, 0, number)).toISOString().slice(0, 19).replace("T", " ");
    const row = { id: `${String(number).padStart(6, "a")}00-0000-4000-8000-000000000000`, created_at: `${at}.000000` };
    if (COLUMNS[table].includes("updated_at")) row.updated_at = row.created_at;
    if (table === "sub_task" && values.status === "done") row.completed_at = `${at}.500000`;
    Object.assign(row, values);
    this.#pending.push(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.values(row).map(quoted)});`);
    return row;
  }

  agent(name, role, more) {
    return this.add("agent", { name, role, status: "active", api_key: `ak_planted_${name}`, total_score: 0, ...more });
  }

  /** Writes what has been added, and then runs `sql`. */
  save(sql = "") {
    execFileSync("sqlite3", [this.database], { input: `BEGIN;${this.#pending.splice(0).join("\n")}${sql};COMMIT;` });
  }
}
