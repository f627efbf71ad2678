import { useContext, useEffect, useState } from "preact/hooks";

import { useCheck } from "../api/check";
import { apiUrl, get } from "../api/client";
import { maxPageSize, useAction, useApi } from "../api/hooks";
import type { Check, List, ListedRun, Run, VerdictGroup } from "../api/types";
import { hrefWith, replace, useRoute } from "../lib/route";
import { describeOrigin, type Subject } from "../components/group_failures";
import { Card, Heading } from "../components/layout";
import { Branch, Commit } from "../components/inline";
import { AllProjects } from "../components/projects";
import { runColumns } from "../components/run_columns";
import { Empty, ErrorNotice, Loaded } from "../components/placeholders";
import { PagedTable } from "../components/table";
import { Cause, CheckSummary, groupsOf, Verdicts } from "../components/verdicts";

interface Change {
  commit?: string;
  pr?: string;
}

const headingOf = ({ commit, pr = "" }: Change) =>
  commit ? { kind: "Commit", title: commit } : { kind: "Pull request", title: `#${pr}` };

const blocks = ({ verdict }: Pick<VerdictGroup, "verdict">) =>
  verdict === "new" || verdict === "unknown";

/**
 * The failure to read first: the cause that one of the runs shows on its own page, unless that is
 * excused while another failure is not.
 */
function ChangeCause({ subject, check }: { subject: Subject; check: Check }) {
  const all = check.problems.flatMap((problem) => groupsOf(check, problem));
  const groups = all.some(blocks) ? all.filter(blocks) : all;
  const [listed] = groups.flatMap(({ cluster }) =>
    subject.runs.filter(({ id, cause }) => cause?.cluster === cluster && check.runs.includes(id)),
  );
  const query = useApi<Run>(listed ? `/runs/${listed.id}` : null, { limit: 1 });
  const [worst] = groups;
  const example = worst?.examples[0];
  if (!example || (listed && !query.data && !query.error)) return null;

  const run = query.data;
  const own = groups.find(
    ({ cluster, verdict }) => cluster === run?.cause?.cluster && verdict === run.cause.verdict,
  );
  const shown =
    own && run?.cause
      ? { run: run.id, cause: run.cause, judgement: run.cause, alternatives: run.alternatives }
      : { run: example.run, cause: example, judgement: worst };
  const origin = subject.runs.find(({ id }) => id === shown.run);
  return (
    <Cause
      project={subject.project}
      givenTitle={(own ?? worst).given_title}
      origin={origin && describeOrigin(origin, subject.runs)}
      {...shown}
    />
  );
}

function Findings({ project, change, check }: { project: string; change: Change; check: Check }) {
  // The commit is fixed here, so that a push does not change what is listed later.
  const params = { ...change, project, commit: check.commit };
  return (
    <Loaded query={useApi<List<ListedRun>>("/runs", { ...params, limit: maxPageSize })}>
      {({ items: runs }) => (
        <>
          <ChangeCause subject={{ project, params, runs }} check={check} />
          <Verdicts subject={{ project, params, runs }} check={check} />
        </>
      )}
    </Loaded>
  );
}

function ChangeInProject({ project, change }: { project: string; change: Change }) {
  const params = { ...change, project };
  const latest = useApi<List<ListedRun>>("/runs", { ...params, limit: 1 }).data?.items[0];
  const checked = useCheck(params);
  return (
    <>
      <Heading {...headingOf(change)}>
        <span>{project}</span>
        {change.commit && latest && (
          <span>
            <Branch run={latest} />
          </span>
        )}
        {!change.commit && checked.data?.commit && (
          <span>
            at <Commit project={project} commit={checked.data.commit} />
          </span>
        )}
      </Heading>
      <Loaded query={checked}>
        {(check) => (
          <>
            <CheckSummary check={check} />
            <Findings project={project} change={change} check={check} />
            <PagedTable
              title="Runs"
              path="/runs"
              params={params}
              rowsOf={(list: List<ListedRun>) => list.items}
              columns={runColumns}
              empty="None on this page."
            />
          </>
        )}
      </Loaded>
    </>
  );
}

/** For a URL with no project: goes to the one project that has the change, or offers a choice. */
function ChangeInAnyProject({ change }: { change: Change }) {
  const names = useContext(AllProjects).map(({ name }) => name);
  const [found, setFound] = useState<string[]>();
  const action = useAction();
  const search = async () => {
    const pages = await Promise.all(
      names.map((project) =>
        get<List<ListedRun>>(apiUrl("/runs", { ...change, project, limit: 1 })),
      ),
    );
    setFound(pages.flatMap(({ items }) => items.map(({ project }) => project)));
  };
  useEffect(() => action.run(search), []);
  useEffect(() => {
    if (found?.length === 1) replace(hrefWith({ project: found[0] }));
  }, [found]);
  return (
    <>
      <Heading {...headingOf(change)} />
      <ErrorNotice error={action.error} retry={() => action.run(search)} />
      {found?.length === 0 && <Empty>No project has a run of it.</Empty>}
      {found && found.length > 1 && (
        <Card title="Which project?" note="each of these has one">
          <div class="card-body">
            {found.map((project) => (
              <a href={hrefWith({ project })}>{project}</a>
            ))}
          </div>
        </Card>
      )}
    </>
  );
}

/** The verdicts and runs of a commit, or of a pull request at its latest commit. */
export function ChangePage() {
  const { project, commit, pr } = useRoute().params;
  const key = JSON.stringify([project, commit, pr]);
  return project ? (
    <ChangeInProject key={key} project={project} change={{ commit, pr }} />
  ) : (
    <ChangeInAnyProject key={key} change={{ commit, pr }} />
  );
}
