import { pathOf, withQuery } from "../../lib/api";
import type { Member } from "../../lib/board";
import { useChannelNames } from "../../lib/channels";
import type { Agent } from "../../lib/crew";
import { kilobytes, plural } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { link } from "../../lib/route";
import { t, type Phrase } from "../../lib/words";
import { Badge, Facts, Problem } from "../../ui/basics";
import { Drawer, Loaded, Section } from "../../ui/layout";
import { ModelForm, RoleFiles } from "./Editing";
import { Rewards } from "./Rewards";
import { Jobs } from "./Schedules";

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

function Prompt({ agent }: { agent: string }) {
  const query = useQuery<{ text: string; bytes: number }>(pathOf("agents", agent, "prompt"));
  return (
    <Section title={t("System prompt")} aside={query.data && <Badge>{kilobytes(query.data.bytes)}</Badge>}>
      <Loaded query={query}>{({ text }) => <pre>{text}</pre>}</Loaded>
    </Section>
  );
}

export function AgentDetails({ agent, member }: { agent: Agent; member?: Member }) {
  const nameOf = useChannelNames();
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
          Bindings: chips(agent.bindings.map((binding) => binding.replace(/\S+$/, nameOf))),
          Autonomy: autonomyOf(agent),
          "Standing rules": rules.length > 0 && (
            <details>
              <summary>{plural(rules.length, "{0} rule", "{0} rules")}</summary>
              {chips(rules.map(({ rule }) => rule))}
            </details>
          ),
        }}
      />
      <ModelForm agent={agent} />
      <RoleFiles agent={agent.id} />
      <Section title={t("Schedules")}>
        <Jobs agent={agent.id} />
      </Section>
      {member && (
        <Section title={t("Points")} aside={<strong>{member.total_score}</strong>}>
          <Rewards member={member.id} />
        </Section>
      )}
      <Prompt agent={agent.id} />
    </Drawer>
  );
}
