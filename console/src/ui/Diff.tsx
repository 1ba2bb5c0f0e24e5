import { visibly } from "./basics";

const lineTones: Record<string, string> = { "+": "good", "-": "bad", "@": "plain" };

export function Diff({ text }: { text: string }) {
  const lines = visibly(text.trimEnd()).split("\n");
  return (
    <pre class="diff">
      {lines.map((line, index) => (
        <span key={index} class={lineTones[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}
