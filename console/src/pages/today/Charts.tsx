// The last seven days of model use.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { useCrew } from "../../lib/crew";
import { cost, count } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { t, type Phrase } from "../../lib/words";
import { Problem } from "../../ui/basics";

interface Day {
  day: string;
  calls: number;
  tokens: number;
  cacheRead: number;
  usd: number | null;
  unpricedTokens: number;
}

const measures: { title: Phrase; of: (day: Day) => number; show: (value: number, unpriced: number) => string }[] = [
  { title: "Spend", of: (day) => day.usd ?? 0, show: cost },
  { title: "Model calls", of: (day) => day.calls, show: count },
  { title: "Tokens", of: (day) => day.tokens, show: count },
  { title: "Cached tokens", of: (day) => day.cacheRead, show: count },
];

// A canvas cannot follow the theme, so these suit both.
const barColour = "#2aa596";
const labelColour = "#85888e";
const dayLength = 86_400_000;

/** Seven dates as the gateway writes them, ending with its today, whatever the browser's date. */
function week(today: string): string[] {
  const last = Date.parse(today);
  return [6, 5, 4, 3, 2, 1, 0].map((back) => new Date(last - back * dayLength).toISOString().slice(0, 10));
}

const weekday = (date: string, weekday: "narrow" | "long") =>
  new Date(date).toLocaleDateString(undefined, { weekday, timeZone: "UTC" });

function Bars({ dates, values, onPoint }: { dates: string[]; values: number[]; onPoint: (index?: number) => void }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return undefined;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const positions = dates.map((_, index) => index);
    const options: uPlot.Options = {
      ...size(),
      padding: [2, 0, 0, 0],
      legend: { show: false },
      cursor: { x: false, y: false, points: { show: false }, drag: { x: false } },
      hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
      scales: { x: { time: false, range: [-0.4, 6.4] }, y: { range: (_, __, most) => [0, most || 1] } },
      series: [
        {},
        {
          fill: barColour,
          width: 0,
          points: { show: false },
          paths: uPlot.paths.bars?.({ size: [0.66], radius: 0.14 }),
        },
      ],
      axes: [
        {
          size: 22,
          gap: 5,
          stroke: labelColour,
          font: `11px ${getComputedStyle(element).fontFamily}`,
          grid: { show: false },
          ticks: { show: false },
          border: { show: true, stroke: `${labelColour}44`, width: 1 },
          splits: positions,
          values: () => dates.map((date) => weekday(date, "narrow")),
        },
        { show: false },
      ],
    };
    const plot = new uPlot(options, [positions, values], element);
    const resizing = new ResizeObserver(() => plot.setSize(size()));
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      plot.destroy();
    };
  }, [dates.join(), values.join()]);
  return <div class="plot" ref={holder} />;
}

interface ChartProps {
  measure: (typeof measures)[number];
  /** Undefined until they are known, which is not the same as none. */
  days?: Day[];
  today?: string;
}

function Chart({ measure: { title, of, show }, days, today }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  const dates = today ? week(today) : [];
  const daily = (read: typeof of) => dates.map((date) => days?.filter(({ day }) => day === date).map(read)[0] ?? 0);
  const values = daily(of);
  const unpriced = daily((day) => day.unpricedTokens);
  const pick = (list: number[], index = -1) => list[index] ?? list.reduce((sum, value) => sum + value);
  const shown = (index?: number) => (days && today ? show(pick(values, index), pick(unpriced, index)) : "…");
  const date = dates[pointed ?? -1];
  return (
    <section class="card chart">
      <h2>{t(title)}</h2>
      <p>
        <strong>{shown(pointed)}</strong> <small>{date ? weekday(date, "long") : t("in 7 days")}</small>
      </p>
      <div role="img" aria-label={t("{0} by day: {1}", t(title), dates.map((_, index) => shown(index)).join(", "))}>
        <Bars dates={dates} values={values} onPoint={setPointed} />
      </div>
    </section>
  );
}

export function Charts() {
  const { data: days, error } = useQuery<Day[]>("usage?by=day&days=7");
  const today = useCrew().status?.today;
  if (error && !days) return <Problem text={error} />;
  return (
    <div class="charts">
      {measures.map((measure) => (
        <Chart key={measure.title} measure={measure} days={days} today={today} />
      ))}
    </div>
  );
}
