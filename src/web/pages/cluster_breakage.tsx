import type { ComponentChildren } from "preact";

import type { ClusterHistory } from "../api/types";
import { counted } from "../lib/format";
import { Commit } from "../components/inline";

/** The facts about where a cluster last broke trunk. There are none if it never did. */
export function breakageFacts(cluster: ClusterHistory): Record<string, ComponentChildren> {
  const { project, first_bad, last_good, failing_since, commits_between } = cluster;
  if (failing_since === null) return {};
  if (first_bad === null) {
    return {
      "First bad commit": "Unknown: no stored run shows it passing earlier",
      [cluster.still_failing ? "Failing since" : "Failed from"]: (
        <>
          <Commit project={project} commit={failing_since} /> or earlier
        </>
      ),
    };
  }
  return {
    "First bad commit": (
      <>
        <Commit project={project} commit={first_bad} />
        {commits_between > 0 && `, or up to ${counted(commits_between, "commit")} earlier`}
      </>
    ),
    "Last good commit": last_good && <Commit project={project} commit={last_good} />,
  };
}
