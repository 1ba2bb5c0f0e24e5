// One of the board's tasks, with its sub-tasks in columns.
import { Link2 } from "lucide-preact";
import { withQuery } from "../../lib/api";
import { act, actPath, useMembers } from "../../lib/board";
import { useQuery } from "../../lib/live";
import { linkHere } from "../../lib/route";
import { t } from "../../lib/words";
import { Badge, Markdown, Named, State } from "../../ui/basics";
import { BoardRule } from "../../ui/BoardRule";
import { Confirmed } from "../../ui/controls";
import { Loaded } from "../../ui/layout";
import { PlanAgain } from "./BoardActions";
import { BoardSubTask, MemberName } from "./BoardSubTask";
import { Column } from "./Column";
import { isFinished, stateOf, type MainTask, type SubTask } from "./types";

const statuses = ["pending", "assigned", "in_progress", "review", "rework", "blocked", "done", "cancelled"];

function Summary({ task }: { task: MainTask }) {
  return (
    <section class="card item">
      <header>
        <h2>
          <Named text={task.name} />
        </h2>
        <State is={stateOf(task)} />
        {task.type === "recurring" && <Badge>{t("Round {0}", task.round)}</Badge>}
        <code class="grow">{task.schedule}</code>
        {!isFinished(task.status) && (
          <Confirmed
            path={actPath}
            body={act("cancel", { task_id: task.id })}
            question={t("This ends its sub-tasks too.")}
          >
            {t("Cancel task")}
          </Confirmed>
        )}
      </header>
      {task.description && <Markdown text={task.description} />}
      {task.trouble && <PlanAgain task={task} />}
      <details>
        <summary>{t("Rule for this task")}</summary>
        <BoardRule scope={{ task_id: task.id }} hint={t("What everyone who works on it is also told")} />
      </details>
    </section>
  );
}

export function BoardTask({ id, subTask }: { id: string; subTask?: string }) {
  const query = useQuery<MainTask[]>(withQuery("board/tasks", { id }));
  const members = useMembers();
  const card = (sub: SubTask) => {
    const awaited = sub.after.filter(({ status }) => !isFinished(status)).map(({ name }) => name);
    return (
      <a key={sub.id} class="card item" href={linkHere("tasks", "board", id, sub.id)}>
        <span class="clamp">{sub.name}</span>
        {sub.status === "blocked" && <small class="clamp">{sub.note}</small>}
        {awaited.length > 0 && (
          <small class="kind">
            <Link2 /> <span class="clip">{t("after {0}", awaited.join(", "))}</span>
          </small>
        )}
        <footer>
          <MemberName id={sub.assigned_agent} members={members} />
          {sub.priority === "high" && <Badge tone="warning">{t("High")}</Badge>}
        </footer>
      </a>
    );
  };
  return (
    <>
      {subTask && <BoardSubTask task={id} id={subTask} members={members} />}
      <Loaded query={query}>{([task]) => task && <Summary key={task.id} task={task} />}</Loaded>
      {(query.data ?? !query.error) && (
        <div class="columns">
          {statuses.map((status) => (
            <Column<SubTask> key={status} state={status} path="board/sub-tasks" filter={{ task: id, status }}>
              {card}
            </Column>
          ))}
        </div>
      )}
    </>
  );
}
