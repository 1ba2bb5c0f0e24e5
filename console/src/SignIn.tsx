// Trades a one-time link, or the gateway token, for a cookie.
import { useEffect } from "preact/hooks";
import { signedIn } from "./lib/api";
import { useAction } from "./lib/live";
import { link, route } from "./lib/route";
import { t } from "./lib/words";
import { Logo, Problem } from "./ui/basics";
import { submitting } from "./ui/controls";

function enter() {
  signedIn.set(true);
  if (route.get().parts[0] === "sign-in") location.replace(link("today"));
}

export function SignIn({ code }: { code?: string }) {
  const { send, busy, error } = useAction();
  useEffect(() => {
    if (code) send("console/sign-in", { code }, enter);
  }, [code]);
  if (code && !error) return null;
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submitting((field) => send("console/sign-in", { token: field("token") }, enter))}>
        <Logo />
        <h1>{t("Sign in to crewd")}</h1>
        <p>{t("Run this where the gateway runs, and open the link that it prints.")}</p>
        <pre>crewd console</pre>
        <label>
          {t("Or use the gateway token")}
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
        <Problem text={error} />
        <button class="primary" disabled={busy}>
          {t("Sign in")}
        </button>
      </form>
    </main>
  );
}
