// The failures that share one cluster and one verdict, each with the run that it is from.

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import { apiUrl, get } from "../api/client";
import { useAction } from "../api/hooks";
import type { GroupFailure, List, ListedRun, VerdictGroup } from "../api/types";
import { withCommas } from "../lib/format";
import type { Params } from "../lib/route";
import { LineLink, TestLink } from "./inline";
import { ErrorNotice } from "./placeholders";

const initialExamples = 3;
const failuresPerClick = 200;

/** What a page's verdicts are about. */
export interface Subject {
  project: string;
  /** The parameters of `/check`. */
  params: Params;
  /** The runs that were judged. A page about a single run leaves them out. */
  runs: ListedRun[];
}

export const CheckedSubject = createContext<Subject>({ project: "", params: {}, runs: [] });

/** Says where a run ran, with its file's name if another of `runs` would otherwise read the same. */
export function describeOrigin(run: ListedRun, runs: ListedRun[]): string {
  const hasTwin = runs.some(
    ({ id, job, platform, attempt }) =>
      id !== run.id && job === run.job && platform === run.platform && attempt === run.attempt,
  );
  const attempt = run.attempt > 1 && `attempt ${run.attempt}`;
  const file = (hasTwin || !run.job) && (run.file ?? `run ${run.id}`);
  return [run.job, run.platform, attempt, file].filter(Boolean).join(" · ");
}

function FailureItem({ test, job, run, line, scope, needs_scope }: GroupFailure) {
  const { project, runs } = useContext(CheckedSubject);
  const listed = runs.find(({ id }) => id === run);
  return (
    <li>
      {test && <TestLink project={project} name={test} />}{" "}
      <span class="faint">{listed ? describeOrigin(listed, runs) : job}</span>{" "}
      {needs_scope && <span class="faint">in {scope} </span>}
      <LineLink run={run} line={line} />
    </li>
  );
}

/** Lists a few of the group's failures, and all of them on request. */
export function GroupFailures({ group }: { group: VerdictGroup }) {
  const { params } = useContext(CheckedSubject);
  const [loaded, setLoaded] = useState<List<GroupFailure>>();
  const action = useAction();
  const shown = loaded?.items ?? group.examples.slice(0, initialExamples);
  const rest = loaded?.next === null ? 0 : group.failures - shown.length;
  const loadMore = async () => {
    const { cluster, verdict } = group;
    const page = { limit: failuresPerClick, cursor: loaded?.next };
    const { items, next } = await get<List<GroupFailure>>(
      apiUrl("/check/failures", { ...params, cluster, verdict, ...page }),
    );
    setLoaded({ items: [...(loaded?.items ?? []), ...items], next });
  };
  return (
    <ul class="examples">
      {shown.map((failure) => (
        <FailureItem {...failure} />
      ))}
      {rest > 0 && (
        <li class="faint">
          <button class="quiet" disabled={action.isBusy} onClick={() => action.run(loadMore)}>
            {rest > failuresPerClick
              ? `show more of the other ${withCommas(rest)}`
              : `and ${withCommas(rest)} more`}
          </button>
          <ErrorNotice error={action.error} />
        </li>
      )}
    </ul>
  );
}
