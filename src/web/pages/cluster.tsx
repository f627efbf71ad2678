import { useEffect } from "preact/hooks";

import { maxPageSize, useApi } from "../api/hooks";
import type {
  ClusterExplanation,
  ClusterHistory,
  Count,
  Day,
  Example,
  Trait,
  WholeCluster,
} from "../api/types";
import { dayOf, daysBetween, failuresOn, secondsPerDay, today } from "../lib/days";
import { counted, firstLine, percent, withCommas } from "../lib/format";
import { links, replace } from "../lib/route";
import { ForAdmins } from "../components/access";
import { Chart } from "../components/charts";
import { ActionButton } from "../components/forms";
import { Card, Facts, Heading } from "../components/layout";
import { Badge, LineLink, ExternalLink, TestLink, RelativeTime } from "../components/inline";
import { Owners } from "../components/owners";
import { Loaded } from "../components/placeholders";
import { type Column, PagedTable, Table } from "../components/table";
import { breakageFacts } from "./cluster_breakage";
import { decide, DecisionButtons, Decisions, SplitLinks } from "./cluster_decisions";
import { Suspects } from "./cluster_suspects";

/** The timeline covers at least this many days, and more if the cluster is older. */
const minTimelineDays = 30;

/** Lists the signatures of a cluster, each with a button to split it off. */
function Signatures({ cluster }: { cluster: ClusterHistory }) {
  const columns: Column<ClusterHistory["signatures"][number]>[] = [
    { title: "Signature", value: ({ id }) => id, cell: null },
    { title: "Message", class: "main code", value: ({ title }) => title },
    {
      title: "Action",
      isForAdmins: true,
      cell: ({ id }) => (
        <ForAdmins project={cluster.project}>
          <ActionButton key={id} label="Split off" work={() => decide(cluster, "split", id)} />
        </ForAdmins>
      ),
    },
  ];
  return (
    <Table
      title="Wordings"
      note="joined because they differ only in parameters or a few plain words, or by a merge"
      columns={columns}
      rows={cluster.signatures}
      initialRows={5}
      empty=""
    />
  );
}

function Message({ explanation }: { explanation: ClusterExplanation }) {
  const { message, location, signature } = explanation;
  const varies = signature.parts.some(({ mask }) => mask !== null);
  const signatureText = signature.parts.map(({ text }) => text).join("");
  return (
    <Card title="Message" note={location && <span class="code">{location}</span>}>
      <div class="card-body">
        <pre class="message">
          {signature.parts.map(({ text, mask }) =>
            mask === null ? text : <mark title={`Varies: ${mask}`}>{text}</mark>,
          )}
        </pre>
        <p class="faint">
          These failures are together because they state this error
          {varies && ", whatever stands in the marked parts"}
          {signature.site.length > 0 && (
            <>
              , and raise it at <span class="code">{signature.site.join(" › ")}</span>
            </>
          )}
          .
          {signature.notes.map((note) => (
            <>
              {" "}
              <span class="sentence">{note}.</span>
            </>
          ))}
        </p>
        {message.trim() !== signatureText.trim() && (
          <details>
            <summary>One of them in full</summary>
            <pre class="message">{message}</pre>
          </details>
        )}
      </div>
    </Card>
  );
}

function Timeline({ counts }: { counts: Day[] }) {
  const seen = counts.map(({ day }) => dayOf(day));
  const last = Math.max(today(), ...seen);
  const days = daysBetween(Math.min(last - minTimelineDays + 1, ...seen), last);
  return (
    <Card title="Timeline">
      <Chart
        label="Failures on each day"
        seconds={days.map((day) => day * secondsPerDay)}
        format={(count) => (Number.isInteger(count) ? withCommas(count) : "")}
        series={[
          { label: "Failures", tone: "bad", shape: "bars", values: failuresOn(days, counts) },
        ]}
      />
    </Card>
  );
}

const traitColumns: Column<Trait>[] = [
  {
    title: "Trait",
    class: "main",
    value: ({ kind, value }) => `${kind} ${value}`,
    cell: ({ kind, value }) => (
      <>
        <span class="faint">{kind}</span> <span class="code">{value}</span>
      </>
    ),
  },
  {
    title: "Failures",
    class: "number",
    value: (trait) => percent(trait.failures_with, trait.failures),
  },
  { title: "Passes", class: "number", value: (trait) => percent(trait.passes_with, trait.passes) },
];

const failuresColumn: Column<Count> = {
  title: "Failures",
  class: "number",
  value: (count) => count.failures,
};

function JobsAndTests({
  project,
  explanation,
}: {
  project: string;
  explanation: ClusterExplanation;
}) {
  const { tests, test_count, jobs, job_count, sampled } = explanation;
  const note = (count: number) => withCommas(count) + (sampled ? " or more" : "");
  const test: Column<Count> = {
    title: "Test",
    class: "main",
    value: ({ name }) => name,
    cell: ({ name }) => <TestLink project={project} name={name} />,
  };
  const job: Column<Count> = { title: "Job", class: "main", value: ({ name }) => name };
  return (
    <>
      {job_count > 0 && (
        <Table
          title="Jobs"
          note={note(job_count)}
          columns={[job, failuresColumn]}
          rows={jobs}
          initialRows={5}
          empty=""
        />
      )}
      {test_count > 0 && (
        <Table
          title="Tests"
          note={note(test_count)}
          columns={[test, failuresColumn]}
          rows={tests}
          initialRows={5}
          empty=""
        />
      )}
    </>
  );
}

function Examples({ cluster: { id, project } }: { cluster: ClusterHistory }) {
  const columns: Column<Example>[] = [
    {
      title: "Log",
      value: (example) => example.line,
      cell: (example) => <LineLink {...example} />,
    },
    {
      title: "Test",
      class: "main",
      value: (example) => example.test,
      cell: ({ test, message, inferred }) => (
        <>
          {test && (
            <div class="one-line">
              <TestLink project={project} name={test} />
            </div>
          )}
          <div class="code faint one-line">
            {firstLine(message)} {inferred && "(inferred)"}
          </div>
        </>
      ),
    },
    { title: "Message", value: (example) => example.message, cell: null },
    {
      title: "Run",
      class: "minor",
      value: (example) => example.run,
      cell: ({ run, job }) => <a href={links.run(run)}>{job ?? `Run ${run}`}</a>,
    },
    {
      title: "When",
      class: "number minor",
      value: (example) => example.at,
      cell: ({ at }) => <RelativeTime time={at} />,
    },
  ];
  return (
    <PagedTable
      title="Examples"
      note="latest first"
      path={`/clusters/${id}`}
      limit={10}
      rowsOf={(page: WholeCluster) => page.examples}
      columns={columns}
      empty="Its runs are no longer kept; only their counts are."
    />
  );
}

export function ClusterPage({ id }: { id: string }) {
  const history = useApi<ClusterHistory>(`/clusters/${id}/history`);
  const explanation = useApi<ClusterExplanation>(`/clusters/${id}/explain`, { limit: maxPageSize });
  // Asked for a cluster that was merged, the API answers with the cluster that absorbed it.
  const mergedInto = history.data?.id ?? id;
  useEffect(() => {
    if (mergedInto !== id) replace(links.cluster(mergedInto));
  }, [mergedInto]);
  return (
    <Loaded query={history}>
      {(cluster) => (
        <>
          <Heading
            kind={`Cluster ${cluster.id}`}
            title={cluster.title}
            actions={<DecisionButtons cluster={cluster} />}
          >
            {cluster.resolved_at && <Badge state={cluster.came_back ? "came back" : "resolved"} />}
            {cluster.link && <ExternalLink url={cluster.link} />}
            {cluster.note && <span>{cluster.note}</span>}
            <SplitLinks id={cluster.id} />
          </Heading>
          <Facts
            facts={{
              Size: counted(cluster.failures, "failure"),
              Inferred: cluster.inferred > 0 && withCommas(cluster.inferred),
              "First seen": cluster.first_seen && <RelativeTime time={cluster.first_seen} />,
              "Last seen": cluster.last_seen && <RelativeTime time={cluster.last_seen} />,
              ...breakageFacts(cluster),
              Project: cluster.project,
            }}
          />
          <Owners ownership={cluster.ownership} />
          <Loaded query={explanation}>
            {(explained) => (
              <div class="columns">
                <div>
                  <Message explanation={explained} />
                  {cluster.last_good !== null && <Suspects id={cluster.id} />}
                  {cluster.signatures.length > 1 && <Signatures cluster={cluster} />}
                  <Timeline counts={explained.days} />
                  <Examples cluster={cluster} />
                  <Decisions id={cluster.id} />
                </div>
                <div>
                  <Table
                    title="What the failures share"
                    columns={traitColumns}
                    rows={cluster.shared}
                    empty="No job, platform, label or parameter sets them apart from the passes."
                  />
                  <JobsAndTests project={cluster.project} explanation={explained} />
                </div>
              </div>
            )}
          </Loaded>
        </>
      )}
    </Loaded>
  );
}
