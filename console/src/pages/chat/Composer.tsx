import { ArrowUp } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { pathOf } from "../../lib/api";
import { cell, useCell } from "../../lib/cell";
import { useAgentName } from "../../lib/crew";
import { useAction } from "../../lib/live";
import { goLater } from "../../lib/route";
import { Problem } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import type { Conversation } from "./types";

const inputMethodKey = 229;

/** Unsent text, by thread, so that looking at another page loses nothing. */
const drafts = cell<Partial<Record<string, string>>>({});

export function Composer({ channel, thread }: { channel: Conversation; thread: string }) {
  const place = pathOf(channel.id, thread);
  const text = useCell(drafts)[place] ?? "";
  const [unanswered, setUnanswered] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const { send, busy, error } = useAction();
  const label = `Message ${useAgentName(channel.agent)}`;
  useEffect(() => {
    if (matchMedia("(pointer: fine)").matches) field.current?.focus();
  }, []);

  const edit = (typed?: string) => drafts.set({ ...drafts.get(), [place]: typed });
  const submit = () => {
    if (busy || !text.trim()) return;
    const go = goLater();
    send(pathOf("chat", channel.name), { text, thread }, (answer: { thread: string; unanswered?: string }) => {
      // The user may have left, come back and typed on.
      if (drafts.get()[place] === text) edit(undefined);
      setUnanswered(answer.unanswered ?? "");
      // Going to the new thread would take away the notice.
      if (!thread && !answer.unanswered) go("chat", channel.id, answer.thread);
    });
  };
  const sendOnEnter = (event: KeyboardEvent) => {
    // An input method takes Enter to choose a word. Safari has ended the composition by then, and only the code tells.
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === inputMethodKey) return;
    event.preventDefault();
    submit();
  };

  return (
    <form class="composer" onSubmit={submitting(submit)}>
      <Problem text={error || unanswered} />
      <div>
        <textarea
          ref={field}
          rows={Math.min(text.split("\n").length, 10)}
          aria-label={label}
          placeholder={label}
          value={text}
          readOnly={busy}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={sendOnEnter}
        />
        <button class="primary icon" aria-label="Send" disabled={busy || !text.trim()}>
          <ArrowUp />
        </button>
      </div>
    </form>
  );
}
