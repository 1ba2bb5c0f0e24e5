// Channels by name. The gateway has to ask the platforms, so the answer is kept for a while.
import { useEffect } from "preact/hooks";
import { get } from "./api";
import { cell, useCell } from "./cell";

type Names = Partial<Record<string, string>>;

const askAgainAfter = 60_000;
const names = cell<Names>({});
let askedAt = 0;

/** The id stands in until the name is known. */
export function useChannelNames(): (id: string) => string {
  useEffect(() => {
    if (Date.now() - askedAt < askAgainAfter) return;
    askedAt = Date.now();
    get<Names>("channel-names").then(
      ({ data }) => names.set(data),
      () => (askedAt = 0),
    );
  }, []);
  const known = useCell(names);
  return (id) => (known[id] ? `#${known[id]}` : id);
}
