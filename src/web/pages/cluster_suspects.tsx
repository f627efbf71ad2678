import { useApi } from "../api/hooks";
import type { SuspectReport } from "../api/types";
import { counted, shortCommit } from "../lib/format";
import { ExternalLink } from "../components/inline";
import { Card } from "../components/layout";
import { Loaded } from "../components/placeholders";

function Suspect({ commit, subject, author, evidence }: SuspectReport["suspects"][number]) {
  return (
    <li>
      <span class="code">{shortCommit(commit)}</span> <strong>{subject}</strong>{" "}
      <span class="faint">{author}</span>
      {evidence.map((sentence) => (
        <div class="faint">{sentence}</div>
      ))}
    </li>
  );
}

/** The commits that may have broken trunk with a cluster, and the ways to make sure. */
export function Suspects({ id }: { id: string }) {
  const query = useApi<SuspectReport>(`/clusters/${id}/suspects`);
  return (
    <Loaded query={query}>
      {({ commit_count, suspects, why_none, compare_url, bisect, why_no_bisect }) => (
        <Card
          title="Suspects"
          note={
            commit_count > 0 && `among ${counted(commit_count, "commit")} since the last good one`
          }
          actions={compare_url && <ExternalLink url={compare_url}>Compare</ExternalLink>}
        >
          <div class="card-body">
            {why_none ? (
              <p class="faint">{why_none}</p>
            ) : (
              <ol class="suspects">
                {suspects.map((suspect) => (
                  <Suspect {...suspect} />
                ))}
              </ol>
            )}
            {suspects.length > 0 && commit_count > 1 && (
              <p class="faint">This order is a guess from what each commit changed.</p>
            )}
            {bisect ? <pre class="command">{bisect}</pre> : <p class="faint">{why_no_bisect}</p>}
          </div>
        </Card>
      )}
    </Loaded>
  );
}
