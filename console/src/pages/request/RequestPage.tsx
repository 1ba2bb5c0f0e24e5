// One request, from the message that asked to its result. The routes are request/ID, request/task/TASK and
// request/message/CHANNEL/MESSAGE.
import { pathOf, withQuery } from "../../lib/api";
import { cost, count } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { useSenderName } from "../../lib/people";
import { link, type PageProps } from "../../lib/route";
import { language, t } from "../../lib/words";
import { Markdown, Named, State, When, Who } from "../../ui/basics";
import { Card, Loaded, Page } from "../../ui/layout";
import { DecisionView, type Decision } from "../today/Decisions";
import { Files } from "./Files";
import { Timeline } from "./Timeline";

interface Cost {
  tokens: number;
  usd: number;
  unpricedTokens: number;
}

interface Part {
  id: number;
  depth: number;
  agent: string;
  title: string;
  standing: string;
  approval: string;
  trouble: string;
  channel: string;
  thread: string;
  task: number | null;
  cost: Cost;
}

interface Request {
  title: string;
  sender: string;
  at: string;
  cost: Cost;
  parts: Part[];
}

const spent = ({ tokens, usd, unpricedTokens }: Cost) =>
  `${t("{0} tokens", count(tokens))} · ${cost(usd, unpricedTokens)}`;

function PartView({ part }: { part: Part }) {
  return (
    <article class="item part" style={{ "--depth": Math.min(part.depth, 4) }}>
      <header>
        <a class="grow" href={link("agents", part.agent)}>
          <Who agent={part.agent} />
        </a>
        <State is={part.standing} />
      </header>
      {part.depth > 0 && <Named text={part.title} />}
      {part.trouble && <Markdown text={part.trouble} />}
      <footer>
        <small class="grow">{spent(part.cost)}</small>
        {part.task !== null && <a href={link("tasks", "crew", part.task)}>{t("Task")}</a>}
        {part.thread && <a href={link("chat", part.channel, part.thread)}>{t("Thread")}</a>}
      </footer>
    </article>
  );
}

function Waiting({ parts }: { parts: Part[] }) {
  const isOurs = ({ kind, id, channel, thread }: Decision) =>
    parts.some((part) =>
      kind === "approval"
        ? part.approval === id
        : part.standing !== "done" && thread !== "" && part.channel === channel && part.thread === thread,
    );
  const decisions = useQuery<Decision[]>(withQuery("inbox", { limit: 1000, language })).data?.filter(isOurs) ?? [];
  if (decisions.length === 0) return null;
  return (
    <Card title={t("Waiting for you")}>
      {decisions.map((decision) => (
        <DecisionView key={decision.kind + decision.id} decision={decision} />
      ))}
    </Card>
  );
}

function RequestView({ path, request: { title, sender, at, cost, parts } }: { path: string; request: Request }) {
  const heading = (
    <span class="clamp">
      <Named text={title || t("Request")} />
    </span>
  );
  const lead = (
    <>
      {useSenderName(sender)} <When at={at} /> · {spent(cost)}
    </>
  );
  return (
    <Page title={heading} lead={lead} aside={parts[0] && <State is={parts[0].standing} />}>
      <Waiting parts={parts} />
      <div class="today">
        <Timeline path={path} />
        <div class="stack">
          <Card title={t("Who did what")}>
            {parts.map((part) => (
              <PartView key={part.id} part={part} />
            ))}
          </Card>
          <Files path={path} />
        </div>
      </div>
    </Page>
  );
}

export function RequestPage({ parts: [first = "", place, message] }: PageProps) {
  const sought = first === "task" ? { task: place } : { channel: place, message };
  const found = useQuery<{ id: number }>(place === undefined ? null : withQuery("requests", sought));
  const id = place === undefined ? first : found.data?.id;
  const path = pathOf("requests", id ?? "");
  const query = useQuery<Request>(id === undefined ? null : path);
  if (query.data) return <RequestView path={path} request={query.data} />;
  return (
    <Page title={t("Request")} lead="">
      <Loaded query={{ error: found.error ?? query.error }}>{() => null}</Loaded>
    </Page>
  );
}
