// Each feature through each interface, at its usual size and at ten times that.
import { exec, openCard, put } from "../../e2e/rig/calls.mjs";
import { agentOf, answerNewest, click, CTO, Gate, until } from "../../e2e/rig/index.mjs";
import { call, checkpoint, closeout } from "../../e2e/rig/protocol.mjs";
import { within } from "../../e2e/rig/wait.mjs";
import { median, medianTime, series, timed } from "../timing.mjs";
import { ms, tenfold } from "./figures.mjs";
import { INTERFACES, startAll } from "./interfaces.mjs";

const ROUNDS = 9;
const PARAGRAPH =
  "## Export\nThe **nightly** run of `orders` is slow; see [the plan](https://example.com/plan).\n\n- One\n- Two\n\n```sql\nSELECT 1;\n```\n\n";
const markdown = (bytes) => PARAGRAPH.repeat(bytes / PARAGRAPH.length);
const answer = (request) => answerNewest(request).text;

/** The model makes one call, whose result must match, and then answers. */
const using = (name, args, pattern) => (request) => {
  if (!request.results.length) return call(name, args);
  return { text: pattern.test(request.results[0].text) ? answer(request) : `Unexpected: ${request.results[0].text}` };
};

/** The median turn through each interface, until its reply has come and the model has given its answer. */
async function throughEach(b, script, { before = "", except } = {}) {
  const timeThrough = async ([name, ask]) => {
    const turn = async () => {
      const [markers, answered] = [b.markers(), new Gate()];
      b.model.script = (request) => {
        const reply = script(request);
        if ([reply.text].flat().join("").includes(markers.ans)) answered.open();
        return reply;
      };
      await Promise.all([
        ask(b, `${before} ${markers.ask}`, markers),
        within(`answer through ${name}`, answered.opened),
      ]);
    };
    return ms(name, await medianTime(ROUNDS, turn));
  };
  const interfaces = Object.entries(INTERFACES).filter(([name]) => name !== except);
  return series(interfaces.length, (i) => timeThrough(interfaces[i]));
}

/** `add(b, n)` makes the nth thing that the crew has, and `script` is the model's part in the turn that is timed. */
const growing =
  (usual, add, script = answerNewest, options = {}) =>
  async (b) => {
    await startAll(b);
    let made = 0;
    return tenfold(usual, async (size) => {
      await b.many(size - made, () => add(b, made++));
      await startAll(b);
      await b.quiet(); // Catching up on all those messages is not the feature's cost.
      return throughEach(b, script, options);
    });
  };

/** Has the model follow `script` in one turn in Slack. */
const turnWith = (script) => (b) => ((b.model.script = script), b.turn());

const sized = (usual, measure) => (b) => startAll(b).then(() => tenfold(usual, (size) => measure(b, size)));

const filing = (form) => (request) => ({ text: form(`Index ${answer(request)}`) });

function delegating(request) {
  if (agentOf(request) === "builder") return { text: closeout(`Index ${/job-\d+/.exec(request.all)}`) };
  if (request.fresh.includes("The table locked")) return answerNewest(request);
  if (request.results.length) return { text: "Handed over." };
  const title = answer(request).replace("ans", "job");
  return call("delegate", { to: "builder", title, objective: "Add the index", doneWhen: "It takes under 10 ms" });
}

const JOB = { schedule: { kind: "cron", expr: "0 9 29 2 *" }, payload: { kind: "agentTurn", message: "Report" } };
const addJob = (b) => b.http("/api/crewd/cron/add", { job: { ...JOB, agentId: "cto" } });
const addNote = (b, n) => put(b.workspace("cto", "memory", `${n}.md`), `# Table${n}\n${markdown(4_000)}`);
const addSkill = (b, n) =>
  put(
    b.workspace("cto", "skills", `s${n}`, "SKILL.md"),
    `---\nname: s${n}\ndescription: Exports table ${n}\n---\n${PARAGRAPH}`,
  );

const APPROVALS = {
  Slack: (b, { card }) => click(b.slack, card, /^Approve/),
  "command line": (b, { id }) => b.gateway.cli("approvals", "approve", String(id)),
  HTTP: (b, { id }) => b.http("/api/crewd/approvals/approve", { id }),
};

/** From an owner's approval, with others waiting, to the answer that follows the command. */
async function approvals(b) {
  b.model.script = (request) =>
    request.turns.length > 1
      ? answerNewest(request)
      : { calls: [exec("true", { elevated: true, reason: "to ship it" })] };
  await startAll(b);
  let id = 0;
  const timeApproval = async (approve) => {
    const question = b.ask(CTO);
    const pending = { id: ++id, card: await openCard(b, question) };
    return timed(() => Promise.all([b.postOf(question), approve(b, pending)]));
  };
  return tenfold(50, async (size) => {
    const waiting = async () => (await b.gateway.json("approvals")).length;
    const more = size - (await waiting());
    for (let i = 0; i < more; i++, id++) b.ask(CTO);
    await until(`${size} approvals`, async () => (await waiting()) === size);
    await b.quiet();
    const figures = [];
    for (const [name, approve] of Object.entries(APPROVALS))
      figures.push(ms(name, median(await series(ROUNDS, () => timeApproval(approve)))));
    return figures;
  });
}

export default {
  "Filing a closeout, among 100 → 1,000 open tasks": growing(100, turnWith(filing(checkpoint)), filing(closeout)),
  "A delegation and its report, after 100 → 1,000": growing(100, turnWith(delegating), delegating),
  "Scheduling a job, among 90 → 900": growing(90, addJob, using("cron", { action: "add", job: JOB }, /"id"/)),
  "Approving a command, among 50 → 500 that wait": approvals,
  "Listing sessions, among 300 → 3,000": growing(300, turnWith(answerNewest), using("sessions_list", {}, /agent:cto/)),
  // Chat Completions is not given the memory.
  "Searching 100 → 1,000 memory files of 4 KB": growing(
    100,
    addNote,
    using("memory_search", { query: "table7 nightly" }, /7\.md/),
    { except: "HTTP" },
  ),
  "A turn with 30 → 300 skills": growing(30, addSkill),
  "A turn among 50 → 500 agents": growing(50, (b, n) => b.addAgent(`agent${n}`)),
  "A message of 40 → 400 KB": sized(40_000, (b, bytes) => throughEach(b, answerNewest, { before: markdown(bytes) })),
  "A reply of 20 → 200 KB, in pieces of 20 bytes": sized(20_000, (b, bytes) =>
    throughEach(b, (request) => ({ text: [...markdown(bytes).match(/[^]{1,20}/g), answer(request)] })),
  ),
  "A command that prints 1 → 10 MB": sized(1e6, (b, bytes) =>
    throughEach(b, using("exec", { command: `yes 'a line of the log' | head -c ${bytes}` }, /a line of the log/)),
  ),
  "Reading the end of a file of 1 → 10 MB": sized(1e6, (b, bytes) => {
    put(b.workspace("cto", "log.txt"), "a line of the log..\n".repeat(bytes / 20));
    return throughEach(b, using("read", { path: "log.txt", offset: bytes / 20 - 1_000 }, /a line of the log/));
  }),
};
