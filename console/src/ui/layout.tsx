// How pages are laid out, and how they wait for their data.
import { ChevronLeft, ChevronRight, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { useQuery, type Query } from "../lib/live";
import { useNamed } from "../lib/people";
import { usePlace } from "../lib/route";
import { t, translated, type Phrase } from "../lib/words";
import { Problem, type Parent } from "./basics";

interface Titled extends Parent {
  title: ComponentChildren;
  aside?: ComponentChildren;
}

export function Page({ title, lead, aside, children }: Titled & { lead: ComponentChildren }) {
  return (
    <div class="page">
      <header>
        <div>
          <h1>{title}</h1>
          <p>{lead}</p>
        </div>
        {aside}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, aside, children }: Titled) {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Section({ title, aside, children }: Titled) {
  return (
    <section class="section">
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Its content is made, and so fetched, only while it is open. */
export function Disclosure({ summary, children }: Parent & { summary: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight /> {summary}
      </summary>
      {open && children}
    </details>
  );
}

export function Tabs({ links, current }: { links: Partial<Record<Phrase, string>>; current: Phrase }) {
  return (
    <nav class="tabs" aria-label={t("Views")}>
      {Object.entries(links).map(([label, href]) => (
        <a key={label} href={href} aria-current={label === current && "page"}>
          {translated(label)}
        </a>
      ))}
    </nav>
  );
}

/** A panel over the page. Escape, its button or a click beside it goes to the link `back`. */
export function Drawer({ title, back, children }: Parent & { title: string; back: string }) {
  const heading = useNamed(title);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // The route alone closes it: a dialog's own close event comes late, and would undo a click made in between.
  const close = (event: Event) => {
    event.preventDefault();
    if (dialog.current) location.hash = back;
  };
  return (
    <dialog
      class="drawer"
      ref={dialog}
      aria-label={heading}
      onCancel={close}
      onClose={close}
      onMouseDown={(event) => event.target === dialog.current && close(event)}
    >
      <header>
        <h2>{heading}</h2>
        <button class="quiet icon" aria-label={t("Close")} onClick={close}>
          <X />
        </button>
      </header>
      <div class="stack" tabIndex={0} autofocus>
        {children}
      </div>
    </dialog>
  );
}

/** What the gateway says of rows that are left out of an answer. */
export function LeftOut({ of: { note = "" } }: { of: Query<unknown> }) {
  // Links and pagers do here what those sentences tell a terminal.
  const text = note.replace(/More \w+ match: [^.]*\.|: raise --limit/g, "").trim();
  return text ? <p class="notice warning">{text}</p> : null;
}

export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  if (query.data !== undefined)
    return (
      <>
        {children(query.data)}
        <LeftOut of={query} />
      </>
    );
  return query.error ? (
    <Problem text={query.error} />
  ) : (
    <div class="loading" role="progressbar" aria-busy aria-label={t("Loading")} />
  );
}

interface PagedProps<T> {
  path: string;
  /** Tells its place from those of other lists of the same path in the view. */
  name?: string;
  filter?: Record<string, string | number>;
  size?: number;
  empty: ComponentChildren;
  children: (rows: T[]) => ComponentChildren;
}

/** A listing, a page at a time. */
export function Paged<T>({ path, name = path, filter, size = 50, empty, children }: PagedProps<T>) {
  const [offset = 0, setOffset] = usePlace(name);
  // One row more than is shown tells whether there is another page.
  const query = useQuery<T[]>(withQuery(path, { ...filter, limit: size + 1, offset: offset || undefined }));
  const turn = (pages: number) => () => setOffset(offset + pages * size);
  return (
    <Loaded query={query}>
      {(rows) => (
        <>
          {rows.length > 0 ? children(rows.slice(0, size)) : empty}
          {(offset > 0 || rows.length > size) && (
            <footer class="pager">
              <button
                class="quiet icon repeatable"
                aria-label={t("Previous page")}
                disabled={offset === 0}
                onClick={turn(-1)}
              >
                <ChevronLeft />
              </button>
              {rows.length > 0 && (
                <small>
                  {offset + 1}–{offset + Math.min(rows.length, size)}
                </small>
              )}
              <button
                class="quiet icon repeatable"
                aria-label={t("Next page")}
                disabled={rows.length <= size}
                onClick={turn(1)}
              >
                <ChevronRight />
              </button>
            </footer>
          )}
        </>
      )}
    </Loaded>
  );
}
