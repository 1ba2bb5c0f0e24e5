// What `crewd search` finds, with a link to each.
import { SearchX } from "lucide-preact";
import { withQuery } from "../../lib/api";
import { words } from "../../lib/format";
import { useNamed } from "../../lib/people";
import { link, linkHere, route } from "../../lib/route";
import { t } from "../../lib/words";
import { Avatar, Empty, When } from "../../ui/basics";
import { Paged } from "../../ui/layout";

export const kinds = {
  agent: "Agents",
  task: "Tasks",
  closeout: "Closeouts",
  lesson: "Lessons",
  message: "Messages",
  transcript: "From OpenClaw",
} as const;

export interface Match {
  kind: keyof typeof kinds;
  id: string | number;
  at: string | null;
  title: string;
  text: string;
  agent: string;
  task: number | null;
  /** There are others of its kind. */
  more: boolean;
  channel: string;
  thread: string;
}

function linkTo({ kind, id, agent, task, channel, thread }: Match, query: string): string {
  if (task !== null)
    return route.get().parts[0] === "tasks" ? linkHere("tasks", "crew", task) : link("tasks", "crew", task);
  if (kind === "agent" || kind === "transcript") return link("agents", agent);
  return kind === "lesson"
    ? withQuery(link("knowledge"), { q: query })
    : withQuery(link("chat", channel, thread), { at: id });
}

/** The text, with the words that were looked for marked. */
function Marked({ text, query }: { text: string; query: string }) {
  const sought = query.match(/[\p{L}\p{N}]+/gu) ?? [];
  const parts = useNamed(text).split(new RegExp(`(?<![a-z\\d])(${sought.join("|")})`, "i"));
  return <>{parts.map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part))}</>;
}

export function MatchRow({ match, query }: { match: Match; query: string }) {
  return (
    <a class="row match" href={linkTo(match, query)}>
      <Avatar agent={match.agent} />
      <div class="grow">
        <strong>{match.kind === "lesson" ? words(match.title) : <Marked text={match.title} query={query} />}</strong>
        <p class="hint clamp">
          <Marked text={match.text} query={query} />
        </p>
      </div>
      {match.at && <When at={match.at} />}
    </a>
  );
}

export function NoMatch() {
  return (
    <Empty icon={SearchX} title={t("Nothing matches")}>
      {t("Each word must begin a word of what is found. Try fewer, or shorter ones.")}
    </Empty>
  );
}

export function MatchesOfKind({ kind, query }: { kind: string; query: string }) {
  return (
    <div class="card">
      <Paged<Match> path="search" filter={{ words: query, kind }} size={25} empty={<NoMatch />}>
        {(matches) =>
          matches.map((match) => <MatchRow key={`${match.channel}/${String(match.id)}`} match={match} query={query} />)
        }
      </Paged>
    </div>
  );
}
