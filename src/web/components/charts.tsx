import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import type { Day } from "../api/types";
import { daysBetween, failuresOn, secondsPerDay, today } from "../lib/days";
import { counted } from "../lib/format";
import { theme } from "../lib/theme";

const sparklineDays = 30;
/** The sparkline's sizes, in the units of its SVG view box. */
const sparkline = { height: 24, dayWidth: 4, barWidth: 3, minBarHeight: 3, emptyBarHeight: 1 };

/** A small bar chart of the failures on each of the last `sparklineDays` days. */
export function Sparkline({ days }: { days: Day[] }) {
  const counts = failuresOn(daysBetween(today() - sparklineDays + 1, today()), days);
  const peak = Math.max(1, ...counts);
  const heightRange = sparkline.height - sparkline.minBarHeight;
  const total = counts.reduce((sum, count) => sum + count);
  return (
    <svg
      class="trend"
      viewBox={`0 0 ${sparklineDays * sparkline.dayWidth} ${sparkline.height}`}
      role="img"
      aria-label={`${counted(total, "failure")} in ${sparklineDays} days`}
    >
      {counts.map((count, day) => {
        const height =
          count === 0
            ? sparkline.emptyBarHeight
            : sparkline.minBarHeight + (heightRange * count) / peak;
        return (
          <rect
            class={count === 0 ? "none" : ""}
            x={day * sparkline.dayWidth}
            y={sparkline.height - height}
            width={sparkline.barWidth}
            height={height}
          />
        );
      })}
    </svg>
  );
}

export interface Series {
  label: string;
  /** The name of a colour in the style sheet. */
  tone: "bad" | "warn" | "link";
  shape: "bars" | "line" | "dashes" | "dots";
  values: (number | null)[];
}

interface ChartProps {
  label: string;
  /** The x value of each point, in seconds since 1970. */
  seconds: number[];
  series: Series[];
  format: (value: number) => string;
}

function plotOptions({ series, format }: ChartProps, width: number): uPlot.Options {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const axis = {
    stroke: colour("faint"),
    ticks: { show: false },
    font: `11px ${style.fontFamily}`,
  };
  const paths = {
    bars: uPlot.paths.bars?.({ size: [0.8, 28] }),
    line: undefined,
    dashes: undefined,
    dots: () => null,
  };
  const margin = secondsPerDay / 2;
  const headroom = 1.1;
  const tickIntervalsInDays = [1, 2, 4, 7, 14, 30, 90, 360, 3600];
  return {
    width,
    height: 160,
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "UTC"),
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_, first, last) => [first - margin, last + margin] },
      y: { range: (_, __, peak) => [0, peak * headroom || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        grid: { show: false },
        values: "{MMM} {D}",
        incrs: tickIntervalsInDays.map((days) => days * secondsPerDay),
        space: 64,
      },
      {
        ...axis,
        size: 56,
        grid: { stroke: colour("rule"), width: 1 },
        values: (_, ticks) => ticks.map(format),
      },
    ],
    series: [
      { label: "Day", value: "{MMM} {D}" },
      ...series.map(({ label, tone, shape }): uPlot.Series => ({
        label,
        stroke: colour(tone),
        fill: shape === "bars" ? colour(tone) : undefined,
        width: shape === "bars" ? 0 : 1.5,
        dash: shape === "dashes" ? [4, 3] : undefined,
        spanGaps: true,
        paths: paths[shape],
        points: { show: shape !== "bars", size: 4, fill: colour(tone) },
        value: (_, value: number | null) => (value === null ? "–" : format(value)),
      })),
    ],
  };
}

/** A chart of values by day. A canvas does not follow CSS, so a new theme redraws it. */
export function Chart(props: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const data: uPlot.AlignedData = [props.seconds, ...props.series.map((series) => series.values)];
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const plot = new uPlot(plotOptions(props, element.clientWidth), data, element);
    const observer = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: plot.height }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(data), theme.value]);
  return <div class="chart" ref={frame} role="img" aria-label={props.label} />;
}
