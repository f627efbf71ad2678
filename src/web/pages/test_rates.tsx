import type { TestSummary } from "../api/types";
import { counted, duration, percent, withCommas } from "../lib/format";
import { hrefWith, useRoute } from "../lib/route";
import { RelativeTime } from "../components/inline";
import { Facts } from "../components/layout";
import { type Column, Table } from "../components/table";
import { jobOf } from "./test_grid";

type Figures = TestSummary["trunk"];

/** The failure rate. It is a range if runs were left out, since the test may have passed in those. */
function failureRate({ failed, results, inferred_passes, undetermined }: Figures): string {
  const lowest =
    failed > 0 && undetermined > 0 ? `${percent(failed, results + undetermined)} to ` : "";
  return lowest + percent(failed, results) + (inferred_passes > 0 ? " (inferred)" : "");
}

/** Says which passes are inferred and which runs are left out, if any. */
function InferenceNotice({ summary: { inferred_passes, undetermined } }: { summary: TestSummary }) {
  if (inferred_passes === 0 && undetermined === 0) return null;
  return (
    <p class="notice plain">
      {inferred_passes > 0 &&
        `A pass is inferred from ${counted(inferred_passes, "whole run")} whose log names only failures. `}
      {undetermined > 0 &&
        `The results leave out ${counted(undetermined, "run")} that stopped early or may not have had this test. The lower rate counts those as passes. `}
      For exact figures, upload JUnit XML or have the runner name every test (
      <span class="code">pytest -v</span>).
    </p>
  );
}

/** A test's overall figures, and what they are based on. */
export function Rates({ summary }: { summary: TestSummary }) {
  const { results, trunk, has_older, oldest, first_failed, last_failed, median_ms } = summary;
  const { more } = useRoute().params;
  return (
    <>
      <Facts
        facts={{
          Sample: `${has_older ? "latest " : ""}${counted(results, "result")}`,
          "Failure rate": failureRate(summary),
          "On trunk": trunk.results > 0 && `${failureRate(trunk)} of ${withCommas(trunk.results)}`,
          "Flake rate": percent(summary.flakes, results),
          "First failed": first_failed && <RelativeTime time={first_failed} />,
          "Last failed": last_failed && <RelativeTime time={last_failed} />,
          "Median duration": median_ms !== null && duration(median_ms),
        }}
      />
      <InferenceNotice summary={summary} />
      {has_older && (
        <p class="notice plain">
          The results on this page go back to <RelativeTime time={oldest} />, and there are older
          ones.{" "}
          {more ? (
            "Choose a job, platform or branch to look further back."
          ) : (
            <a href={hrefWith({ more: "results" })}>Include older results</a>
          )}
        </p>
      )}
    </>
  );
}

type JobFigures = TestSummary["jobs"][number];

function timeColumn(title: string, field: "first_failed" | "last_failed"): Column<JobFigures> {
  return {
    title,
    class: "number minor",
    value: (job) => job[field],
    cell: (job) => <RelativeTime time={job[field]} />,
  };
}

const jobColumns: Column<JobFigures>[] = [
  { title: "Job", class: "main", value: ({ job }) => job, cell: jobOf },
  { title: "Platform", value: ({ platform }) => platform, cell: null },
  { title: "Results", class: "number", value: ({ results }) => results },
  { title: "Failed", class: "number minor", value: ({ failed }) => failed },
  { title: "Failure rate", class: "number", value: failureRate },
  { title: "Flakes", class: "number minor", value: ({ flakes }) => flakes },
  timeColumn("First failed", "first_failed"),
  timeColumn("Last failed", "last_failed"),
];

/** A test's figures in each job on each platform, the worst first. */
export function JobRates({ summary: { jobs } }: { summary: TestSummary }) {
  if (jobs.length < 2) return null;
  const worstFirst = [...jobs].sort(
    (a, b) =>
      (b.failure_rate ?? 0) - (a.failure_rate ?? 0) ||
      (b.last_failed ?? "").localeCompare(a.last_failed ?? ""),
  );
  return (
    <Table
      title="By job and platform"
      columns={jobColumns}
      rows={worstFirst}
      initialRows={10}
      empty=""
    />
  );
}
