import type { Result } from "../api/types";
import { dayOf, secondsPerDay } from "../lib/days";
import { duration, percent } from "../lib/format";
import { groupBy } from "../lib/lists";
import { Chart } from "../components/charts";
import { Card } from "../components/layout";
import { Empty } from "../components/placeholders";

function medianDuration(results: Result[]): number | null {
  const durations = results.flatMap((result) => result.duration_ms ?? []).sort((a, b) => a - b);
  return durations[Math.floor(durations.length / 2)] ?? null;
}

function slowest(results: Result[]): number | null {
  const durations = results.flatMap((result) => result.duration_ms ?? []);
  return durations.length > 0 ? Math.max(...durations) : null;
}

/** Charts a test's rates and durations by day. `results` must be newest first and hold no skips. */
export function TestCharts({ results }: { results: Result[] }) {
  const days = [...groupBy(results, (result) => dayOf(result.at))].reverse();
  const seconds = days.map(([day]) => day * secondsPerDay);
  const daily = (statistic: (ofDay: Result[]) => number | null) =>
    days.map(([, ofDay]) => statistic(ofDay));
  const dailyRate = (matches: (result: Result) => boolean) =>
    daily((ofDay) => ofDay.filter(matches).length / ofDay.length);
  return (
    <div class="columns even">
      <Card title="Rates" note="by day">
        <Chart
          label="Failure and flake rates on each day"
          seconds={seconds}
          format={(rate) => (rate > 1 ? "" : percent(rate, 1))}
          series={[
            {
              label: "Failed",
              tone: "bad",
              shape: "line",
              values: dailyRate((result) => result.outcome === "failed"),
            },
            {
              label: "Flaked",
              tone: "warn",
              shape: "dashes",
              values: dailyRate((result) => result.flake),
            },
          ]}
        />
      </Card>
      <Card title="Durations" note="by day">
        {medianDuration(results) === null ? (
          <Empty>The logs give none. Upload JUnit XML, or run pytest with -v --durations=0.</Empty>
        ) : (
          <Chart
            label="Durations on each day"
            seconds={seconds}
            format={duration}
            series={[
              { label: "Median", tone: "link", shape: "line", values: daily(medianDuration) },
              { label: "Slowest", tone: "warn", shape: "dots", values: daily(slowest) },
            ]}
          />
        )}
      </Card>
    </div>
  );
}
