// What waits for the owner, what is running, and what it costs.
import { useCrew, type Status, type Turn } from "../../lib/crew";
import { plural } from "../../lib/format";
import { link } from "../../lib/route";
import { t } from "../../lib/words";
import { Elapsed, Problem, State, Who, withCode } from "../../ui/basics";
import { Card, Page } from "../../ui/layout";
import { LeaveDemo } from "../settings/ConnectModel";
import { Budgets } from "./Budgets";
import { Charts } from "./Charts";
import { Decisions } from "./Decisions";

function TurnRow({ turn: { agent, since, channel, thread }, paused }: { turn: Turn; paused?: boolean }) {
  return (
    <a class="row" href={thread ? link("chat", channel, thread) : link("agents", agent)}>
      <Who agent={agent} />
      {paused ? <State is="paused" /> : <span class="dot accent pulse" />}
      <span class="grow" />
      <Elapsed since={since} />
    </a>
  );
}

function Running({ status: { turns, pausedTurns, inbox } }: { status: Status }) {
  const open = inbox.count > 0 && plural(inbox.count, "{0} open request", "{0} open requests");
  return (
    <Card title={t("Running now")} aside={<small>{open}</small>}>
      {turns.map((turn) => (
        <TurnRow key={turn.session} turn={turn} />
      ))}
      {pausedTurns.map((turn) => (
        <TurnRow key={turn.session} turn={turn} paused />
      ))}
      {turns.length === 0 && !open && <p class="hint">{t("Everyone is idle, which costs nothing.")}</p>}
    </Card>
  );
}

function Accounts({ status: { accounts, outbox } }: { status: Status }) {
  return (
    <Card
      title={t("Accounts")}
      aside={<small>{outbox.count > 0 && plural(outbox.count, "{0} post to send", "{0} posts to send")}</small>}
    >
      {accounts.map(({ id, state, cause }) => (
        <div key={id} class="row">
          <div class="grow">
            {id}
            <p class="hint">{cause}</p>
          </div>
          <State is={state} />
        </div>
      ))}
      {accounts.length === 0 && (
        <p class="hint">{withCode(t("None yet. `crewd init` brings the crew to your chat."))}</p>
      )}
    </Card>
  );
}

function troubles(status: Status): string[] {
  return [
    ...(status.storeTrouble ? [t("The database cannot be written: {0}", status.storeTrouble)] : []),
    ...status.configTrouble.map((cause) => t("The last good configuration is in force. {0}", cause)),
    ...status.agentsWithoutModel.map(({ id, cause }) => t("{0} has no model that it can call. {1}", id, cause)),
  ];
}

export function TodayPage() {
  const { status } = useCrew();
  return (
    <Page
      title={t("Today")}
      lead={new Date().toLocaleDateString(undefined, { weekday: "long", month: "long", day: "numeric" })}
    >
      {status && troubles(status).map((text) => <Problem key={text} text={text} />)}
      <LeaveDemo />
      <Charts />
      <div class="today">
        <Decisions />
        <div class="stack">
          {status && <Running status={status} />}
          {status && <Accounts status={status} />}
          <Budgets />
        </div>
      </div>
    </Page>
  );
}
