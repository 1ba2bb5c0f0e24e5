import type { ComponentChildren } from "preact";
import { words } from "../../lib/format";
import { t } from "../../lib/words";
import { State } from "../../ui/basics";
import { Paged } from "../../ui/layout";

interface ColumnProps<T> {
  state: string;
  path: string;
  filter: Record<string, string>;
  children: (row: T) => ComponentChildren;
}

/** The tasks in one state. Each column pages alone, so finished work cannot crowd out the rest. */
export function Column<T>({ state, path, filter, children }: ColumnProps<T>) {
  return (
    <section class="column" aria-label={words(state)}>
      <h2>
        <State is={state} />
      </h2>
      <Paged<T> name={state} path={path} filter={filter} size={12} empty={<p class="hint">{t("None")}</p>}>
        {(rows) => rows.map(children)}
      </Paged>
    </section>
  );
}
