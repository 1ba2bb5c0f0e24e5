// What has been typed and not yet sent. It outlasts a reload, and goes with the tab or the sign-in.
import { cell, useCell } from "./cell";

const storageKey = "drafts";
const drafts = cell(JSON.parse(sessionStorage.getItem(storageKey) ?? "{}") as Partial<Record<string, string>>);
drafts.watch((all) => {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(all));
  } catch {
    // Past the browser's quota, a draft lasts only as long as the page.
    sessionStorage.removeItem(storageKey);
  }
});

export const dropDrafts = () => drafts.set({});

export interface Draft {
  /** Undefined when nothing has been typed. */
  text: string | undefined;
  set: (text: string | undefined) => void;
  /** For when `text` has been sent. Whatever has been typed since then stays. */
  sent: () => void;
  /** Spread on an input or a textarea. */
  field: { value: string; onInput: (event: { currentTarget: { value: string } }) => void };
}

export function useDraft(name: string): Draft {
  const text = useCell(drafts)[name];
  const set = (typed: string | undefined) => drafts.set({ ...drafts.get(), [name]: typed });
  return {
    text,
    set,
    sent: () => drafts.get()[name] === text && set(undefined),
    field: { value: text ?? "", onInput: (event) => set(event.currentTarget.value) },
  };
}
