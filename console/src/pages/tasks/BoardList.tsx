import { ListTodo } from "lucide-preact";
import { act, actPath } from "../../lib/board";
import { useDraft } from "../../lib/drafts";
import { useAction } from "../../lib/live";
import { goLater, link } from "../../lib/route";
import { t } from "../../lib/words";
import { Badge, Empty, Named, Problem, State, When, withCode } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import { Drawer, Paged } from "../../ui/layout";
import { stateOf, type MainTask } from "./types";

export function BoardList() {
  const empty = (
    <Empty icon={ListTodo} title={t("The board is empty")}>
      {withCode(t("Add a task, and a planner splits it for the executors. `crewd init --board` sets up such a team."))}
    </Empty>
  );
  return (
    <div class="card">
      <Paged<MainTask> path="board/tasks" empty={empty}>
        {(tasks) =>
          tasks.map((task) => (
            <a key={task.id} class="row" href={link("tasks", "board", task.id)}>
              <div class="grow">
                <strong>
                  <Named text={task.name} />
                </strong>
                <p class="hint clip">
                  <Named text={task.trouble || task.description} />
                </p>
              </div>
              {task.type === "recurring" && <Badge>{t("Round {0}", task.round)}</Badge>}
              <State is={stateOf(task)} />
              <When at={task.updated_utc} />
            </a>
          ))
        }
      </Paged>
    </div>
  );
}

export function NewTask() {
  const { send, busy, error } = useAction();
  const draft = {
    name: useDraft("new-task/name"),
    description: useDraft("new-task/description"),
    type: useDraft("new-task/type"),
    schedule: useDraft("new-task/schedule"),
  };
  const create = submitting((field) => {
    const fields = Object.fromEntries(Object.keys(draft).map((name) => [name, field(name)]));
    const go = goLater();
    send(actPath, act("create_task", fields), (task: MainTask) => {
      for (const each of Object.values(draft)) each.sent();
      go("tasks", "board", task.id);
    });
  });
  return (
    <Drawer title={t("New task")} back={link("tasks", "board")}>
      <form class="stack" onSubmit={create}>
        <label>
          {t("Name")} <input name="name" {...draft.name.field} required />
        </label>
        <label>
          {t("What is wanted")} <textarea name="description" {...draft.description.field} rows={6} />
        </label>
        <label>
          {t("Repeat")}
          <select name="type" {...draft.type.field} value={draft.type.text ?? "once"}>
            <option value="once">{t("Once")}</option>
            <option value="recurring">{t("In rounds")}</option>
          </select>
        </label>
        <label>
          {t("Schedule for later rounds")}{" "}
          <input name="schedule" {...draft.schedule.field} placeholder={t("Optional, such as 0 9 * * 1-5")} />
        </label>
        <div class="actions">
          <button class="primary" disabled={busy}>
            {t("Create task")}
          </button>
          <Problem text={error} />
        </div>
      </form>
    </Drawer>
  );
}
