// The routes are tasks/crew/TASK, tasks/board/TASK/SUB-TASK with each of their beginnings, and tasks/new.
import { Plus } from "lucide-preact";
import { link, useFilter, type PageProps } from "../../lib/route";
import { t } from "../../lib/words";
import { AgentFilter, SearchBox } from "../../ui/controls";
import { Page, Tabs } from "../../ui/layout";
import { MatchesOfKind } from "../search/Matches";
import { BoardList, NewTask } from "./BoardList";
import { BoardTask } from "./BoardTask";
import { CrewColumns } from "./CrewColumns";
import { CrewTask } from "./CrewTask";

export function TasksPage({ parts: [view = "crew", id, subTask] }: PageProps) {
  const [agent, setAgent] = useFilter("agent");
  const [query, setQuery] = useFilter("q");
  const crew = view === "crew";
  return (
    <Page
      title={t("Tasks")}
      lead={
        crew
          ? t("What each thread is working on, and what it still owes.")
          : t("Planned work, split into sub-tasks and reviewed.")
      }
    >
      <div class="toolbar">
        <Tabs links={{ Crew: link("tasks"), Board: link("tasks", "board") }} current={crew ? "Crew" : "Board"} />
        {crew ? (
          <div class="actions filters">
            {!query && <AgentFilter value={agent} onChange={setAgent} />}
            <SearchBox label={t("Search the tasks")} text={query} onSearch={setQuery} />
          </div>
        ) : (
          <a class="button primary" href={link("tasks", "new")}>
            <Plus /> {t("New task")}
          </a>
        )}
      </div>
      {/* First, so that its requests do not wait behind those of the columns. */}
      {crew && id && <CrewTask id={Number(id)} />}
      {crew && (query ? <MatchesOfKind kind="task" query={query} /> : <CrewColumns agent={agent} />)}
      {!crew && (id ? <BoardTask id={id} subTask={subTask} /> : <BoardList />)}
      {view === "new" && <NewTask />}
    </Page>
  );
}
