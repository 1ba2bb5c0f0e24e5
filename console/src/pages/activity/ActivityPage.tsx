// The routes are activity, activity/why/MESSAGE and activity/audit.
import { Inbox, ShieldCheck } from "lucide-preact";
import { words } from "../../lib/format";
import { useSenderName } from "../../lib/people";
import { go, link, linkHere, useFilter, type PageProps } from "../../lib/route";
import { t, translated } from "../../lib/words";
import { Badge, Empty, Exact, Named, State, When, Who, withCode } from "../../ui/basics";
import { AgentFilter, SearchBox } from "../../ui/controls";
import { Page, Paged, Tabs } from "../../ui/layout";
import { Why } from "./Why";

interface Heard {
  id: number;
  at: string;
  account: string;
  channel: string;
  channelName: string;
  message: string;
  sender: string;
  text: string;
  reason: string;
  woke: boolean;
  outcome: string;
  cause: string;
  agent: string;
}

interface Audited {
  at: string;
  agent: string;
  level: number;
  tool: string;
  authority: string;
  detail: string;
}

function Sender({ sender }: { sender: string }) {
  return <strong>{useSenderName(sender)}</strong>;
}

function Messages() {
  const empty = (
    <Empty icon={Inbox} title={t("No messages yet")}>
      {t("Each message is listed here with what was decided.")} <a href={link("chat")}>{t("Say something")}</a>
    </Empty>
  );
  return (
    <Paged<Heard> path="messages" empty={empty}>
      {(rows) =>
        rows.map((row) => (
          <a key={row.id} class="row heard" href={linkHere("activity", "why", row.message)}>
            <When at={row.at} />
            <span class="clip">
              #{row.channelName || row.channel} <small>{row.account}</small>
            </span>
            <span class="clip said">
              <Sender sender={row.sender} />{" "}
              {row.text ? <Named text={row.text} /> : <small>{t("The text was not kept.")}</small>}
              {row.cause && <small class="clip">{translated(row.cause)}</small>}
            </span>
            <span>{row.outcome ? <State is={row.outcome} /> : <Badge>{words(row.reason)}</Badge>}</span>
            <span class="clip">{row.woke && <Who agent={row.agent} />}</span>
          </a>
        ))
      }
    </Paged>
  );
}

function Audit({ agent }: { agent: string }) {
  const empty = (
    <Empty icon={ShieldCheck} title={t("Nothing on record")}>
      {withCode(
        t("An action is listed here when a standing rule or an owner allowed it. `crewd rules` lists the rules."),
      )}
    </Empty>
  );
  return (
    <Paged<Audited> path="audit" filter={{ agent }} empty={empty}>
      {(rows) =>
        rows.map((row, index) => (
          <div key={index} class="item">
            <header>
              <Who agent={row.agent} />
              <Badge tone={row.level > 2 ? "warning" : "plain"}>{`L${String(row.level)}`}</Badge>
              <code>{row.tool}</code>
              <small class="grow">
                <Named text={row.authority} />
              </small>
              <When at={row.at} />
            </header>
            <Exact text={row.detail} />
          </div>
        ))
      }
    </Paged>
  );
}

export function ActivityPage({ parts: [view, message] }: PageProps) {
  const [agent, setAgent] = useFilter("agent");
  const audit = view === "audit";
  return (
    <Page
      title={t("Activity")}
      lead={t("Every message with what was decided about it, and every action that needed permission.")}
    >
      <div class="toolbar">
        <Tabs
          links={{ Messages: link("activity"), Audit: link("activity", "audit") }}
          current={audit ? "Audit" : "Messages"}
        />
        {audit ? (
          <AgentFilter value={agent} onChange={setAgent} />
        ) : (
          <SearchBox
            label={t("Paste a message's link to see why")}
            onEnter
            onSearch={(text) => text && go("activity", "why", text)}
          />
        )}
      </div>
      <div class="card">{audit ? <Audit agent={agent} /> : <Messages />}</div>
      {view === "why" && message && <Why message={message} />}
    </Page>
  );
}
