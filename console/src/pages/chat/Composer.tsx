import { ArrowUp } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { pathOf } from "../../lib/api";
import { useAgentName } from "../../lib/crew";
import { useDraft } from "../../lib/drafts";
import { useAction } from "../../lib/live";
import { goLater } from "../../lib/route";
import { t } from "../../lib/words";
import { Problem } from "../../ui/basics";
import { submitting } from "../../ui/controls";
import { AttachButton, Attached, useAttachments } from "./Attachments";
import type { Conversation } from "./types";

const inputMethodKey = 229;

/** A phone's keyboard has no Shift-Enter, so there Enter starts a line. */
const hasKeyboard = () => matchMedia("(pointer: fine)").matches;

export function Composer({ channel, thread }: { channel: Conversation; thread: string }) {
  const draft = useDraft(pathOf("chat", channel.id, thread));
  const text = draft.field.value;
  const attachments = useAttachments();
  const { files } = attachments;
  const isEmpty = !text.trim() && files.length === 0;
  const [unanswered, setUnanswered] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const { send, busy, error } = useAction();
  const label = t("Message {0}", useAgentName(channel.agent));
  useEffect(() => {
    if (hasKeyboard()) field.current?.focus();
  }, []);

  const submit = () => {
    if (busy || isEmpty) return;
    const go = goLater();
    send(pathOf("chat", channel.name), { text, thread, files }, (answer: { thread: string; unanswered?: string }) => {
      draft.sent();
      attachments.drop(files);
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
      <Problem text={error || attachments.refusal || unanswered} />
      <Attached {...attachments} />
      <div>
        <textarea
          ref={field}
          rows={Math.min(text.split("\n").length, 10)}
          aria-label={label}
          placeholder={label}
          {...draft.field}
          readOnly={busy}
          onPaste={(event) => attachments.add(event.clipboardData?.files)}
          onKeyDown={hasKeyboard() ? sendOnEnter : undefined}
        />
        <AttachButton {...attachments} />
        <button class="primary icon" aria-label={t("Send")} disabled={busy || isEmpty}>
          <ArrowUp />
        </button>
      </div>
    </form>
  );
}
