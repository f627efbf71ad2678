import { useState } from "preact/hooks";

import { write } from "../api/client";
import { useApi, useDebounced } from "../api/hooks";
import type { Cluster, ClusterHistory, Decision, List } from "../api/types";
import { counted } from "../lib/format";
import { ForAdmins } from "../components/access";
import { ActionButton, DialogButton, Field } from "../components/forms";
import { ClusterLink, RelativeTime } from "../components/inline";
import { AssignButton } from "../components/owners";
import { Empty, Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const typingDelayMilliseconds = 150;
const maxMergeChoices = 8;

/** Records a decision about a cluster, such as a new title or a merge. */
export function decide({ id }: Cluster, action: string, value?: string): Promise<void> {
  return write("POST", `/clusters/${id}/decisions`, { action, value });
}

/** Offers clusters to merge with: those similar to the typed text, or else to this one's error. */
function MergeChoices({ cluster }: { cluster: ClusterHistory }) {
  const [text, setText] = useState("");
  const typed = useDebounced(text.trim(), typingDelayMilliseconds);
  const isId = /^[0-9a-f]{16}$/.test(typed);
  const query = useApi<List<Cluster>>(isId ? null : "/similar", {
    project: cluster.project,
    q: typed || (cluster.signatures[0]?.title ?? cluster.title),
    limit: maxMergeChoices,
  });
  const choices = (list: List<Cluster>) => {
    const others = list.items.filter(({ id }) => id !== cluster.id);
    if (others.length === 0)
      return <Empty>No other cluster is like this. Type part of its message.</Empty>;
    return others.map(({ id, title, failures }) => (
      <label class="choice" key={id}>
        <input type="radio" name="value" value={id} required />
        <span class="code">{title}</span>
        <span class="faint whole">{counted(failures, "failure")}</span>
      </label>
    ));
  };
  return (
    <>
      <Field
        label="Its message or id"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {isId ? (
        <input type="hidden" name="value" value={typed} />
      ) : (
        <Loaded query={query}>{choices}</Loaded>
      )}
    </>
  );
}

export function DecisionButtons({ cluster }: { cluster: ClusterHistory }) {
  const submitAs = (action: string) => (fields: Record<string, string>) =>
    decide(cluster, action, fields.value);
  return (
    <ForAdmins project={cluster.project}>
      {(cluster.resolved_at === null || cluster.came_back) && (
        <ActionButton label="Resolve" work={() => decide(cluster, "resolve")} />
      )}
      <AssignButton project={cluster.project} id={cluster.id} />
      <DialogButton label="Title" title="Give this cluster a title" submit={submitAs("title")}>
        <Field label="Title" name="value" defaultValue={cluster.title} required />
      </DialogButton>
      <DialogButton label="Note" title="Leave a note" submit={submitAs("note")}>
        <Field label="Note" name="value" defaultValue={cluster.note ?? ""} required />
      </DialogButton>
      <DialogButton label="Link" title="Link to an issue" submit={submitAs("link")}>
        <Field label="Address" name="value" type="url" defaultValue={cluster.link ?? ""} required />
      </DialogButton>
      <DialogButton label="Merge" title="Merge into another cluster" submit={submitAs("merge")}>
        <p>
          “{cluster.title}” will become part of the cluster that you choose. The result is resolved
          only if both are.
        </p>
        <MergeChoices cluster={cluster} />
      </DialogButton>
    </ForAdmins>
  );
}

/** A link to a cluster of which only the id is known. */
function TitledLink({ id }: { id: string }) {
  const title = useApi<Cluster>(`/clusters/${id}`, { limit: 1 }).data?.title;
  return <ClusterLink id={id} title={title ?? id} />;
}

/** Links a cluster to the other part of each split that it had a part in. */
export function SplitLinks({ id }: { id: string }) {
  const decisions = useApi<List<Decision>>("/decisions", { cluster: id }).data?.items ?? [];
  const parts = decisions
    .filter(({ action, undone }) => action === "split" && !undone)
    .flatMap(({ cluster, other_cluster }) => [cluster, other_cluster ?? id]);
  return (
    <>
      {[...new Set(parts)]
        .filter((part) => part !== id)
        .map((part) => (
          <span key={part}>
            Split from <TitledLink id={part} />
          </span>
        ))}
    </>
  );
}

const columns: Column<Decision>[] = [
  { title: "Action", value: (decision) => decision.action },
  {
    title: "Value",
    class: "main",
    value: (decision) => decision.value,
    cell: ({ value, overridden, undone }) => (
      <>
        {value}
        {overridden && !undone && <div class="faint">Does not count since a merge</div>}
      </>
    ),
  },
  { title: "By", class: "minor", value: (decision) => decision.made.by },
  {
    title: "When",
    class: "minor",
    value: (decision) => decision.made.at,
    cell: (decision) => <RelativeTime time={decision.made.at} />,
  },
  {
    title: "Undone",
    value: (decision) => decision.undone?.at ?? null,
    cell: ({ id, project, undone }) =>
      undone ? (
        <RelativeTime time={undone.at} />
      ) : (
        <ForAdmins project={project}>
          <ActionButton key={id} label="Undo" work={() => write("DELETE", `/decisions/${id}`)} />
        </ForAdmins>
      ),
  },
];

export function Decisions({ id }: { id: string }) {
  return (
    <Loaded query={useApi<List<Decision>>("/decisions", { cluster: id })}>
      {({ items }) =>
        items.length > 0 && <Table title="Decisions" columns={columns} rows={items} empty="" />
      }
    </Loaded>
  );
}
