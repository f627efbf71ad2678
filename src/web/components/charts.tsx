import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import type { Day } from "../api/types";
import { daysBetween, failuresOn, secondsPerDay, today } from "../lib/days";
import { counted } from "../lib/format";
import { theme } from "../lib/theme";

/** Failures on each of the last 30 days. */
export function Trend({ days }: { days: Day[] }) {
  const counts = failuresOn(daysBetween(today() - 29, today()), days);
  const peak = Math.max(1, ...counts);
  const total = counts.reduce((sum, count) => sum + count);
  return (
    <svg
      class="trend"
      viewBox="0 0 120 24"
      role="img"
      aria-label={`${counted(total, "failure")} in 30 days`}
    >
      {counts.map((count, day) => {
        const height = count === 0 ? 1 : 3 + (21 * count) / peak;
        return (
          <rect
            class={count === 0 ? "none" : ""}
            x={day * 4}
            y={24 - height}
            width={3}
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
  return {
    width,
    height: 160,
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "UTC"),
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_, first, last) => [first - margin, last + margin] },
      y: { range: (_, __, peak) => [0, peak * 1.1 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        grid: { show: false },
        values: "{MMM} {D}",
        incrs: [1, 2, 4, 7, 14, 30, 90, 360, 3600].map((days) => days * secondsPerDay),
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
