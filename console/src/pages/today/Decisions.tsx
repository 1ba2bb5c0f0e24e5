// The decision queue, with the answers that can be given from here.
import { CircleCheck } from "lucide-preact";
import { withQuery } from "../../lib/api";
import { words } from "../../lib/format";
import { useAction, useQuery } from "../../lib/live";
import { useNamed } from "../../lib/people";
import { link } from "../../lib/route";
import { language, t, type Phrase } from "../../lib/words";
import { Avatar, Badge, Empty, Exact, Markdown, Problem, visibly, When, withCode } from "../../ui/basics";
import { Card, Loaded } from "../../ui/layout";

export interface Decision {
  kind: string;
  id: string;
  since: string;
  agent: string;
  title: string;
  detail: string;
  reason: string;
  next: string;
  channel: string;
  thread: string;
}

const shownOfEachKind = 15;

type Answer = [label: Phrase, style: string, path: string, body: object];

function answersTo({ kind, id }: Decision): Answer[] {
  const numbered = { id: Number(id), from: "console" };
  switch (kind) {
    case "approval":
      return [
        ["Approve", "primary", "approvals/approve", numbered],
        ["Deny", "danger", "approvals/deny", numbered],
      ];
    case "review":
      return [
        ["Approve", "primary", "reviews/decide", { ...numbered, verdict: "approve" }],
        ["Reject", "danger", "reviews/decide", { ...numbered, verdict: "reject" }],
      ];
    case "budget":
      return [["Go on", "primary", "budgets/continue", { id }]];
    case "pairing":
      return [["Approve", "primary", "pairing/approve", { code: id }]];
    case "paused_job":
      return [["Resume", "", "cron/update", { id, job: { enabled: true } }]];
    default:
      return [];
  }
}

export function DecisionView({ decision }: { decision: Decision }) {
  const { kind, id, agent, title, since, detail, reason, next, channel, thread } = decision;
  const { send, busy, error } = useAction();
  const answers = answersTo(decision);
  return (
    <article class="item">
      <header>
        <Avatar agent={agent} />
        <strong class="grow">{withCode(useNamed(title))}</strong>
        <When at={since} />
      </header>
      {reason && <p class="verbatim">{t("Its reason: {0}", visibly(reason))}</p>}
      {detail && (answers.length > 0 && kind !== "budget" ? <Exact text={detail} /> : <Markdown text={detail} />)}
      <div class="actions">
        {answers.map(([label, style, path, body]) => (
          <button key={label} class={style} disabled={busy} onClick={() => send(path, body)}>
            {t(label)}
          </button>
        ))}
        {kind === "stalled_task" && (
          <a class="button" href={link("tasks", "crew", id)}>
            {t("Open task")}
          </a>
        )}
        {thread && (
          <a class="button quiet" href={link("chat", channel, thread)}>
            {t("Open thread")}
          </a>
        )}
        <span class="grow" />
        <Badge tone={answers.length > 0 ? "warning" : "bad"}>{words(kind)}</Badge>
        <Problem text={error} />
      </div>
      {answers.length === 0 && kind !== "stalled_task" && (
        <div class="hint">
          <Markdown text={next} />
        </div>
      )}
    </article>
  );
}

export function Decisions() {
  const query = useQuery<Decision[]>(withQuery("inbox", { limit: shownOfEachKind, language }));
  const all = query.data ?? [];
  const cut = all.some(({ kind }) => all.filter((other) => other.kind === kind).length === shownOfEachKind);
  return (
    <Card
      title={t("Waiting for you")}
      aside={
        all.length > 0 && (
          <Badge tone="warning">
            {all.length}
            {cut && "+"}
          </Badge>
        )
      }
    >
      <Loaded query={query}>
        {(decisions) =>
          decisions.length > 0 ? (
            decisions.map((decision) => <DecisionView key={decision.kind + decision.id} decision={decision} />)
          ) : (
            <Empty icon={CircleCheck} title={t("Nothing needs you")}>
              {t("Approvals, reviews and stalled work will show here.")}{" "}
              <a href={link("chat")}>{t("Give the crew a task")}</a>
            </Empty>
          )
        }
      </Loaded>
      {cut && <p class="row hint">{withCode(t("More appear as these are settled. `crewd inbox` lists them now."))}</p>}
    </Card>
  );
}
