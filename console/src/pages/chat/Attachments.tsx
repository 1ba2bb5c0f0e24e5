// Files that go with a message, inside its request.
import { Paperclip, X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { t } from "../../lib/words";

interface Attachment {
  name: string;
  type: string;
  base64: string;
}

const mostFiles = 10;
/** In base64, this leaves room for the text in a request of 4 MB. */
const mostBytes = 2.5 * 2 ** 20;

const read = (file: File) =>
  new Promise<Attachment>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, type: file.type, base64: (reader.result as string).replace(/^.*,/, "") });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

export function useAttachments() {
  const [files, setFiles] = useState<Attachment[]>([]);
  const [refusal, setRefusal] = useState("");
  const add = (list: FileList | null | undefined) => {
    const chosen = Array.from(list ?? []);
    const sizes = [...files.map(({ base64 }) => base64.length * 0.75), ...chosen.map(({ size }) => size)];
    const fits = sizes.length <= mostFiles && sizes.reduce((sum, size) => sum + size, 0) <= mostBytes;
    setRefusal(fits ? "" : t("A message takes 10 files, and 2.5 MB in all. For more, grant the agent their folder."));
    if (!fits) return;
    Promise.all(chosen.map(read)).then(
      (added) => setFiles((last) => [...last, ...added]),
      () => setRefusal(t("That file cannot be read.")),
    );
  };
  const drop = (gone: Attachment[]) => setFiles((last) => last.filter((file) => !gone.includes(file)));
  return { files, refusal, add, drop };
}

type Attachments = ReturnType<typeof useAttachments>;

export function Attached({ files, drop }: Attachments) {
  if (files.length === 0) return null;
  return (
    <p class="chips">
      {files.map((file, index) => (
        <button key={index} type="button" aria-label={t("Remove {0}", file.name)} onClick={() => drop([file])}>
          {file.name} <X />
        </button>
      ))}
    </p>
  );
}

export function AttachButton({ add }: Attachments) {
  const picker = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    add(input.files);
    input.value = "";
  };
  return (
    <>
      <input ref={picker} type="file" multiple hidden onChange={take} />
      <button type="button" class="quiet icon" aria-label={t("Attach files")} onClick={() => picker.current?.click()}>
        <Paperclip />
      </button>
    </>
  );
}
