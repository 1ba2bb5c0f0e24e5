// Things to press and fill in.
import { Search } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCrew } from "../lib/crew";
import { useAction } from "../lib/live";
import { t } from "../lib/words";
import { Problem, type Parent } from "./basics";

/** A submit handler that is given a reader of the form's fields. */
export function submitting(handle: (field: (name: string) => string) => void) {
  return (event: SubmitEvent) => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    handle((name) => (fields.get(name) as string).trim());
  };
}

interface ConfirmedProps extends Parent {
  path: string;
  body: object;
  question: string;
  onDone?: (answer: never) => void;
}

/** A change that cannot be taken back, so it asks first. */
export function Confirmed({ path, body, question, onDone, children }: ConfirmedProps) {
  const [asking, setAsking] = useState(false);
  const action = useAction();
  const done = (answer: never) => {
    setAsking(false);
    onDone?.(answer);
  };
  return (
    <div class="actions">
      {asking && <span>{question}</span>}
      <button
        class="danger"
        disabled={action.busy}
        onClick={() => (asking ? action.send(path, body, done) : setAsking(true))}
      >
        {asking ? t("Confirm") : children}
      </button>
      {asking && <button onClick={() => setAsking(false)}>{t("Keep it")}</button>}
      <Problem text={action.error} />
    </div>
  );
}

interface SearchBoxProps {
  label: string;
  text?: string;
  /** Waits for Enter, where each keystroke would otherwise be a search. */
  onEnter?: boolean;
  onSearch: (text: string) => void;
}

const typingPause = 120;

export function SearchBox({ label, text = "", onEnter, onSearch }: SearchBoxProps) {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<number>();
  const search = () => {
    clearTimeout(timer.current);
    if (field.current) onSearch(field.current.value.trim());
  };
  const searchSoon = () => {
    clearTimeout(timer.current);
    if (!onEnter) timer.current = setTimeout(search, typingPause);
  };
  // The route can change it too. Nothing else may write to the field, which would upset an input method.
  useLayoutEffect(() => {
    if (field.current && field.current.value.trim() !== text) field.current.value = text;
  }, [text]);
  return (
    <form class="search" role="search" onSubmit={submitting(search)}>
      <Search />
      <input ref={field} type="search" aria-label={label} placeholder={label} onInput={searchSoon} />
    </form>
  );
}

export function AgentFilter({ value, onChange }: { value: string; onChange: (agent: string) => void }) {
  return (
    <select aria-label={t("Agent")} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      <option value="">{t("Every agent")}</option>
      {useCrew().agents.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
