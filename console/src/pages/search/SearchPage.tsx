// One search over everything. The route is search?q=WORDS&kind=KIND.
import { Search } from "lucide-preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { withQuery } from "../../lib/api";
import { useQuery } from "../../lib/live";
import { go, link, route, useFilter } from "../../lib/route";
import { t } from "../../lib/words";
import { Empty } from "../../ui/basics";
import { SearchBox } from "../../ui/controls";
import { Card, Loaded, Page, Tabs } from "../../ui/layout";
import { kinds, MatchesOfKind, MatchRow, NoMatch, type Match } from "./Matches";

const shownOfEachKind = 5;

const searchField = () => document.querySelector<HTMLInputElement>(".finder input");
const linkToKind = (q: string, kind = "") => withQuery(link("search"), { q, kind });

/** "/" outside a field, or Ctrl-K or ⌘K anywhere, opens the search. The down and up arrows go through what it found. */
export function useSearchKeys() {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const inField = (event.target as Element).matches("input, textarea, select");
      if (event.ctrlKey || event.metaKey ? event.key !== "k" : event.key !== "/" || inField) return;
      event.preventDefault();
      if (route.get().parts[0] === "search") searchField()?.select();
      else go("search");
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

function moveFocus(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing) return;
  const stops = [...document.querySelectorAll<HTMLElement>(".finder input, .finder .match")];
  event.preventDefault();
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

function Everything({ query }: { query: string }) {
  const found = useQuery<Match[]>(withQuery("search", { words: query, limit: shownOfEachKind }));
  const group = (kind: string, title: string, matches: Match[]) => {
    const own = matches.filter((match) => match.kind === kind);
    const more = own[0]?.more && <a href={linkToKind(query, kind)}>{t("Show all")}</a>;
    return (
      own.length > 0 && (
        <Card key={kind} title={title} aside={more}>
          {own.map((match, index) => (
            <MatchRow key={index} match={match} query={query} />
          ))}
        </Card>
      )
    );
  };
  return (
    <Loaded query={found}>
      {(matches) => (
        <>
          {Object.entries(kinds).map(([kind, title]) => group(kind, t(title), matches))}
          {matches.length === 0 && <NoMatch />}
        </>
      )}
    </Loaded>
  );
}

export function SearchPage() {
  const [query, setQuery] = useFilter("q");
  const [kind] = useFilter("kind");
  useLayoutEffect(() => searchField()?.focus(), []);
  const tabs = Object.entries({ "": "All", ...kinds } as const);
  return (
    <Page title={t("Search")} lead={t("Press / on any page to come here.")}>
      <div class="stack finder" onKeyDown={moveFocus}>
        <SearchBox label={t("Search everything")} text={query} onSearch={setQuery} />
        <Tabs
          links={Object.fromEntries(tabs.map(([each, title]) => [title, linkToKind(query, each)]))}
          current={tabs.find(([each]) => each === kind)?.[1] ?? "All"}
        />
        {!query ? (
          <Empty icon={Search} title={t("Find anything")}>
            {t("The start of a word is enough, in English or Chinese.")}
          </Empty>
        ) : kind ? (
          <MatchesOfKind kind={kind} query={query} />
        ) : (
          <Everything query={query} />
        )}
      </div>
    </Page>
  );
}
