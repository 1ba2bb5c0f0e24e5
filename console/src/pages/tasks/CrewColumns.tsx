import { CornerDownRight, SquareKanban } from "lucide-preact";
import { useQuery } from "../../lib/live";
import { link, linkHere } from "../../lib/route";
import { t } from "../../lib/words";
import { Empty, Named, When, Who } from "../../ui/basics";
import { Column } from "./Column";
import { taskTypes, type Task } from "./types";

const states = ["open", "in_review", "stalled", "closed", "cancelled"];

function TaskCard({ task }: { task: Task }) {
  return (
    <a class="card item" href={linkHere("tasks", "crew", task.id)}>
      <small class="kind">
        {t(taskTypes[task.type])}
        {task.parent !== null && (
          <>
            <CornerDownRight /> {t("delegated")}
          </>
        )}
      </small>
      <span class="clamp">
        <Named text={task.title} />
      </span>
      <footer>
        <Who agent={task.agent} />
        <When at={task.updatedAt} />
      </footer>
    </a>
  );
}

export function CrewColumns({ agent }: { agent: string }) {
  if (useQuery<Task[]>("tasks?limit=1").data?.length === 0) {
    return (
      <div class="card">
        <Empty icon={SquareKanban} title={t("No tasks yet")}>
          {t("A thread shows here once it is more than a question.")}{" "}
          <a href={link("chat")}>{t("Ask for something to be made")}</a>
        </Empty>
      </div>
    );
  }
  return (
    <div class="columns">
      {states.map((state) => (
        <Column<Task> key={state} state={state} path="tasks" filter={{ state, agent }}>
          {(task) => <TaskCard key={task.id} task={task} />}
        </Column>
      ))}
    </div>
  );
}
