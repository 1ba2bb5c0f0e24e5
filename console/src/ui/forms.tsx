// Labelled fields, and the form through which every change to the configuration goes.
import type { InputHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { useCrew } from "../lib/crew";
import type { Draft } from "../lib/drafts";
import { useAction } from "../lib/live";
import { t, type Phrase } from "../lib/words";
import { Problem, withCode, type Parent } from "./basics";
import { submitting } from "./controls";
import { Diff } from "./Diff";

interface FieldProps {
  label: Phrase;
  draft: Draft;
}

type InputProps = Pick<InputHTMLAttributes, "placeholder" | "required" | "inputMode" | "pattern">;

export function Field({ label, draft, ...input }: FieldProps & InputProps) {
  return (
    <label>
      {t(label)} <input {...draft.field} {...input} />
    </label>
  );
}

export type Options = [value: string, label: string][];

/** What a Choice shows: the draft if that is still on offer, else the first. */
export const chosen = (draft: Draft, options: Options) =>
  (options.find(([value]) => value === draft.text) ?? options[0])?.[0] ?? "";

export function Choice({ label, draft, options }: FieldProps & { options: Options }) {
  return (
    <label>
      {t(label)}
      <select aria-label={t(label)} {...draft.field} value={chosen(draft, options)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export const useAgentOptions = (): Options => useCrew().agents.map(({ id, name }) => [id, name]);

/** A key or a token. It is no draft, so the browser stores it nowhere. */
export function SecretField({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput: (text: string) => void;
}) {
  return (
    <label>
      {label}
      <input type="password" autocomplete="off" value={value} onInput={(event) => onInput(event.currentTarget.value)} />
    </label>
  );
}

export interface Edit {
  changes: { file: string; diff: string }[];
  notes: string[];
}

export function EditView({ edit: { changes, notes } }: { edit: Edit }) {
  return (
    <div class="section" role="status">
      {changes.map(({ file, diff }, index) => (
        <div key={index}>
          <code>{file}</code>
          <Diff text={diff} />
        </div>
      ))}
      {changes.length + notes.length === 0 && <p>{t("It is set that way already.")}</p>}
      {notes.map((note) => (
        <p key={note} class="hint">
          {withCode(note)}
        </p>
      ))}
    </div>
  );
}

interface ConfigFormProps extends Parent {
  path: string;
  body: object;
  onSaved?: () => void;
}

/** Shows the difference first. Apply is offered only while the fields are as they were for that difference. */
export function ConfigForm({ path, body, onSaved, children }: ConfigFormProps) {
  const [last, setLast] = useState<{ edit: Edit; asked: string; saved: boolean }>();
  const { send, busy, error } = useAction();
  const asked = JSON.stringify(body);
  const current = last?.asked === asked ? last : undefined;
  const applies = current !== undefined && !current.saved && current.edit.changes.length > 0;
  const submit = submitting(() =>
    send(path, { ...body, preview: !applies }, (edit: Edit) => {
      setLast({ edit, asked, saved: applies });
      if (applies) onSaved?.();
    }),
  );
  return (
    <form class="section" onSubmit={submit}>
      {children}
      {current && <EditView edit={current.edit} />}
      <div class="actions">
        <button class={applies ? "primary" : undefined} disabled={busy}>
          {t(applies ? "Apply" : "Show the change")}
        </button>
        {current?.saved && <span class="badge good">{t("Saved")}</span>}
        <Problem text={error} />
      </div>
    </form>
  );
}
