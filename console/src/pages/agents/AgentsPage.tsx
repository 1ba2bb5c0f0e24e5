// The routes are agents, agents/AGENT, and agents/-/ with board, schedules or new.
import { Plus } from "lucide-preact";
import { useMembers, type Member } from "../../lib/board";
import { useChannelNames } from "../../lib/channels";
import { useCrew, type Agent } from "../../lib/crew";
import { cost, count } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { link, type PageProps } from "../../lib/route";
import { t } from "../../lib/words";
import { Avatar, Badge, Facts } from "../../ui/basics";
import { Page, Tabs } from "../../ui/layout";
import { AgentDetails, autonomyOf } from "./AgentDetails";
import { BoardTeam } from "./BoardTeam";
import { NewAgent } from "./Editing";
import { Schedules } from "./Schedules";

interface Usage {
  agent: string;
  tokens: number;
  usd: number | null;
  unpricedTokens: number;
}

function AgentCard({ agent, place, usage, member }: { agent: Agent; place: string; usage?: Usage; member?: Member }) {
  const { status } = useCrew();
  const [working, paused] = [status?.turns, status?.pausedTurns].map((turns) =>
    turns?.some((turn) => turn.agent === agent.id),
  );
  const spent = usage && [t("{0} tokens", count(usage.tokens)), cost(usage.usd ?? 0, usage.unpricedTokens)];
  return (
    <a class="card item" href={link("agents", agent.id)}>
      <header>
        <Avatar agent={agent.id} />
        <div class="grow">
          <h2>{agent.name}</h2>
          <small>{place}</small>
        </div>
        {agent.modelTrouble ? (
          <Badge tone="bad">{t("No model")}</Badge>
        ) : working ? (
          <Badge tone="accent">{t("Working")}</Badge>
        ) : paused ? (
          <Badge tone="warning">{t("Paused")}</Badge>
        ) : (
          <Badge>{t("Idle")}</Badge>
        )}
      </header>
      <Facts
        of={{
          Role: [agent.role, member?.role].filter(Boolean).join(", ") || t("None"),
          Model: agent.model,
          Autonomy: autonomyOf(agent),
          "7 days": spent?.join(" · ") ?? t("No model calls"),
          Points: member && String(member.total_score),
        }}
      />
    </a>
  );
}

export function AgentsPage({ parts: [id, view] }: PageProps) {
  const { agents } = useCrew();
  const usage = useQuery<Usage[]>("usage?days=7&limit=1000").data ?? [];
  const members = useMembers();
  const memberFor = (agent: Agent) => members.find((member) => member.id === agent.id);
  const chosen = agents.find((agent) => agent.id === id);
  const tab = view === "board" ? "Board" : view === "schedules" ? "Schedules" : "Crew";
  const nameOf = useChannelNames();
  const placeOf = ({ bindings, channel }: Agent) =>
    bindings
      .map((binding) => nameOf(binding.slice(binding.lastIndexOf(" ") + 1)))
      .filter((name) => name !== "*")
      .join(", ") || t("{0} in the local chat", channel);
  return (
    <Page title={t("Agents")} lead={t("Who is in the crew, what they may do, and what they are told.")}>
      <div class="toolbar">
        <Tabs
          links={{
            Crew: link("agents"),
            Schedules: link("agents", "-", "schedules"),
            Board: link("agents", "-", "board"),
          }}
          current={tab}
        />
        {tab === "Crew" && (
          <a class="button primary" href={link("agents", "-", "new")}>
            <Plus /> {t("Add an agent")}
          </a>
        )}
      </div>
      {tab === "Board" && <BoardTeam members={members} />}
      {tab === "Schedules" && <Schedules />}
      {view === "new" && <NewAgent />}
      {tab === "Crew" && (
        <div class="agents">
          {agents.map((agent) => (
            <AgentCard
              key={agent.id}
              agent={agent}
              place={placeOf(agent)}
              usage={usage.find((row) => row.agent === agent.id)}
              member={memberFor(agent)}
            />
          ))}
        </div>
      )}
      {chosen && <AgentDetails agent={chosen} member={memberFor(chosen)} />}
    </Page>
  );
}
