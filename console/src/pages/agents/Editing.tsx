// Adding an agent, and changing its model and its role files.
import { useState } from "preact/hooks";
import { pathOf } from "../../lib/api";
import type { Agent } from "../../lib/crew";
import { useDraft } from "../../lib/drafts";
import { useAction, useQuery } from "../../lib/live";
import { link } from "../../lib/route";
import { t } from "../../lib/words";
import { Problem } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import { ConfigForm, Field } from "../../ui/forms";
import { Drawer, Loaded, Section } from "../../ui/layout";

export function NewAgent() {
  const draft = {
    id: useDraft("new-agent/id"),
    name: useDraft("new-agent/name"),
    about: useDraft("new-agent/about"),
    model: useDraft("new-agent/model"),
    channel: useDraft("new-agent/channel"),
  };
  const body = Object.fromEntries(Object.entries(draft).map(([name, { field }]) => [name, field.value.trim()]));
  return (
    <Drawer title={t("Add an agent")} back={link("agents")}>
      <ConfigForm path="agents/add" body={body}>
        <Field label="Id" draft={draft.id} placeholder="designer" required />
        <Field label="Name" draft={draft.name} placeholder={t("Optional")} />
        <Field label="What it is for" draft={draft.about} placeholder={t("Optional")} />
        <Field label="Model" draft={draft.model} placeholder={t("Optional")} />
        <Field label="Channel" draft={draft.channel} placeholder={t("Optional")} />
      </ConfigForm>
    </Drawer>
  );
}

export function ModelForm({ agent: { id, model, fallbacks } }: { agent: Agent }) {
  const draft = useDraft(`model/${id}`);
  const primary = draft.field.value.trim();
  const value = JSON.stringify(fallbacks.length > 0 ? { primary, fallbacks } : primary);
  return (
    <ConfigForm path="settings/set" body={{ path: `agents.entries.${id}.model`, value }}>
      <Field label="Another model" draft={draft} placeholder={model} required />
    </ConfigForm>
  );
}

interface RoleFile {
  name: string;
  text: string;
  trouble: string;
}

function RoleFileForm({ agent, file: { name, text, trouble } }: { agent: string; file: RoleFile }) {
  const draft = useDraft(pathOf("role", agent, name));
  // What the edit began from, so that it cannot overwrite a change made meanwhile.
  const base = useDraft(pathOf("role-base", agent, name));
  const [saved, setSaved] = useState<string>();
  const { send, busy, error } = useAction();
  const edit = (typed?: string) => {
    base.set(typed === undefined ? undefined : (base.text ?? text));
    draft.set(typed);
  };
  const save = submitting(() =>
    send("agents/files/save", { agent, name, text: draft.text, before: base.text }, () => {
      setSaved(draft.text);
      edit();
    }),
  );
  if (trouble) return <Problem text={trouble} />;
  return (
    <form class="section" onSubmit={save}>
      <textarea
        class="source"
        rows={14}
        aria-label={name}
        value={draft.text ?? text}
        readOnly={busy}
        onInput={(event) => edit(event.currentTarget.value)}
      />
      <div class="actions">
        <button class="primary" disabled={busy || draft.text === undefined}>
          {t("Save")}
        </button>
        {draft.text !== undefined && (
          <button type="button" onClick={() => edit()}>
            {t("Discard")}
          </button>
        )}
        {draft.text === undefined && saved === text && <span class="badge good">{t("Saved")}</span>}
        <Problem text={error} />
      </div>
    </form>
  );
}

export function RoleFiles({ agent }: { agent: string }) {
  return (
    <Section title={t("Role files")}>
      <Loaded query={useQuery<RoleFile[]>(pathOf("agents", agent, "files"))}>
        {(files) =>
          files.map((file) => (
            <details key={agent + file.name}>
              <summary>
                <code>{file.name}</code>
              </summary>
              <RoleFileForm agent={agent} file={file} />
            </details>
          ))
        }
      </Loaded>
    </Section>
  );
}
