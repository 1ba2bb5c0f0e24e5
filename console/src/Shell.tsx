// The frame around every page.
import {
  Activity,
  BookOpen,
  LogOut,
  MessagesSquare,
  Search,
  Settings,
  SquareKanban,
  SunMoon,
  Sunrise,
  Users,
} from "lucide-preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf, signedIn } from "./lib/api";
import { useCell } from "./lib/cell";
import { Crew, type Agent, type Status } from "./lib/crew";
import { dropDrafts } from "./lib/drafts";
import { connected, useAction, useLiveUpdates, useQuery } from "./lib/live";
import { link, type PageProps } from "./lib/route";
import { t } from "./lib/words";
import { ActivityPage } from "./pages/activity/ActivityPage";
import { AgentsPage } from "./pages/agents/AgentsPage";
import { ChatPage } from "./pages/chat/ChatPage";
import { KnowledgePage } from "./pages/knowledge/KnowledgePage";
import { RequestPage } from "./pages/request/RequestPage";
import { SearchPage, useSearchKeys } from "./pages/search/SearchPage";
import { SettingsPage } from "./pages/settings/SettingsPage";
import { TasksPage } from "./pages/tasks/TasksPage";
import { TodayPage } from "./pages/today/TodayPage";
import { Logo, Problem, type Parent } from "./ui/basics";
import { Loaded } from "./ui/layout";

const pages = [
  { name: "today", title: "Today", Icon: Sunrise, View: TodayPage },
  { name: "search", title: "Search", Icon: Search, View: SearchPage },
  { name: "chat", title: "Chat", Icon: MessagesSquare, View: ChatPage },
  { name: "tasks", title: "Tasks", Icon: SquareKanban, View: TasksPage },
  { name: "knowledge", title: "Knowledge", Icon: BookOpen, View: KnowledgePage },
  { name: "agents", title: "Agents", Icon: Users, View: AgentsPage },
  { name: "activity", title: "Activity", Icon: Activity, View: ActivityPage },
  { name: "settings", title: "Settings", Icon: Settings, View: SettingsPage },
] as const;

/** Reached only by links. */
const requestPage = { name: "request", title: "Request", View: RequestPage } as const;

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("theme") ?? "";

/** Switching back returns to following the system. */
function switchTheme() {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.style.colorScheme = root.style.colorScheme === opposite ? "" : opposite;
  localStorage.setItem("theme", root.style.colorScheme);
}

/** A page that fails leaves the rest of the console usable. */
function Contained({ children }: Parent) {
  const failure: unknown = useErrorBoundary((error) => reportError(error))[0];
  return failure ? <Problem text={t("This page cannot be shown: {0}", messageOf(failure))} /> : <>{children}</>;
}

function Tools() {
  const online = useCell(connected);
  const { send, error } = useAction();
  const leave = () => {
    dropDrafts();
    signedIn.set(false);
  };
  return (
    <div class="tools">
      <span role="status">
        <span class={online ? "dot good" : "dot bad"} /> {online ? t("Live") : t("Reconnecting…")}
      </span>
      <button
        class="quiet icon"
        aria-label={t("Switch between light and dark")}
        title={t("Light or dark")}
        onClick={switchTheme}
      >
        <SunMoon />
      </button>
      <button
        class="quiet icon"
        aria-label={t("Sign out")}
        title={t("Sign out")}
        onClick={() => send("console/sign-out", {}, leave)}
      >
        <LogOut />
      </button>
      <Problem text={error && t("You are still signed in. {0}", error)} />
    </div>
  );
}

export function Shell({ page, parts }: PageProps & { page: string }) {
  useLiveUpdates();
  useSearchKeys();
  const agents = useQuery<Agent[]>("agents");
  const status = useQuery<Status>("status").data;
  const current = [...pages, requestPage].find(({ name }) => name === page) ?? pages[0];
  useEffect(() => {
    document.title = `${t(current.title)} · crewd`;
  }, [current]);
  return (
    <div class="shell">
      <a class="brand" href={link("today")}>
        <Logo /> crewd
      </a>
      <nav aria-label={t("Pages")}>
        {pages.map(({ name, title, Icon }) => (
          <a key={name} href={link(name)} aria-current={name === current.name && "page"}>
            <Icon /> {t(title)}
          </a>
        ))}
      </nav>
      <main key={current.name}>
        <Loaded query={agents}>
          {(crew) => (
            <Crew.Provider value={{ agents: crew, status }}>
              <Contained>
                <current.View parts={parts} />
              </Contained>
            </Crew.Provider>
          )}
        </Loaded>
      </main>
      <Tools />
    </div>
  );
}
