// What `crewd why` tells of one message.
import { withQuery } from "../../lib/api";
import { clockTime, words } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { link, linkHere } from "../../lib/route";
import { t, translated } from "../../lib/words";
import { Badge, Facts, Named, prose, State, Who } from "../../ui/basics";
import { Drawer, Loaded, Section } from "../../ui/layout";
import { Remedy } from "./Remedy";

const steps = {
  sentAt: "Sent",
  decidedAt: "Decided",
  startedAt: "Turn started",
  finishedAt: "Turn finished",
  settledAt: "Reply settled",
} as const;

interface Trace extends Record<keyof typeof steps, string | null> {
  account: string;
  channel: string;
  message: string;
  reason: string;
  explanation: string;
  detail: string;
  rule: string;
  binding: string;
  agent: string;
  session: string;
  outcome: string;
  cause: string;
  modelError: string;
  delivery: string | null;
}

function TraceView({ trace }: { trace: Trace }) {
  return (
    <Section
      title={t("Account {0}", trace.account)}
      aside={trace.outcome ? <State is={trace.outcome} /> : <Badge>{words(trace.reason)}</Badge>}
    >
      <p>
        <Named text={`${translated(trace.explanation)} ${translated(trace.detail)}`} />
      </p>
      <Facts
        of={{
          Cause: prose(translated(trace.cause)),
          "The model's error": trace.modelError && <p class="verbatim">{trace.modelError}</p>,
          Setting: trace.rule && <code>{trace.rule}</code>,
          Binding: trace.binding && <code>{trace.binding}</code>,
          Agent: trace.agent && (
            <a href={link("agents", trace.agent)}>
              <Who agent={trace.agent} />
            </a>
          ),
          Session: trace.session && <code>{trace.session}</code>,
          // Where the turn failed, what was delivered is only the notice of that.
          Reply: trace.outcome === "answered" && trace.delivery && <State is={trace.delivery} />,
        }}
      />
      <Remedy refusal={trace} />
      <ol class="timeline">
        {Object.entries(steps).map(([key, label]) => {
          const at = trace[key as keyof typeof steps];
          return (
            at && (
              <li key={key}>
                {t(label)} <time dateTime={at}>{clockTime(at)}</time>
              </li>
            )
          );
        })}
      </ol>
      {(trace.outcome || trace.reason === "own_message") && (
        <a href={link("chat", trace.channel, trace.message)}>{t("Open the thread")}</a>
      )}
      {trace.outcome && (
        <a href={link("request", "message", trace.channel, trace.message)}>{t("Follow the request")}</a>
      )}
    </Section>
  );
}

export function Why({ message }: { message: string }) {
  return (
    <Drawer title={t("What became of this message")} back={linkHere("activity")}>
      <Loaded query={useQuery<Trace[]>(withQuery("why", { message }))}>
        {(traces) => traces.map((trace) => <TraceView key={trace.account + trace.channel} trace={trace} />)}
      </Loaded>
    </Drawer>
  );
}
