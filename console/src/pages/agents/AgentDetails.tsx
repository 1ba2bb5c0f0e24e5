import { pathOf, withQuery } from "../../lib/api";
import type { Member } from "../../lib/board";
import type { Agent } from "../../lib/crew";
import { kilobytes, plural } from "../../lib/format";
import { useAction, useQuery } from "../../lib/live";
import { link } from "../../lib/route";
import { t, type Phrase } from "../../lib/words";
import { Badge, Facts, Problem, State, When } from "../../ui/basics";
import { Drawer, Loaded, Section } from "../../ui/layout";
import { Rewards } from "./Rewards";

interface Job {
  id: string;
  name: string;
  schedule: string;
  state: string;
  nextRunAt: string | null;
}

const levels: Phrase[] = ["reads only", "works in its sandbox", "follows standing rules", "may ask for approval"];

export const autonomyOf = ({ level, onHost }: Agent) =>
  `L${String(level)}, ${t(onHost ? "runs commands on the host" : (levels[level] ?? "reads only"))}`;

const chips = (texts: string[]) =>
  texts.length > 0 && (
    <div class="chips">
      {texts.map((text) => (
        <code key={text}>{text}</code>
      ))}
    </div>
  );

function Schedules({ agent }: { agent: string }) {
  const jobs = useQuery<Job[]>(withQuery("cron", { agent })).data;
  const { send, busy, error } = useAction();
  return (
    <Section title={t("Schedules")}>
      {jobs?.map(({ id, name, schedule, state, nextRunAt }) => (
        <div key={id} class="actions">
          <div class="grow">
            {name}
            <p class="hint">{schedule}</p>
          </div>
          {state === "active" && nextRunAt ? <When at={nextRunAt} /> : <State is={state} />}
          {state !== "done" && (
            <button disabled={busy} onClick={() => send("cron/update", { id, job: { enabled: state !== "active" } })}>
              {t(state === "active" ? "Suspend" : "Resume")}
            </button>
          )}
        </div>
      ))}
      {jobs?.length === 0 && <p class="hint">{t("None. Ask the agent to schedule something.")}</p>}
      <Problem text={error} />
    </Section>
  );
}

function Prompt({ agent }: { agent: string }) {
  const query = useQuery<{ text: string; bytes: number }>(pathOf("agents", agent, "prompt"));
  return (
    <Section title={t("System prompt")} aside={query.data && <Badge>{kilobytes(query.data.bytes)}</Badge>}>
      <Loaded query={query}>{({ text }) => <pre>{text}</pre>}</Loaded>
    </Section>
  );
}

export function AgentDetails({ agent, member }: { agent: Agent; member?: Member }) {
  const rules = useQuery<{ rule: string }[]>(withQuery("rules", { agent: agent.id })).data ?? [];
  return (
    <Drawer title={agent.name} back={link("agents")}>
      <Problem text={agent.modelTrouble} />
      <Facts
        of={{
          Role: agent.role,
          "Delegates to": agent.delegatesTo.map((role) => (role === "*" ? t("anyone") : role)).join(", "),
          Model: agent.model,
          Fallbacks: agent.fallbacks.join(", "),
          Workspace: <code>{agent.workspace}</code>,
          Bindings: chips(agent.bindings),
          Autonomy: autonomyOf(agent),
          "Standing rules": rules.length > 0 && (
            <details>
              <summary>{plural(rules.length, "{0} rule", "{0} rules")}</summary>
              {chips(rules.map(({ rule }) => rule))}
            </details>
          ),
        }}
      />
      <Schedules agent={agent.id} />
      {member && (
        <Section title={t("Points")} aside={<strong>{member.total_score}</strong>}>
          <Rewards member={member.id} />
        </Section>
      )}
      <Prompt agent={agent.id} />
    </Drawer>
  );
}
