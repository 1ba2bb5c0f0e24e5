// The routes are knowledge and knowledge/changes.
import { BookOpen, SearchX } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { withQuery } from "../../lib/api";
import { words } from "../../lib/format";
import { useAction } from "../../lib/live";
import { link, useFilter, type PageProps } from "../../lib/route";
import { t } from "../../lib/words";
import { Badge, Empty, Facts, Markdown, prose, type Tone } from "../../ui/basics";
import { SearchBox } from "../../ui/controls";
import { Page, Paged, Tabs } from "../../ui/layout";
import { Changes } from "./Changes";

interface Lesson {
  kind: string;
  text: string;
  scope: string;
  source: string;
  /** The task that the source cites. */
  task: number | null;
  counterExample: string;
  exception: string;
  path: string;
}

const tones: Record<string, Tone> = { scar: "bad", pattern: "accent", principle: "warning" };

/** A source that cites no task, and holds no link of its own, is looked for by its words. */
function Source({ text, task }: { text: string; task: number | null }) {
  if (task === null && /https?:\/\//.test(text)) return <Markdown text={text} />;
  return <a href={task === null ? withQuery(link("search"), { q: text }) : link("tasks", "crew", task)}>{text}</a>;
}

function lessonList(lessons: Lesson[]) {
  return lessons.map(({ kind, text, scope, source, task, counterExample, exception, path }, index) => (
    <article key={index} class="item lesson">
      <span>
        <Badge tone={tones[kind]}>{words(kind)}</Badge>
      </span>
      <Markdown text={text} />
      <Facts
        of={{
          Applies: prose(scope),
          "Counter-example": prose(counterExample),
          Except: prose(exception),
          Source: source && <Source text={source} task={task} />,
          File: <code title={path}>{path.split("/").slice(-3).join("/")}</code>,
        }}
      />
    </article>
  ));
}

function Found({ text }: { text: string }) {
  const nothing = (
    <Empty icon={SearchX} title={t("Nothing matches")}>
      {t("Try other words. Any one of them is enough.")}
    </Empty>
  );
  return (
    <Paged<Lesson> path="knowledge/search" filter={{ words: text }} size={25} empty={nothing}>
      {lessonList}
    </Paged>
  );
}

function Latest() {
  const empty = (
    <Empty icon={BookOpen} title={t("No lessons yet")}>
      {t("When a task closes with signal 2 or 3, the knowledge officer writes down what it taught.")}
    </Empty>
  );
  return (
    <Paged<Lesson> path="knowledge" size={25} empty={empty}>
      {lessonList}
    </Paged>
  );
}

export function KnowledgePage({ parts: [view] }: PageProps) {
  const [text, setText] = useFilter("q");
  const { send } = useAction();
  // The files are the truth, and someone may have edited them.
  useEffect(() => send("knowledge/index", {}), []);
  const changes = view === "changes";
  return (
    <Page title={t("Knowledge")} lead={t("What the crew has learned, and how it has changed its own instructions.")}>
      <div class="toolbar">
        <Tabs
          links={{ Lessons: link("knowledge"), "Self-updates": link("knowledge", "changes") }}
          current={changes ? "Self-updates" : "Lessons"}
        />
        {!changes && <SearchBox label={t("Search the lessons")} text={text} onSearch={setText} />}
      </div>
      <div class="card">{changes ? <Changes /> : text ? <Found text={text} /> : <Latest />}</div>
    </Page>
  );
}
