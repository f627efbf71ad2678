import { useApi } from "../api/hooks";
import type { Check, List, ListedRun } from "../api/types";
import { useRoute } from "../lib/route";
import { Heading } from "../components/layout";
import { Branch, Commit } from "../components/inline";
import { runColumns } from "../components/run_columns";
import { Loaded } from "../components/placeholders";
import { PagedTable } from "../components/table";
import { Cause, CheckSummary, groupsOf, Verdicts } from "../components/verdicts";

/** The verdicts and runs of a commit, or of a pull request at its latest commit. */
export function ChangePage() {
  const { project, commit, pr } = useRoute().params;
  const subject = { project, commit, pr };
  const latest = useApi<List<ListedRun>>("/runs", { ...subject, limit: 1 }).data?.items[0];
  const checked = useApi<Check>("/check", subject);
  return (
    <>
      <Heading kind={commit ? "Commit" : "Pull request"} title={commit ?? `#${pr ?? ""}`}>
        {latest && (
          <span>
            {commit ? (
              <Branch run={latest} />
            ) : (
              <>
                at <Commit project={latest.project} commit={checked.data?.commit ?? null} />
              </>
            )}
          </span>
        )}
      </Heading>
      <Loaded query={checked}>
        {(check) => {
          const [worst] = groupsOf(check, check.problems[0]);
          const cause = worst?.examples[0];
          const projectName = project ?? latest?.project ?? "";
          return (
            <>
              <CheckSummary check={check} />
              {cause && (
                <Cause project={projectName} run={cause.run} cause={cause} judgement={worst} />
              )}
              <Verdicts project={projectName} check={check} />
              <PagedTable
                title="Runs"
                path="/runs"
                params={subject}
                rowsOf={(list: List<ListedRun>) => list.items}
                columns={runColumns}
                empty="None on this page."
              />
            </>
          );
        }}
      </Loaded>
    </>
  );
}
