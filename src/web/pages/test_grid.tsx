import { useState } from "preact/hooks";

import type { Result } from "../api/types";
import { counted, shortCommit } from "../lib/format";
import { groupBy } from "../lib/lists";
import { links } from "../lib/route";
import { Badge, stateStyles, type State } from "../components/inline";

const commitsPerShowMore = 100;
const worstFirst: State[] = ["failed", "flaky", "passed", "skipped"];

const stateOf = (result: Result): State => (result.flake ? "flaky" : result.outcome);
const commitOf = (result: Result) => result.commit ?? `run ${result.run}`;

const dateOf = (result: Result) => result.at.slice(0, "2025-01-31".length);

export function jobOf({ job, platform }: Pick<Result, "job" | "platform">): string {
  return platform && !job?.includes(platform) ? `${job ?? ""} (${platform})` : (job ?? "No job");
}

/** Shows the worst of a test's results in one job at one commit. */
function GridCell({ results }: { results: Result[] }) {
  const [worst] = results.sort(
    (a, b) => worstFirst.indexOf(stateOf(a)) - worstFirst.indexOf(stateOf(b)),
  );
  if (!worst) return <td />;
  const { symbol, tone } = stateStyles[stateOf(worst)];
  const state = worst.inferred ? "passed (inferred)" : stateOf(worst);
  const label = `${state} at ${shortCommit(commitOf(worst))} in ${jobOf(worst)}, ${dateOf(worst)}`;
  return (
    <td>
      <a
        class={worst.inferred ? "inferred" : tone}
        title={label}
        aria-label={label}
        href={worst.failure ? links.log(worst.run, worst.failure.line) : links.run(worst.run)}
      >
        {symbol}
      </a>
    </td>
  );
}

/** A test's results, with a row for each job and a column for each commit, newest on the left. */
export function ResultGrid({ results }: { results: Result[] }) {
  const [count, setCount] = useState(commitsPerShowMore);
  const allCommits = [...groupBy(results, commitOf)];
  const commits = allCommits.slice(0, count);
  const hidden = allCommits.slice(count);
  const hiddenFailed = hidden.filter(([, ofCommit]) => ofCommit.some(({ failure }) => failure));
  const jobs = [...new Set(results.map(jobOf))].sort();
  const dates = commits.map(([, [latest]]) => dateOf(latest));
  return (
    <>
      <div class="grid">
        <table>
          <thead>
            <tr>
              <td />
              {dates.map((date, index) => (
                <td class="date">{date !== dates[index - 1] && <time>{date}</time>}</td>
              ))}
            </tr>
            <tr>
              <th scope="col">Job</th>
              {commits.map(([name, [{ project, commit, pr, run }]]) => (
                <th scope="col">
                  <a class="code" href={commit ? links.commit(project, commit) : links.run(run)}>
                    {pr ? `#${pr}` : shortCommit(name)}
                  </a>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {jobs.map((job) => (
              <tr>
                <th scope="row">{job}</th>
                {commits.map(([, ofCommit]) => (
                  <GridCell results={ofCommit.filter((result) => jobOf(result) === job)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="card-foot">
        {worstFirst.map((state) => (
          <Badge state={state} />
        ))}
        {results.some(({ inferred }) => inferred) && (
          <span class="badge inferred">
            <span aria-hidden="true">{stateStyles.passed.symbol}</span> inferred pass
          </span>
        )}
        {hidden.length > 0 && (
          <button onClick={() => setCount(count + commitsPerShowMore)}>
            Show more of {counted(hidden.length, "older commit")}
            {hiddenFailed.length > 0 && `, ${hiddenFailed.length} with failures`}
          </button>
        )}
      </div>
    </>
  );
}
