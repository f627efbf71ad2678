import type { Result } from "../api/types";
import { shortCommit } from "../lib/format";
import { groupBy } from "../lib/lists";
import { links } from "../lib/route";
import { Badge, stateStyles, type State } from "../components/inline";

const maxCommits = 100;
const worstFirst: State[] = ["failed", "flaky", "passed", "skipped"];

const stateOf = (result: Result): State => (result.flake ? "flaky" : result.outcome);
const commitOf = (result: Result) => result.commit ?? `run ${result.run}`;

function jobOf({ job, platform }: Result): string {
  return platform && !job?.includes(platform) ? `${job ?? ""} (${platform})` : (job ?? "No job");
}

/** Shows the worst of a test's results in one job at one commit. */
function GridCell({ results }: { results: Result[] }) {
  const [worst] = results.sort(
    (a, b) => worstFirst.indexOf(stateOf(a)) - worstFirst.indexOf(stateOf(b)),
  );
  if (!worst) return <td />;
  const { symbol, tone } = stateStyles[stateOf(worst)];
  const label = `${stateOf(worst)} at ${shortCommit(commitOf(worst))} in ${jobOf(worst)}`;
  return (
    <td>
      <a
        class={tone}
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
  const commits = [...groupBy(results, commitOf)].slice(0, maxCommits);
  const jobs = [...new Set(commits.flatMap(([, ofCommit]) => ofCommit.map(jobOf)))].sort();
  return (
    <>
      <div class="grid">
        <table>
          <thead>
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
      </div>
    </>
  );
}
