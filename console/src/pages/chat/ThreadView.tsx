// A thread's messages, the tool steps between them, and the reply that is being written.
import { Square } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pathOf, withQuery } from "../../lib/api";
import { useCell } from "../../lib/cell";
import { useCrew } from "../../lib/crew";
import { previews, useAction, useQuery } from "../../lib/live";
import { useSenderName } from "../../lib/people";
import { link, useFilter, usePlace } from "../../lib/route";
import { t } from "../../lib/words";
import { Avatar, Logo, Markdown, Named, Problem, When } from "../../ui/basics";
import { Loaded } from "../../ui/layout";
import { StepView, TurnView } from "./Steps";
import type { Conversation, Message, Thread } from "./types";

const buttonStyles = ["", "primary", "danger"];

/** Says a chat command in the thread. Absent where the console cannot write. */
type Say = ((command: string) => void) | undefined;

interface MessageProps {
  channel: string;
  message: Message;
  local: boolean;
  say: Say;
  /** A search has led to it. */
  sought: boolean;
}

function MessageView({ channel, message, local, say, sought }: MessageProps) {
  const { author, agent, buttons } = message;
  const sender = useSenderName(message.name);
  const typedHere = author === "person" && local;
  const name = author === "daemon" ? "crewd" : typedHere ? t("You") : sender;
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (sought) article.current?.scrollIntoView({ block: "center" });
  }, [sought]);
  return (
    <article class={`message ${author}`} ref={article} aria-current={sought}>
      {author === "daemon" ? <Logo /> : <Avatar agent={agent} />}
      <div>
        <header>
          <strong>{author === "agent" ? <a href={link("agents", agent)}>{name}</a> : name}</strong>{" "}
          <a href={link("activity", "why", message.id)} title={t("What became of this message")}>
            <When at={message.at} />
          </a>
          {author === "person" && (
            <a class="follow" href={link("request", "message", channel, message.id)}>
              <small>{t("Follow")}</small>
            </a>
          )}
        </header>
        <div class={buttons.length > 0 ? "request" : undefined}>
          {typedHere ? (
            <p class="verbatim">
              <Named text={message.text} />
            </p>
          ) : (
            <Markdown text={message.text} />
          )}
          {say && buttons.length > 0 && (
            <div class="actions">
              {buttons.map(({ label, command, style }) => (
                <button key={command} class={buttonStyles[style]} onClick={() => say(command)}>
                  {label}
                </button>
              ))}
            </div>
          )}
        </div>
      </div>
    </article>
  );
}

/** Says that steps are missing after a message, and leads to the page that ends with them. */
function Cut({ next, turnTo }: { next?: Message; turnTo: (before: number) => void }) {
  return next ? (
    <button class="quiet" onClick={() => turnTo(next.sequence)}>
      {t("Earlier steps are left out. Show them")}
    </button>
  ) : (
    <p class="hint">{t("Earlier steps of this turn are left out.")}</p>
  );
}

export function ThreadView({ channel, thread }: { channel: Conversation; thread: string }) {
  const [before, setBefore] = usePlace("messages");
  const [sought, setSought] = useFilter("at");
  const query = useQuery<Thread>(withQuery(pathOf("conversations", channel.id, thread), { before, at: sought }));
  const local = channel.agent !== "";
  const { agents } = useCrew();
  const here = useCell(previews).filter((each) => each.channel === channel.id && each.thread === thread);
  const previewBy = (agent: string) => here.find(({ name }) => name === agents.find(({ id }) => id === agent)?.name);
  const action = useAction();
  const say: Say = local ? (text) => action.send(pathOf("chat", channel.name), { text, thread }) : undefined;
  const offered =
    (local ? query.data?.messages : [])?.flatMap(({ buttons }) => buttons.map(({ command }) => command)) ?? [];
  return (
    <>
      <div class="log" role="log" tabIndex={0}>
        <Loaded query={query}>
          {({ messages, steps, stepsCutAfter, turns, hasEarlier, hasLater }) => (
            <div class="messages">
              {hasEarlier && <button onClick={() => setBefore(messages[0]?.sequence)}>{t("Earlier messages")}</button>}
              {messages.map((message, index) => (
                <Fragment key={message.id}>
                  <MessageView
                    channel={channel.id}
                    message={message}
                    local={local}
                    say={say}
                    sought={message.id === sought}
                  />
                  {message.sequence === stepsCutAfter && <Cut next={messages[index + 1]} turnTo={setBefore} />}
                  {steps.map((step) => step.after === message.sequence && <StepView key={step.id} step={step} />)}
                </Fragment>
              ))}
              {hasLater ? (
                <button onClick={() => setSought("")}>{t("Back to the latest")}</button>
              ) : (
                turns.map((turn) => (
                  <TurnView
                    key={turn.id}
                    turn={turn}
                    preview={previewBy(turn.agent)?.text}
                    steps={steps}
                    offered={offered}
                  />
                ))
              )}
            </div>
          )}
        </Loaded>
      </div>
      {/* Outside the log, where a long reply cannot push it out of sight. */}
      <div class="thread-actions">
        <Problem text={action.error} />
        {say && Boolean(query.data?.turns.length) && (
          <button onClick={() => say("/stop")}>
            <Square /> {t("Stop")}
          </button>
        )}
      </div>
    </>
  );
}
