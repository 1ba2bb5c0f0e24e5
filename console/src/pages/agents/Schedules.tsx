// Jobs and heartbeats: what each says, where it posts, and how its runs went.
import { CalendarClock } from "lucide-preact";
import { useState } from "preact/hooks";
import { withQuery } from "../../lib/api";
import { useChannelNames } from "../../lib/channels";
import { useDraft } from "../../lib/drafts";
import { useAction, useQuery } from "../../lib/live";
import { link } from "../../lib/route";
import { t } from "../../lib/words";
import { Empty, Facts, Problem, State, When, Who } from "../../ui/basics";
import { Confirmed, submitting } from "../../ui/controls";
import { Choice, chosen, Field, useAgentOptions, type Options } from "../../ui/forms";
import { Card, Loaded } from "../../ui/layout";

interface Job {
  id: string;
  name: string;
  agent: string;
  schedule: string;
  state: string;
  nextRunAt: string | null;
  lastStatus: string;
  lastDelivery: string;
  note: string;
  message: string;
  channel: string;
  thread: string;
}

interface Run {
  slot: string;
  status: string;
  delivery: string;
  note: string;
  deliveryError: string;
}

const runsShown = 10;

const outcome = (status: string, delivery: string) => (delivery === "failed" ? "undelivered" : status);

function Runs({ id }: { id: string }) {
  return (
    <Loaded query={useQuery<Run[]>(withQuery("cron/runs", { id, limit: runsShown }))}>
      {(runs) => (
        <ol class="timeline">
          {runs.map(({ slot, status, delivery, note, deliveryError }) => (
            <li key={slot}>
              <State is={outcome(status, delivery)} /> <When at={slot} />
              <p class="hint">{note || deliveryError}</p>
            </li>
          ))}
        </ol>
      )}
    </Loaded>
  );
}

function JobView({ job, channelName }: { job: Job; channelName: string }) {
  const { id, state, lastStatus, lastDelivery, channel, thread, nextRunAt } = job;
  const { send, busy, error } = useAction();
  const [showsRuns, setShowsRuns] = useState(false);
  const [refusal, setRefusal] = useState("");
  const isHeartbeat = id.startsWith("heartbeat:");
  const destination = channel ? (
    <a href={thread ? link("chat", channel, thread) : link("chat", channel)}>{channelName}</a>
  ) : (
    t(isHeartbeat ? "As its heartbeat settings say" : "Nowhere")
  );
  const run = () => send("cron/run", { id }, ({ status, note }: Run) => setRefusal(status === "running" ? "" : note));
  return (
    <article class="item">
      <header>
        <strong class="grow">{job.name}</strong>
        <Who agent={job.agent} />
        <State is={state} />
      </header>
      <Facts
        of={{
          When: job.schedule,
          "Next run": state === "active" && nextRunAt && <When at={nextRunAt} />,
          "Last run": lastStatus && <State is={outcome(lastStatus, lastDelivery)} />,
          Note: job.note,
          Message: job.message && <p class="verbatim">{job.message}</p>,
          "Posts to": destination,
        }}
      />
      <div class="actions">
        <button disabled={busy} onClick={run}>
          {t("Run now")}
        </button>
        {state !== "done" && (
          <button disabled={busy} onClick={() => send("cron/update", { id, job: { enabled: state !== "active" } })}>
            {t(state === "active" ? "Suspend" : "Resume")}
          </button>
        )}
        {lastStatus && (
          <button class="quiet" aria-expanded={showsRuns} onClick={() => setShowsRuns(!showsRuns)}>
            {t("Last {0} runs", runsShown)}
          </button>
        )}
        {!isHeartbeat && (
          <Confirmed path="cron/remove" body={{ id }} question={t("This is final.")}>
            {t("Delete")}
          </Confirmed>
        )}
        <Problem text={error || refusal} />
      </div>
      {showsRuns && <Runs id={id} />}
    </article>
  );
}

export function Jobs({ agent }: { agent?: string }) {
  const nameOf = useChannelNames();
  return (
    <Loaded query={useQuery<Job[]>(withQuery("cron", { agent }))}>
      {(jobs) =>
        jobs.length > 0 ? (
          jobs.map((job) => <JobView key={job.id} job={job} channelName={nameOf(job.channel)} />)
        ) : (
          <Empty icon={CalendarClock} title={t("Nothing is scheduled")}>
            {agent && <a href={link("agents", "-", "schedules")}>{t("New schedule")}</a>}
          </Empty>
        )
      }
    </Loaded>
  );
}

const kinds: Options = [
  ["cron", t("By a cron expression")],
  ["every", t("Every so many minutes")],
  ["at", t("Once")],
];
const examples: Record<string, string> = { cron: "0 9 * * 1-5", every: "30", at: "2030-01-31T09:00" };

function scheduleOf(kind: string, when: string) {
  if (kind === "every") return { everyMs: Math.round(Number(when) * 60_000) };
  return { [kind === "cron" ? "expr" : "at"]: when, tz: Intl.DateTimeFormat().resolvedOptions().timeZone };
}

function NewJob() {
  const draft = {
    name: useDraft("new-job/name"),
    agent: useDraft("new-job/agent"),
    message: useDraft("new-job/message"),
    kind: useDraft("new-job/kind"),
    when: useDraft("new-job/when"),
  };
  const agents = useAgentOptions();
  const { send, busy, error } = useAction();
  const kind = chosen(draft.kind, kinds);
  const create = submitting(() => {
    const job = {
      name: draft.name.field.value,
      agentId: chosen(draft.agent, agents),
      schedule: scheduleOf(kind, draft.when.field.value.trim()),
      payload: { message: draft.message.field.value },
    };
    send("cron/add", { job }, () => Object.values(draft).forEach((each) => each.sent()));
  });
  return (
    <form class="item" onSubmit={create}>
      <Field label="Name" draft={draft.name} required />
      <Choice label="Agent" draft={draft.agent} options={agents} />
      <label>
        {t("Message")} <textarea rows={3} {...draft.message.field} required />
      </label>
      <div class="fields">
        <Choice label="Repeat" draft={draft.kind} options={kinds} />
        <Field
          label="When"
          draft={draft.when}
          placeholder={examples[kind]}
          pattern={kind === "every" ? "[0-9.]+" : ".*"}
          required
        />
      </div>
      <small>{t("Times are this browser's. The reply is posted in the agent's channel.")}</small>
      <div class="actions">
        <button class="primary" disabled={busy}>
          {t("Create schedule")}
        </button>
        <Problem text={error} />
      </div>
    </form>
  );
}

export function Schedules() {
  return (
    <div class="halves">
      <Card title={t("Schedules")}>
        <Jobs />
      </Card>
      <Card title={t("New schedule")}>
        <NewJob />
      </Card>
    </div>
  );
}
