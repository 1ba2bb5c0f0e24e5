import { withQuery } from "../../lib/api";
import { act, actPath, type Member } from "../../lib/board";
import { plural, words } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { linkHere } from "../../lib/route";
import { t } from "../../lib/words";
import { Badge, Facts, Markdown, prose, State, When, Who } from "../../ui/basics";
import { BoardRule } from "../../ui/BoardRule";
import { Confirmed } from "../../ui/controls";
import { Drawer, LeftOut, Loaded, Section } from "../../ui/layout";
import { Reassign, ReviewForm } from "./BoardActions";
import { isFinished, type SubTask } from "./types";

interface Review {
  id: string;
  round: number;
  reviewer_agent: string;
  result: string;
  score: number;
  issues: string;
  comment: string;
}

interface Log {
  id: string;
  action: string;
  summary: string;
  created_utc: string;
}

export function MemberName({ id, members }: { id: string | null; members: Member[] }) {
  if (id === null) return <small>{t("Unassigned")}</small>;
  const outsider = members.find((member) => member.id === id && member.outside);
  return outsider ? <span>{outsider.name}</span> : <Who agent={id} />;
}

function History({ id, members }: { id: string; members: Member[] }) {
  const reviews = useQuery<Review[]>(withQuery("board/reviews", { "sub-task": id })).data ?? [];
  const logged = useQuery<Log[]>(withQuery("board/logs", { "sub-task": id }));
  const logs = logged.data ?? [];
  return (
    <>
      {reviews.map((review) => (
        <Section key={review.id} title={t("Review {0}", review.round)} aside={<State is={review.result} />}>
          <Facts
            of={{
              By: <MemberName id={review.reviewer_agent} members={members} />,
              Score: t("{0} of {1}", review.score, 5),
              Issues: prose(review.issues),
              Comment: prose(review.comment),
            }}
          />
        </Section>
      ))}
      {logs.length > 0 && (
        <Section title={t("Log")}>
          <ol class="timeline">
            {logs.map((log) => (
              <li key={log.id}>
                <strong>{words(log.action)}</strong> <When at={log.created_utc} />
                <Markdown text={log.summary} />
              </li>
            ))}
          </ol>
          <LeftOut of={logged} />
        </Section>
      )}
    </>
  );
}

function Details({ sub, members }: { sub: SubTask; members: Member[] }) {
  return (
    <>
      <div class="actions">
        <MemberName id={sub.assigned_agent} members={members} />
        <State is={sub.status} />
        <Badge>{t("{0} priority", words(sub.priority))}</Badge>
        {sub.rework_count > 0 && <Badge tone="warning">{plural(sub.rework_count, "{0} rework", "{0} reworks")}</Badge>}
      </div>
      <Facts
        of={{
          Note: prose(sub.note),
          Description: prose(sub.description),
          Deliverable: prose(sub.deliverable),
          Acceptance: prose(sub.acceptance),
          Folder: <code>{sub.folder}</code>,
        }}
      />
      {sub.after.length > 0 && (
        <Section title={t("Depends on")}>
          <div class="tree">
            {sub.after.map(({ id, name, status }) => (
              <a key={id} class="row" href={linkHere("tasks", "board", sub.task_id, id)}>
                <span class="clip grow">{name}</span> <State is={status} />
              </a>
            ))}
          </div>
        </Section>
      )}
      <Section title={t("Rule")}>
        <BoardRule scope={{ sub_task_id: sub.id }} hint={t("What its executor and reviewer are also told")} />
      </Section>
      <History id={sub.id} members={members} />
      {sub.status === "review" && <ReviewForm sub={sub} />}
      {!isFinished(sub.status) && (
        <div class="toolbar">
          {sub.status !== "review" && <Reassign sub={sub} members={members} />}
          <Confirmed path={actPath} body={act("cancel", { sub_task_id: sub.id })} question={t("This is final.")}>
            {t("Cancel sub-task")}
          </Confirmed>
        </div>
      )}
    </>
  );
}

export function BoardSubTask({ task, id, members }: { task: string; id: string; members: Member[] }) {
  const query = useQuery<SubTask[]>(withQuery("board/sub-tasks", { id }));
  return (
    <Drawer title={query.data?.[0]?.name ?? t("Sub-task")} back={linkHere("tasks", "board", task)}>
      <Loaded query={query}>{([sub]) => sub && <Details key={id} sub={sub} members={members} />}</Loaded>
    </Drawer>
  );
}
