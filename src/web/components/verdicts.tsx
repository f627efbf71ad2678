// The cause and the verdicts, as shown on the pages of a run, a commit and a pull request.

import { type ProblemRow, useGroups, useProblems } from "../api/check";
import type { Check, Failure, VerdictGroup, JudgedProblem, Judgement } from "../api/types";
import { counted, withCommas } from "../lib/format";
import { links, type Params } from "../lib/route";
import { ActionButton } from "./forms";
import { CheckedSubject, GroupFailures, type Subject } from "./group_failures";
import { Card } from "./layout";
import { Badge, ClusterLink, TestLink } from "./inline";
import { ownerColumns } from "./owners";
import { JoinedProblem } from "./problem";
import { type Column, Table } from "./table";
import { UncertainCause } from "./uncertain_cause";

function Evidence({ evidence }: Judgement) {
  return (
    <span class="faint">
      {evidence.sentence}
      {evidence.runs.map((run) => (
        <>
          {" "}
          <a class="whole" href={links.run(run)}>
            Run {run}
          </a>
        </>
      ))}
    </span>
  );
}

interface CauseProps {
  project: string;
  run: number;
  cause: Failure;
  judgement: Judgement;
  alternatives?: Failure[];
  /** The title that a person gave the cause's cluster. */
  givenTitle?: string | null;
  /** Where the run ran, on a page that shows several. */
  origin?: string;
}

export function Cause(props: CauseProps) {
  const { project, run, cause, judgement, alternatives = [], givenTitle, origin } = props;
  return (
    <Card
      title="Cause"
      note={cause.confidence === "low" && "a guess: the log states no clear error"}
      actions={
        <a class="button primary" href={links.log(run, cause.line)}>
          Open the log at line {cause.line}
        </a>
      }
    >
      <div class="card-body">
        {givenTitle && <ClusterLink id={cause.cluster} title={givenTitle} />}
        <pre class="message">{cause.message || "The log gives no message."}</pre>
        <div class="meta">
          {cause.test && <TestLink project={project} name={cause.test} />}
          {cause.location && <span class="code">{cause.location}</span>}
          {cause.scope && <span>in {cause.scope}</span>}
          {origin && <a href={links.run(run)}>{origin}</a>}
          {cause.kind !== "test" && <span class="badge plain">{cause.kind}</span>}
        </div>
        <p>
          <Badge state={judgement.verdict} /> <Evidence {...judgement} />
        </p>
        <UncertainCause run={run} cause={cause} alternatives={alternatives} />
        {cause.hint && <p>{cause.hint}</p>}
        {cause.rerun && <pre class="command">{cause.rerun}</pre>}
      </div>
    </Card>
  );
}

function GroupDetail({ group }: { group: VerdictGroup }) {
  return (
    <>
      <ClusterLink id={group.cluster} title={group.given_title ?? group.title} />
      {group.given_title && <div class="code faint one-line">{group.title}</div>}
      <div>
        <Evidence {...group} />
      </div>
      {group.changed_files.length > 0 && (
        <div>
          Changed here, and on its stack: <span class="code">{group.changed_files.join(", ")}</span>
        </div>
      )}
      <GroupFailures key={`${group.verdict} ${group.cluster ?? ""}`} group={group} />
    </>
  );
}

function ProblemDetail({ subject, problem }: { subject: Params; problem: ProblemRow }) {
  const { rows: groups, unloaded } = useGroups(subject, problem);
  const [first] = groups;
  if (first && groups.length === 1) return <GroupDetail group={first} />;
  const counts = Object.entries(problem.verdicts).map(
    ([verdict, count]) => `${withCommas(count)} ${verdict}`,
  );
  const isMixed = counts.length > 1;
  return (
    <JoinedProblem problem={problem} note={isMixed ? counts.join(", ") : ""} isOpen={isMixed}>
      {groups.map((group) => (
        <div>
          <Badge state={group.verdict} /> {withCommas(group.failures)} <GroupDetail group={group} />
        </div>
      ))}
      {unloaded.count > 0 && (
        <ActionButton
          label={`Show more of the other ${withCommas(unloaded.count)}`}
          work={unloaded.loadMore}
        />
      )}
    </JoinedProblem>
  );
}

/** The groups of failures that belong to `problem`. A group has one cluster and one verdict. */
export function groupsOf(check: Check, problem: JudgedProblem | undefined): VerdictGroup[] {
  return check.groups.filter((group) => group.problem === problem?.id);
}

export function Verdicts({ subject, check }: { subject: Subject; check: Check }) {
  const problems = useProblems(subject.params, check);
  const columns: Column<ProblemRow>[] = [
    {
      title: "Verdict",
      value: (problem) => problem.verdict,
      cell: (problem) => <Badge state={problem.verdict} />,
    },
    {
      title: "Problem",
      class: "main",
      value: (problem) => problem.title,
      cell: (problem) => <ProblemDetail subject={subject.params} problem={problem} />,
    },
    {
      title: "Evidence",
      value: (problem) => problem.groups[0]?.evidence.sentence ?? null,
      cell: null,
    },
    { title: "Failures", class: "number minor", value: (problem) => problem.failures },
    ...ownerColumns<ProblemRow>(problems.rows, false),
  ];
  if (check.failure_count === 0) return null;
  return (
    <CheckedSubject.Provider value={subject}>
      <Table
        title="Problems"
        note={`${counted(check.failure_count, "failure")} in ${counted(check.problem_count, "problem")}, new ones first`}
        columns={columns}
        {...problems}
        empty=""
      />
    </CheckedSubject.Provider>
  );
}

export function CheckSummary({ check }: { check: Check }) {
  const tone = check.result === "passed" ? "good" : check.result === "failed" ? "bad" : "warn";
  return (
    <div class={`notice ${tone}`}>
      <strong>{check.summary}.</strong> {[...check.doubts, ...check.notes].join(" ")}
    </div>
  );
}
