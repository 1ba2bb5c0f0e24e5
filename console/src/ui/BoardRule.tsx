import { useLayoutEffect, useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { actPath } from "../lib/board";
import { useDraft } from "../lib/drafts";
import { useAction, useQuery } from "../lib/live";
import { t } from "../lib/words";
import { Problem } from "./basics";
import { submitting } from "./controls";
import { Loaded } from "./layout";

interface BoardRuleProps {
  /** Without one, the rule for every task. */
  scope?: { task_id?: string; sub_task_id?: string };
  hint: string;
  rows?: number;
}

/** One of the board's rules, to read and edit. Saving it empty removes it. */
export function BoardRule({ scope, hint, rows = 3 }: BoardRuleProps) {
  const id = scope?.sub_task_id ?? scope?.task_id;
  const query = useQuery<{ content: string }[]>(withQuery("board/rule", { id }));
  const [saved, setSaved] = useState({ text: "", asOf: 0 });
  const draft = useDraft(`rule/${id ?? ""}`);
  const { send, busy, error } = useAction();
  // What was saved stands in for answers from before the save, and gives way to any later one, whatever that says.
  const stored = (query.asOf ?? 0) < saved.asOf ? saved.text : (query.data?.[0]?.content ?? "");
  // An edit that has been undone is no draft, and must not hide changes from elsewhere.
  const undone = !busy && query.data !== undefined && draft.text === stored;
  useLayoutEffect(() => {
    if (undone) draft.set(undefined);
  }, [undone]);
  const content = draft.text ?? stored;
  const save = submitting(() => {
    const text = content.trim();
    send(actPath, { action: "set_rule", arguments: { ...scope, content: text } }, (_, asOf) => {
      setSaved({ text, asOf });
      draft.sent();
    });
  });
  return (
    <Loaded query={query}>
      {() => (
        <form class={scope ? "section" : "item"} onSubmit={save}>
          <textarea
            rows={rows}
            aria-label={t("Board rule")}
            placeholder={hint}
            value={content}
            onInput={draft.field.onInput}
          />
          <div class="actions">
            <button class="primary" disabled={busy || content.trim() === stored.trim()}>
              {t("Save rule")}
            </button>
            <Problem text={error} />
          </div>
        </form>
      )}
    </Loaded>
  );
}
