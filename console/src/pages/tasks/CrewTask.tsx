// One of the crew's tasks: its card, who delegated what, and what has been written about it.
import { useLayoutEffect } from "preact/hooks";
import { withQuery } from "../../lib/api";
import { useQuery } from "../../lib/live";
import { link, linkHere } from "../../lib/route";
import { t } from "../../lib/words";
import { Avatar, Badge, Facts, Named, Problem, prose, State, When, Who, withCode, type Parent } from "../../ui/basics";
import { Confirmed } from "../../ui/controls";
import { Drawer, Loaded, Section } from "../../ui/layout";
import { isFinished, taskTypes, type Task } from "./types";

interface Entry {
  id: number;
  at: string;
  nextActions: string;
}

interface Checkpoint extends Entry {
  progress: number | null;
  completed: string;
  inProgress: string;
  blocked: string;
}

interface Closeout extends Entry {
  signal: number | null;
  result: string;
  decisions: string;
  pitfalls: string;
}

interface Review {
  id: number;
  reviewer: string;
  verdict: string;
  notes: string;
  findings: Record<string, string>;
}

const largestTree = 1000;
const mostRecords = 200;

function Tree({ family, parent, current }: { family: Task[]; parent: number | null; current: number }) {
  const children = family.filter((task) => task.parent === parent);
  if (children.length === 0) return null;
  return (
    <ul class="tree">
      {children.map(({ id, agent, title, state }) => (
        <li key={id}>
          <a class="row" href={linkHere("tasks", "crew", id)} aria-current={id === current && "page"}>
            <Avatar agent={agent} />
            <span class="clip grow">
              <Named text={title} />
            </span>
            <State is={state} />
          </a>
          <Tree family={family} parent={id} current={current} />
        </li>
      ))}
    </ul>
  );
}

function useRecords(task: number) {
  const closeouts = useQuery<Closeout[]>(withQuery("closeouts", { task, limit: mostRecords })).data ?? [];
  const reviews = useQuery<Review[]>(withQuery("reviews", { task, limit: mostRecords })).data ?? [];
  const checkpoints = useQuery<Checkpoint[]>(withQuery("checkpoints", { task, limit: mostRecords })).data ?? [];
  return { closeouts, reviews, checkpoints };
}

function Records({ closeouts, reviews, checkpoints }: ReturnType<typeof useRecords>) {
  return (
    <>
      {closeouts.map(({ id, signal, result, decisions, pitfalls, nextActions }) => (
        <Section
          key={id}
          title={t("Closeout")}
          aside={signal !== null && <Badge>{t("Signal {0} of 3", signal)}</Badge>}
        >
          <Facts
            of={{
              Result: prose(result),
              Decisions: prose(decisions),
              Pitfalls: prose(pitfalls),
              Next: prose(nextActions),
            }}
          />
        </Section>
      ))}
      {reviews.map(({ id, reviewer, verdict, notes, findings }) => (
        <Section key={id} title={t("Review by {0}", reviewer)} aside={<State is={verdict} />}>
          <Facts of={{ ...findings, Notes: prose(notes) }} />
        </Section>
      ))}
      {checkpoints.length > 0 && (
        <Section title={t("Checkpoints")}>
          <ol class="timeline">
            {checkpoints.map(({ id, at, progress, completed, inProgress, blocked, nextActions }) => (
              <li key={id}>
                <strong>{progress === null ? t("Checkpoint") : `${String(progress)}%`}</strong> <When at={at} />
                <Facts
                  of={{
                    Done: prose(completed),
                    Doing: prose(inProgress),
                    Blocked: prose(blocked),
                    Next: prose(nextActions),
                  }}
                />
              </li>
            ))}
          </ol>
        </Section>
      )}
      {[closeouts, reviews, checkpoints].some(({ length }) => length === mostRecords) && (
        <p class="hint">{t("Only the latest {0} of each kind are shown.", mostRecords)}</p>
      )}
    </>
  );
}

function Details({ task, family, children }: Parent & { task: Task; family: Task[] }) {
  return (
    <>
      <div class="actions">
        <a href={link("agents", task.agent)}>
          <Who agent={task.agent} />
        </a>
        <State is={task.state} />
        <Badge>{t(taskTypes[task.type])}</Badge>
        <span class="grow" />
        <a href={link("request", "task", task.id)}>{t("Follow the request")}</a>
        {task.thread && <a href={link("chat", task.channel, task.thread)}>{t("Open thread")}</a>}
      </div>
      <Facts
        of={{
          Note: prose(task.note),
          Objective: prose(task.objective),
          "Done when": prose(task.doneWhen),
          Risks: prose(task.risks),
          Next: prose(task.nextAction),
          Rollback: prose(task.rollback),
          Deadline: task.deadline && <When at={task.deadline} />,
          "Still owes": task.owes,
          TID: <code>{task.tid}</code>,
        }}
      />
      {family.length > 1 && (
        <Section title={t("Delegation")}>
          <Tree family={family} parent={null} current={task.id} />
          {family.length >= largestTree && (
            <p class="hint">
              {withCode(
                t(
                  "Only {0} tasks of this tree are shown. `crewd tasks --family {1} --limit 100000` lists all.",
                  largestTree,
                  task.id,
                ),
              )}
            </p>
          )}
        </Section>
      )}
      {children}
      {!isFinished(task.state) && (
        <Confirmed
          key={task.id}
          path="tasks/cancel"
          body={{ id: task.id }}
          question={t("This also ends what it has delegated.")}
        >
          {t("Cancel task")}
        </Confirmed>
      )}
    </>
  );
}

export function CrewTask({ id }: { id: number }) {
  const query = useQuery<Task[]>(withQuery("tasks", { family: id, limit: largestTree }));
  // Asked for beside the task, not after it.
  const records = useRecords(id);
  const task = query.data?.find((each) => each.id === id);
  // What can be done about one of the board's tasks is on its own page.
  const onBoard = /^board:(.+)/.exec(task?.session ?? "")?.[1];
  useLayoutEffect(() => {
    if (onBoard) location.replace(link("tasks", "board", onBoard));
  }, [onBoard]);
  return (
    <Drawer title={task?.title ?? t("Task")} back={linkHere("tasks")}>
      <Loaded query={query}>
        {(family) =>
          task ? (
            <Details task={task} family={family}>
              <Records {...records} />
            </Details>
          ) : (
            <Problem text={t("There is no such task.")} />
          )
        }
      </Loaded>
    </Drawer>
  );
}
