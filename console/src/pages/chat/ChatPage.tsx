// Channels, their threads, and one thread. The route is chat/CHANNEL/THREAD, where the thread may be "new".
import { ArrowLeft, Hash, MessagesSquare, SquarePen } from "lucide-preact";
import { pathOf, withQuery } from "../../lib/api";
import { useAgentName } from "../../lib/crew";
import { plural } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { link, usePlace, type PageProps } from "../../lib/route";
import { t } from "../../lib/words";
import { Empty, Named, When } from "../../ui/basics";
import { Loaded } from "../../ui/layout";
import { Composer } from "./Composer";
import { ThreadView } from "./ThreadView";
import type { Conversation, ThreadSummary } from "./types";

function Channels({ title, list, current }: { title: string; list: Conversation[]; current: Conversation }) {
  if (list.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      {list.map(({ id, name }) => (
        <a key={id} href={link("chat", id)} aria-current={id === current.id && "page"}>
          <Hash /> <span class="clip">{name || id}</span>
        </a>
      ))}
    </>
  );
}

function Threads({ channel, current }: { channel: Conversation; current: string }) {
  const [before, setBefore] = usePlace("threads");
  const query = useQuery<{ threads: ThreadSummary[]; hasEarlier: boolean }>(
    withQuery(pathOf("conversations", channel.id), { before }),
  );
  return (
    <Loaded query={query}>
      {({ threads, hasEarlier }) => (
        <nav aria-label={t("Threads")}>
          {before !== undefined && (
            <button class="quiet" onClick={() => setBefore(undefined)}>
              {t("Back to the latest")}
            </button>
          )}
          {threads.map(({ id, at, title, replies }) => (
            <a
              key={id}
              href={withQuery(link("chat", channel.id, id), { "from.threads": before })}
              aria-current={id === current && "page"}
            >
              <span class="clamp">
                <Named text={title} />
              </span>
              <small>
                <When at={at} /> · {plural(replies, "{0} reply", "{0} replies")}
              </small>
            </a>
          ))}
          {threads.length === 0 && <p class="hint">{t("No threads yet.")}</p>}
          {hasEarlier && (
            <button class="quiet" onClick={() => setBefore(threads.at(-1)?.sequence)}>
              {t("Older threads")}
            </button>
          )}
        </nav>
      )}
    </Loaded>
  );
}

function Start({ channel }: { channel: Conversation }) {
  const name = useAgentName(channel.agent);
  return (
    <div class="log">
      {channel.agent ? (
        <Empty icon={MessagesSquare} title={t("Start a thread with {0}", name)}>
          {t("Ask a question or hand over some work. Each thread is one task, with a context of its own.")}
        </Empty>
      ) : (
        <Empty icon={MessagesSquare} title={t("Choose a thread")}>
          {t("This is what the crew has heard and said in this channel.")}
        </Empty>
      )}
    </div>
  );
}

function Chat({ all, channel, chosen }: { all: Conversation[]; channel: Conversation; chosen: string }) {
  const thread = chosen === "new" ? "" : chosen;
  const name = `#${channel.name || channel.id}`;
  return (
    <div class={chosen ? "chat in-thread" : "chat"}>
      <nav class="channels" aria-label={t("Channels")}>
        <Channels title={t("Local")} list={all.filter(({ agent }) => agent)} current={channel} />
        <Channels title={t("Connected")} list={all.filter(({ agent }) => !agent)} current={channel} />
      </nav>
      <section class="threads">
        <header>
          <h1 class="clip">{name}</h1>
          {channel.agent && (
            <a class="button" href={link("chat", channel.id, "new")}>
              <SquarePen /> {t("New thread")}
            </a>
          )}
        </header>
        <Threads key={channel.id} channel={channel} current={thread} />
      </section>
      <section class="thread" key={`${channel.id}/${thread}`}>
        <header>
          <a class="button quiet icon" href={link("chat", channel.id)} aria-label={t("Back to the threads")}>
            <ArrowLeft />
          </a>
          <h2>{t(thread ? "Thread" : "New thread")}</h2>
          <small>{name}</small>
        </header>
        {thread ? <ThreadView channel={channel} thread={thread} /> : <Start channel={channel} />}
        {channel.agent ? (
          <Composer channel={channel} thread={thread} />
        ) : (
          <p class="hint">{t("Reply to this where it was said.")}</p>
        )}
      </section>
    </div>
  );
}

export function ChatPage({ parts: [id, chosen = ""] }: PageProps) {
  return (
    <Loaded query={useQuery<Conversation[]>("conversations")}>
      {(all) => {
        const channel = id ? (all.find((each) => each.id === id) ?? { id, name: "", agent: "" }) : all[0];
        return channel && <Chat all={all} channel={channel} chosen={chosen} />;
      }}
    </Loaded>
  );
}
