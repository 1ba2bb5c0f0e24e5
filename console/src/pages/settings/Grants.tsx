// The folders and hosts that agents may reach.
import { useDraft } from "../../lib/drafts";
import { useAction, useQuery } from "../../lib/live";
import { t } from "../../lib/words";
import { Badge, Problem, visibly, Who } from "../../ui/basics";
import { Confirmed, submitting } from "../../ui/controls";
import { Choice, chosen, Field, useAgentOptions, type Options } from "../../ui/forms";
import { Card, Loaded } from "../../ui/layout";

interface Grant {
  id: number;
  agent: string;
  scope: string;
  folder: string;
  access: string;
  host: string;
}

const kinds: Options = [
  ["host", t("A host")],
  ["read", t("A folder, to read")],
  ["write", t("A folder, to write")],
];

function GrantView({ grant: { id, agent, scope, folder, access, host } }: { grant: Grant }) {
  return (
    <article class="item">
      <header>
        <Who agent={agent} />
        <Badge>{kinds.find(([kind]) => kind === (access || "host"))?.[1]}</Badge>
        {scope === "task" && <Badge>{t("For one task")}</Badge>}
        <span class="grow" />
        <Confirmed path="grants/revoke" body={{ id }} question={t("It will have to ask again.")}>
          {t("Revoke")}
        </Confirmed>
      </header>
      <code>{visibly(host || folder)}</code>
    </article>
  );
}

function NewGrant() {
  const draft = { agent: useDraft("grant/agent"), kind: useDraft("grant/kind"), subject: useDraft("grant/subject") };
  const agents = useAgentOptions();
  const { send, busy, error } = useAction();
  const kind = chosen(draft.kind, kinds);
  const subject = draft.subject.field.value.trim();
  const grant = kind === "host" ? { host: subject } : { folder: subject, readOnly: kind === "read" };
  const add = submitting(() =>
    send("grants/add", { agent: chosen(draft.agent, agents), ...grant }, draft.subject.sent),
  );
  return (
    <form class="item" onSubmit={add}>
      <div class="fields">
        <Choice label="Agent" draft={draft.agent} options={agents} />
        <Choice label="May reach" draft={draft.kind} options={kinds} />
      </div>
      <Field
        label={kind === "host" ? "Host" : "Folder"}
        draft={draft.subject}
        placeholder={kind === "host" ? "api.example.com" : "~/projects/shop"}
        required
      />
      <div class="actions">
        <button disabled={busy}>{t("Grant")}</button>
        <Problem text={error} />
      </div>
    </form>
  );
}

export function Grants() {
  return (
    <Card title={t("Hosts and folders")}>
      <Loaded query={useQuery<Grant[]>("grants")}>
        {(grants) => grants.map((grant) => <GrantView key={grant.id} grant={grant} />)}
      </Loaded>
      <NewGrant />
    </Card>
  );
}
