// The board's leaderboard, its outside agents and their keys, and the rule that every member is given.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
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

/** A key is shown once, so it says whose it is and comes into view. */
function IssuedKey({ name, issued }: { name: string; issued: Issued }) {
  const box = useRef<HTMLDivElement>(null);
  const [copied, setCopied] = useState("");
  useLayoutEffect(() => box.current?.scrollIntoView({ block: "nearest" }), [issued]);
  // Without HTTPS there is no clipboard to write to, and the key is left selected.
  const copy = () => {
    getSelection()?.selectAllChildren(box.current?.querySelector("pre") as Node);
    if (isSecureContext) void navigator.clipboard.writeText(issued.api_key).then(() => setCopied(issued.api_key));
  };
  return (
    <div role="status" class="section" ref={box}>
      <strong>{t("The key of {0}", name)}</strong>
      <pre>{issued.api_key}</pre>
      <div class="actions">
        <button type="button" onClick={copy}>
          {t(copied === issued.api_key ? "Copied" : "Copy")}
        </button>
        <small class="grow">{issued.message}</small>
      </div>
    </div>
  );
}

function MemberRow({ member }: { member: Member }) {
  const [issued, setIssued] = useState<Issued>();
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
            onDone={setIssued}
          >
            {t("Replace key")}
          </Confirmed>
          <Problem text={error} />
        </div>
      )}
      {issued && <IssuedKey name={member.name} issued={issued} />}
    </div>
  );
}

function Team({ members }: { members: Member[] }) {
  const [invited, setInvited] = useState<{ name: string; issued: Issued }>();
  const { send, busy, error } = useAction();
  const invite = submitting((field) =>
    send(actPath, act("add_member", { name: field("name"), role: field("role") }), (issued: Issued) =>
      setInvited({ name: field("name"), issued }),
    ),
  );
  return (
    <Card title={t("Team")}>
      {members.map((member) => (
        <MemberRow key={member.id} member={member} />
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
        {invited && <IssuedKey {...invited} />}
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
