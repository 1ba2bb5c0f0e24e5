// Where the user is, kept after the "#" so that every view has a link and survives Back and a reload. In
// #/tasks/crew/7?agent=cto&from.closed=12, the parts name the view, and the rest are its filters and places in lists.
import { pathOf, withQuery } from "./api";
import { cell, useCell } from "./cell";

interface Route {
  parts: string[];
  state: Partial<Record<string, string>>;
}

function read(): Route {
  const [, path = "", query = ""] = /^([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const state = Object.fromEntries(new URLSearchParams(query));
  try {
    return { parts: path.split("/").slice(1).map(decodeURIComponent), state };
  } catch {
    return { parts: [], state };
  }
}

export const route = cell(read());
addEventListener("hashchange", () => route.set(read()));

type Parts = (string | number)[];

export const link = (...parts: Parts) => `#/${pathOf(...parts)}`;

/** A link that keeps the filters and places, for opening and closing a drawer over them. */
export const linkHere = (...parts: Parts) => withQuery(link(...parts), route.get().state);

export function go(...parts: Parts) {
  location.hash = link(...parts);
}

/** A `go` for when an answer has come. It does nothing if the user has gone elsewhere meanwhile. */
export function goLater(): typeof go {
  const from = location.hash;
  return (...parts) => {
    if (location.hash === from) go(...parts);
  };
}

/** Adds no step to the history, so Back leaves the view however much was typed in it. */
function keep(state: Route["state"]) {
  history.replaceState(null, "", withQuery(link(...route.get().parts), state));
  route.set(read());
}

const placePrefix = "from.";

/** A query or a choice that narrows the view. A new one takes its lists back to their start. */
export function useFilter(name: string): [string, (value: string) => void] {
  const set = (value: string) => {
    const filters = Object.entries(route.get().state).filter(([key]) => !key.startsWith(placePrefix));
    keep({ ...Object.fromEntries(filters), [name]: value });
  };
  return [useCell(route).state[name] ?? "", set];
}

/** How far a list has been turned. Undefined at its start. */
export function usePlace(list: string): [number | undefined, (place?: number) => void] {
  const name = placePrefix + list;
  const written = useCell(route).state[name] ?? "";
  const set = (place = 0) => keep({ ...route.get().state, [name]: place > 0 ? String(place) : "" });
  return [/^[1-9]\d*$/.test(written) ? Number(written) : undefined, set];
}

/** What a page is given: the parts of the route after its own name. */
export interface PageProps {
  parts: string[];
}
