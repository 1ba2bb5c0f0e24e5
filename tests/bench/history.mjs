// Years of a busy crew's work, written straight into the store of a stopped gateway.
export const MESSAGES = 1_000_000;
export const TASKS = 100_000;
const TURNS = MESSAGES / 2;
/** Each turn is a request, but for the last twenty, which this one has delegated. */
export const LARGE_REQUEST = TURNS - 20;
const YEAR_MS = 365 * 86_400_000;

/** The id of the nth stored message. Each thread has ten. */
export const storedId = (n) => `${1_700_000_000 + n}.000100`;

const now = Date.now();
const ts = (i) => `(1700000000 + ${i}) || '.000100'`;
const prose = "'Look into why the nightly export of table ' || i || ' is slow, and write down what **you** find.'";
const uuid = "printf('%036d', i)";
const BOARD_TASK = "'0123456789'";
/** The first tenth of the turns is past its retention time. */
const turnTime = `${now} - iif(i <= ${TURNS / 10}, ${YEAR_MS}, ${TURNS} - i)`;
const owner = { agent: "'cto'", session: `'s' || (1 + (i - 1) % ${TASKS})` };
const place = { account: "'local'", conversation: "'CTO'", thread: ts("i") };
const wakeKey = `'message:' || ${ts("2 * i - 1")} || ':CTO:cto'`;
const all = (names, value) => Object.fromEntries(names.split(" ").map((name) => [name, value]));

/** For each table: its number of rows, and its columns as SQL in the row's number `i`. Others are 0, '' or NULL. */
const TABLES = {
  conversations: [1, { id: "'CTO'", name: "'cto'" }],
  messages: [
    MESSAGES,
    {
      conversation: "'CTO'",
      id: ts("i"),
      root: ts("i - (i - 1) % 10"),
      at: `${now - MESSAGES} + i`,
      author: "(1 - i % 2) * 2",
      account: "'local'",
      agent: "iif(i % 2, '', 'cto')",
      sender: "'OWNER'",
      text: prose,
    },
  ],
  decisions: [
    TURNS,
    {
      ...owner,
      account: "'local'",
      conversation: "'CTO'",
      message: ts("2 * i - 1"),
      sender: "'OWNER'",
      reason: "'no_mention_needed'",
      ...all("sent_at decided_at", turnTime),
    },
  ],
  inbox: [
    TURNS,
    {
      ...owner,
      ...place,
      key: wakeKey,
      details: "json_object('work', i)",
      ending: 1,
      reply: "'turn:' || i",
      text: prose,
      ...all("added_at started_at finished_at", turnTime),
    },
  ],
  work: [
    TURNS,
    {
      ...owner,
      ...place,
      key: wakeKey,
      parent: `iif(i > ${LARGE_REQUEST}, ${LARGE_REQUEST}, 0)`,
      kind: `iif(i > ${LARGE_REQUEST}, 8, 0)`,
      state: `iif(i > ${LARGE_REQUEST}, 4, 1)`,
      title: prose,
      sender: "'OWNER'",
      started_at: turnTime,
    },
  ],
  outbox: [
    TURNS,
    {
      ...owner,
      ...place,
      key: "'turn:' || i",
      delivery: 1,
      message: ts("2 * i"),
      text: prose,
      ...all("added_at settled_at", turnTime),
    },
  ],
  sessions: [
    TASKS,
    {
      ...place,
      key: "'s' || i",
      agent: "'cto'",
      conversation_name: "'cto'",
      turns: 5,
      ...all("created_at updated_at", `${now - TASKS} + i`),
    },
  ],
  transcript: [
    MESSAGES,
    { session: "(i + 9) / 10", position: "(i - 1) % 10", at: now, role: "1 - i % 2", text: prose },
  ],
  model_calls: [
    TASKS,
    {
      at: `${now} - ${YEAR_MS / TASKS} * (${TASKS} - i)`,
      session: "i",
      agent: "'cto'",
      model: "'rig/main'",
      input: 2000,
      output: 50,
    },
  ],
  crew_tasks: [
    TASKS,
    {
      ...owner,
      tid: "'t' || i",
      type: 1,
      state: "iif(i % 100, 3 + i % 2, i / 100 % 3)",
      title: prose,
      parent: "iif(i % 2, 0, i - 1)",
      updated_at: now,
    },
  ],
  crew_entries: [
    2 * TASKS,
    {
      ...owner,
      kind: `i > ${TASKS}`,
      task: `1 + (i - 1) % ${TASKS}`,
      at: now,
      title: prose,
      sections: `json_object('result', ${prose})`,
    },
  ],
  crew_discussions: [TASKS / 10, { ...place, orchestrator: "'cto'", state: 2, topic: prose, updated_at: now }],
  crew_changes: [
    TASKS / 10,
    { ...owner, at: now, file: "'AGENTS.md'", state: 1, review: "i", ...all("old_content new_content", prose) },
  ],
  crew_reviews: [
    TASKS / 10,
    { author: "'cto'", task: "i", title: prose, verdict: 1, ...all("asked_at decided_at", now) },
  ],
  crew_jobs: [
    200,
    {
      id: "'job' || i",
      name: "'Digest'",
      agent: "'cto'",
      kind: 1,
      every: YEAR_MS,
      message: prose,
      state: 0,
      at: now,
      next_at: now + YEAR_MS,
    },
  ],
  crew_runs: [
    TASKS,
    { key: "'run' || i", job: "'job' || (1 + i % 200)", slot: `${now - TASKS} + i`, status: 1, finished_at: now },
  ],
  approvals: [TASKS, { ...owner, ...place, key: "i", asked_at: now, stage: 3, tool: "'exec'", summary: prose }],
  audit: [
    TASKS,
    { ...owner, key: "i", at: now, level: 2, tool: "'exec'", detail: "'npm install'", authority: "'rule'" },
  ],
  board_tasks: [1, { id: BOARD_TASK, name: "'Digest'", status: 3, updated_at: now }],
  board_subs: [TASKS, { id: uuid, task: BOARD_TASK, round: "i", name: prose, status: 6, updated_at: now }],
  board_reviews: [
    TASKS,
    { id: uuid, sub: uuid, reviewer: "'ko'", verdict: 0, score: 4, comment: prose, created_at: now },
  ],
  board_logs: [
    TASKS,
    { id: uuid, sub: uuid, member: "'builder'", action: 0, summary: prose, created_at: `${now - TASKS} + i` },
  ],
  board_findings: [
    TASKS / 10,
    { id: uuid, sub: uuid, type: 0, severity: 0, description: prose, ...all("created_at resolved_at", now) },
  ],
};

async function insertion(gateway, table, [count, given]) {
  const required = await gateway.sql(
    `SELECT name, type FROM pragma_table_info('${table}') WHERE "notnull" AND dflt_value IS NULL`,
  );
  const blanks = [...required.matchAll(/(\w+)\|(\w+)/g)].map(([, name, type]) => [name, type === "TEXT" ? "''" : 0]);
  const columns = { ...Object.fromEntries(blanks), ...given };
  return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO ${table} (${Object.keys(columns)}) SELECT ${Object.values(columns)} FROM n;`;
}

export async function storeHistory(gateway) {
  let sql = "";
  for (const [table, rows] of Object.entries(TABLES)) sql += await insertion(gateway, table, rows);
  await gateway.sql(
    `PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000; BEGIN; ${sql} COMMIT; PRAGMA journal_mode = WAL;`,
  );
}
