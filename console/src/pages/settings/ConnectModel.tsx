// From the scripted demo to a real model. The gateway tries the model before it saves anything.
import { useState } from "preact/hooks";
import { useCrew } from "../../lib/crew";
import { useDraft } from "../../lib/drafts";
import { useAction, useQuery } from "../../lib/live";
import { link } from "../../lib/route";
import { t } from "../../lib/words";
import { Problem } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import { Choice, chosen, EditView, SecretField, type Edit, type Options } from "../../ui/forms";
import { Card } from "../../ui/layout";

export function ConnectModel({ onConnecting }: { onConnecting?: () => void }) {
  const starters = useQuery<{ model: string; variable: string }[]>("models/starters").data ?? [];
  const options: Options = starters.map(({ model }) => [model, model]);
  const draft = useDraft("connect/model");
  const model = chosen(draft, options);
  const [key, setKey] = useState("");
  const [edit, setEdit] = useState<Edit>();
  const { send, busy, error } = useAction();
  const connect = (body: object) => {
    onConnecting?.();
    setEdit(undefined);
    send("models/connect", body, (done: Edit) => {
      setKey("");
      setEdit(done);
    });
  };
  const variable = starters.find((each) => each.model === model)?.variable ?? "";
  return (
    <form class="item" onSubmit={submitting(() => connect({ model, key }))}>
      <div class="fields">
        <Choice label="Model" draft={draft} options={options} />
        <SecretField label={t("API key")} value={key} onInput={setKey} />
      </div>
      <small>{t("A short exchange tries the key. It is then kept as {0} in the gateway's .env file.", variable)}</small>
      <div class="actions">
        <button class="primary" disabled={busy || !model}>
          {t(busy ? "Trying it…" : "Connect")}
        </button>
        <button type="button" disabled={busy} onClick={() => connect({})}>
          {t("Look for Ollama, Claude Code or Codex")}
        </button>
        <Problem text={error} />
      </div>
      {edit && <EditView edit={edit} />}
      {edit && <a href={link("chat")}>{t("Give the crew a task")}</a>}
    </form>
  );
}

/** It stays once it has been used, to show how that went. */
export function LeaveDemo() {
  const [used, setUsed] = useState(false);
  const isDemo = useCrew().agents.some(({ model }) => model.startsWith("rehearsal/"));
  if (!isDemo && !used) return null;
  return (
    <Card title={t(isDemo ? "This is a scripted demo. Connect a real model" : "The crew has a real model")}>
      <ConnectModel onConnecting={() => setUsed(true)} />
    </Card>
  );
}
