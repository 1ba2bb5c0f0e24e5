// What a person can do about board work that has stopped, or that waits for a review.
import { act, actPath, type Member } from "../../lib/board";
import { useDraft } from "../../lib/drafts";
import { useAction } from "../../lib/live";
import { t } from "../../lib/words";
import { Markdown, Problem } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import { Choice, chosen, Field, type Options } from "../../ui/forms";
import { Section } from "../../ui/layout";
import type { MainTask, SubTask } from "./types";

export function PlanAgain({ task }: { task: MainTask }) {
  const answer = useDraft(`plan-again/${task.id}`);
  const { send, busy, error } = useAction();
  const retry = submitting(() =>
    send(actPath, act("retry", { task_id: task.id, reason: answer.field.value }), answer.sent),
  );
  return (
    <form class="section" onSubmit={retry}>
      <div class="notice bad">
        <Markdown text={task.trouble} />
      </div>
      <Field label="Tell the planner more" draft={answer} placeholder={t("Optional")} />
      <div class="actions">
        <button class="primary" disabled={busy}>
          {t("Retry")}
        </button>
        <Problem text={error} />
      </div>
    </form>
  );
}

const scores: Options = ["1", "2", "3", "4", "5"].map((score) => [score, t("{0} of {1}", score, 5)]);

export function ReviewForm({ sub }: { sub: SubTask }) {
  const draft = { score: useDraft(`review/${sub.id}/score`), notes: useDraft(`review/${sub.id}/notes`) };
  const { send, busy, error } = useAction();
  const notes = draft.notes.field.value.trim();
  const score = { ...draft.score, text: draft.score.text ?? "3" };
  const decide = (result: string, said: object) => () => {
    const review = { sub_task_id: sub.id, result, score: Number(score.text), ...said };
    send(actPath, { action: "review", arguments: review }, draft.notes.sent);
  };
  return (
    <Section title={t("Your review")}>
      <Choice label="Score" draft={score} options={scores} />
      <Field label="Notes" draft={draft.notes} placeholder={t("To reject it, say what to fix")} />
      <div class="actions">
        <button class="primary" disabled={busy} onClick={decide("approved", { comment: notes })}>
          {t("Approve")}
        </button>
        <button class="danger" disabled={busy || !notes} onClick={decide("rejected", { issues: notes })}>
          {t("Reject")}
        </button>
        <Problem text={error} />
      </div>
    </Section>
  );
}

/** One button, which does what the choice beside it says: the same executor tries again, or another takes over. */
export function Reassign({ sub, members }: { sub: SubTask; members: Member[] }) {
  const { send, busy, error } = useAction();
  const draft = useDraft(`executor/${sub.id}`);
  const blocked = sub.status === "blocked";
  const others = members.filter(
    ({ id, role, status }) => role === "executor" && status === "active" && id !== sub.assigned_agent,
  );
  const options: Options = others.map(({ id, name }) => [id, name]);
  if (blocked) options.unshift(["", t("As before")]);
  if (options.length === 0) return null;
  const to = chosen(draft, options);
  const body = act(to ? "reassign" : "retry", { sub_task_id: sub.id, agent_id: to });
  return (
    <form class="actions with-fields" onSubmit={submitting(() => send(actPath, body, draft.sent))}>
      <Choice label="Executor" draft={draft} options={options} />
      <button disabled={busy}>{t(blocked ? "Retry" : "Reassign")}</button>
      <Problem text={error} />
    </form>
  );
}
