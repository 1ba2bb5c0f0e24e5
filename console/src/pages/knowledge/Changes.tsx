// Agents' edits to their own role files and to the handbook.
import { FileDiff } from "lucide-preact";
import { t } from "../../lib/words";
import { Empty, Facts, Named, prose, State, When, Who } from "../../ui/basics";
import { Confirmed } from "../../ui/controls";
import { Diff } from "../../ui/Diff";
import { Paged } from "../../ui/layout";

interface Change {
  id: number;
  at: string;
  agent: string;
  file: string;
  state: string;
  reason: string;
  note: string;
  diff: string;
  findings: Record<string, string>;
  reviewNotes: string;
}

const inForce = ["recorded", "in_review", "approved"];

function ChangeView({ change }: { change: Change }) {
  return (
    <article class="item">
      <header>
        <Who agent={change.agent} />
        <code>{change.file}</code>
        <State is={change.state} />
        <span class="grow" />
        <When at={change.at} />
      </header>
      {change.reason && (
        <p>
          <Named text={change.reason} />
        </p>
      )}
      <Diff text={change.diff} />
      <Facts of={{ ...change.findings, Notes: change.reviewNotes !== change.note && prose(change.reviewNotes) }} />
      {change.note && (
        <small>
          <Named text={change.note} />
        </small>
      )}
      {inForce.includes(change.state) && (
        <Confirmed path="changes/revert" body={{ id: change.id }} question={t("Later edits are kept.")}>
          {t("Revert")}
        </Confirmed>
      )}
    </article>
  );
}

export function Changes() {
  const empty = (
    <Empty icon={FileDiff} title={t("No self-updates")}>
      {t("When an agent edits its SOUL.md, AGENTS.md or TOOLS.md, the diff is kept here, where you can revert it.")}
    </Empty>
  );
  return (
    <Paged<Change> path="changes" size={20} empty={empty}>
      {(changes) => changes.map((change) => <ChangeView key={change.id} change={change} />)}
    </Paged>
  );
}
