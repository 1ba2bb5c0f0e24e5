// How pages are laid out, and how they wait for their data.
import { ChevronLeft, ChevronRight, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { useQuery, type Query } from "../lib/live";
import { Problem, type Parent } from "./basics";
import { useNamed } from "../lib/people";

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

export function Tabs({ links, current }: { links: Record<string, string>; current: string }) {
  return (
    <nav class="tabs" aria-label="Views">
      {Object.entries(links).map(([label, href]) => (
        <a key={label} href={href} aria-current={label === current && "page"}>
          {label}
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
        <button class="quiet icon" aria-label="Close" onClick={close}>
          <X />
        </button>
      </header>
      <div class="stack" tabIndex={0} autofocus>
        {children}
      </div>
    </dialog>
  );
}

export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  if (query.data !== undefined) return <>{children(query.data)}</>;
  return query.error ? <Problem text={query.error} /> : <div class="loading" aria-busy aria-label="Loading" />;
}

interface PagedProps<T> {
  path: string;
  filter?: Record<string, string | number>;
  size?: number;
  empty: ComponentChildren;
  children: (rows: T[]) => ComponentChildren;
}

/** A listing, a page at a time. A new filter starts from the first page. */
export function Paged<T>({ path, filter, size = 50, empty, children }: PagedProps<T>) {
  const listing = withQuery(path, filter ?? {});
  const [place, setPlace] = useState({ listing, offset: 0 });
  const offset = place.listing === listing ? place.offset : 0;
  // One row more than is shown tells whether there is another page.
  const query = useQuery<T[]>(withQuery(path, { ...filter, limit: size + 1, offset: offset || undefined }));
  const turn = (pages: number) => () => setPlace({ listing, offset: offset + pages * size });
  return (
    <Loaded query={query}>
      {(rows) => (
        <>
          {rows.length > 0 ? children(rows.slice(0, size)) : empty}
          {(offset > 0 || rows.length > size) && (
            <footer class="pager">
              <button class="quiet repeatable" disabled={offset === 0} onClick={turn(-1)}>
                <ChevronLeft /> Newer
              </button>
              <button class="quiet repeatable" disabled={rows.length <= size} onClick={turn(1)}>
                Older <ChevronRight />
              </button>
            </footer>
          )}
        </>
      )}
    </Loaded>
  );
}
