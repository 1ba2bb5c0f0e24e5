// The request's folder. Agents wrote it, so a file is shown as plain text or as a picture, and never as a page.
import { Download } from "lucide-preact";
import { apiRoot, withQuery } from "../../lib/api";
import { kilobytes } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { t } from "../../lib/words";
import { Exact, visibly } from "../../ui/basics";
import { Card, Disclosure, Loaded, Paged } from "../../ui/layout";

interface File {
  path: string;
  bytes: number;
  isPicture: boolean;
}

function TextPreview({ path }: { path: string }) {
  return <Loaded query={useQuery<{ text: string }>(path)}>{({ text }) => <Exact text={text} />}</Loaded>;
}

function FileView({ request, file: { path, bytes, isPicture } }: { request: string; file: File }) {
  const url = apiRoot + withQuery(`${request}/file`, { path });
  const name = visibly(path);
  return (
    <div class="item file">
      <Disclosure
        summary={
          <>
            <code class="clip grow">{name}</code> <small>{kilobytes(bytes)}</small>
          </>
        }
      >
        {isPicture ? <img src={url} alt={name} /> : <TextPreview path={withQuery(`${request}/text`, { path })} />}
      </Disclosure>
      <a href={url} download aria-label={t("Download {0}", name)}>
        <Download />
      </a>
    </div>
  );
}

export function Files({ path }: { path: string }) {
  return (
    <Card title={t("Files")}>
      <Paged<File>
        name="files"
        path={`${path}/files`}
        size={20}
        empty={<p class="hint">{t("Its folder is empty.")}</p>}
      >
        {(files) => files.map((file) => <FileView key={file.path} request={path} file={file} />)}
      </Paged>
    </Card>
  );
}
