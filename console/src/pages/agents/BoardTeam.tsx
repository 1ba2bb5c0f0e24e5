// The board's leaderboard, its outside agents and their keys, and the rule that every member is given.
import { useState } from "preact/hooks";
import { act, actPath, type Member } from "../../lib/board";
import { plural, words } from "../../lib/format";
import { useAction } from "../../lib/live";
import { t } from "../../lib/words";
import { Avatar, Badge, Problem, State, withCode } from "../../ui/basics";
import { BoardRule } from "../../ui/BoardRule";
import { Confirmed, submitting } from "../../ui/controls";
import { Card } from "../../ui/layout";
import { Rewards } from "./Rewards";

interface Issued {
  api_key: string;
  message: string;
}

const roles = ["executor", "reviewer", "planner", "patrol"];

function MemberRow({ member, onKey }: { member: Member; onKey: (issued: Issued) => void }) {
  const { send, busy, error } = useAction();
  const [showsHistory, setShowsHistory] = useState(false);
  const active = member.status === "active";
  const toggle = act("set_member_status", { agent_id: member.id, status: active ? "disabled" : "active" });
  return (
    <div class="item">
      <header>
        <Avatar agent={member.id} />
        <span class="grow">
          <strong>{member.name}</strong> <small>{words(member.role)}</small>
        </span>
        {member.outside && <Badge>{t("Outside")}</Badge>}
        {!active && <State is={member.status} />}
        <button class="quiet" aria-expanded={showsHistory} onClick={() => setShowsHistory(!showsHistory)}>
          {plural(member.total_score, "{0} point", "{0} points")}
        </button>
      </header>
      {showsHistory && <Rewards member={member.id} />}
      {member.outside && (
        <div class="actions">
          <button disabled={busy} onClick={() => send(actPath, toggle)}>
            {t(active ? "Shut out" : "Let back in")}
          </button>
          <Confirmed
            path={actPath}
            body={act("rekey_member", { agent_id: member.id })}
            question={t("The old key stops working.")}
            onDone={onKey}
          >
            {t("Replace key")}
          </Confirmed>
          <Problem text={error} />
        </div>
      )}
    </div>
  );
}

function Team({ members }: { members: Member[] }) {
  const [issued, setIssued] = useState<Issued>();
  const { send, busy, error } = useAction();
  const invite = submitting((field) =>
    send(actPath, act("add_member", { name: field("name"), role: field("role") }), setIssued),
  );
  return (
    <Card title={t("Team")}>
      {members.map((member) => (
        <MemberRow key={member.id} member={member} onKey={setIssued} />
      ))}
      {members.length === 0 && (
        <p class="hint">
          {withCode(
            t("No members yet. List the crew's under `board.members` in crewd.json, or invite an outside agent."),
          )}
        </p>
      )}
      <form class="item" onSubmit={invite}>
        <div class="actions">
          <input
            class="grow"
            name="name"
            aria-label={t("An outside agent's name")}
            placeholder={t("An outside agent's name")}
            required
          />
          <select name="role" aria-label={t("Role")}>
            {roles.map((role) => (
              <option key={role} value={role}>
                {words(role)}
              </option>
            ))}
          </select>
          <button disabled={busy}>{t("Invite")}</button>
          <Problem text={error} />
        </div>
        {issued && (
          <div role="status" class="section">
            <pre>{issued.api_key}</pre>
            <small>{issued.message}</small>
          </div>
        )}
      </form>
    </Card>
  );
}

export function BoardTeam({ members }: { members: Member[] }) {
  return (
    <div class="halves">
      <Team members={members} />
      <Card title={t("Rule for every task")}>
        <BoardRule hint={t("What every member is told before any work")} rows={12} />
      </Card>
    </div>
  );
}
