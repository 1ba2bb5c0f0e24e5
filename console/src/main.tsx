import { render } from "preact";
import { useCell } from "./lib/cell";
import { signedIn } from "./lib/api";
import { guardPresses } from "./lib/presses";
import { route } from "./lib/route";
import { language } from "./lib/words";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";
import "./styles/index.css";

function App() {
  const [page = "", ...parts] = useCell(route).parts;
  const admitted = useCell(signedIn);
  if (page === "sign-in") return <SignIn code={parts[0]} />;
  return admitted ? <Shell page={page} parts={parts} /> : <SignIn />;
}

document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
guardPresses();
render(<App />, document.body);
