import { useState } from "preact/hooks";
import { t } from "../../lib/words";
import { ConfigForm } from "../../ui/forms";

/** A value may be a secret, so it is kept as no draft. */
export function SettingForm(suggested: { path?: string; value?: string }) {
  const [path, setPath] = useState(suggested.path ?? "");
  const [value, setValue] = useState(suggested.value ?? "");
  return (
    <ConfigForm path="settings/set" body={{ path, value }}>
      <label>
        {t("Setting")}
        <input
          value={path}
          placeholder="messages.queue.mode"
          required
          onInput={(event) => setPath(event.currentTarget.value)}
        />
      </label>
      <label>
        {t("Value")}
        <input
          value={value}
          placeholder={t("JSON5 or plain text. Empty to unset")}
          autocomplete="off"
          onInput={(event) => setValue(event.currentTarget.value)}
        />
      </label>
    </ConfigForm>
  );
}
