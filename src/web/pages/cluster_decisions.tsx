import { useState } from "preact/hooks";

import { write } from "../api/client";
import { useApi, useDebounced } from "../api/hooks";
import type { Cluster, ClusterHistory, Decision, List } from "../api/types";
import { counted } from "../lib/format";
import { ActionButton, DialogButton, Field } from "../components/forms";
import { RelativeTime } from "../components/inline";
import { Empty, Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const typingDelayMilliseconds = 150;
const maxMergeChoices = 8;

/** Records a decision about a cluster, such as a new title or a merge. */
export function decide({ id }: Cluster, action: string, value?: string): Promise<void> {
  return write("POST", `/clusters/${id}/decisions`, { action, value });
}

/** Offers clusters to merge with: those similar to the typed text, or else to this one's title. */
function MergeChoices({ cluster }: { cluster: Cluster }) {
  const [text, setText] = useState("");
  const typed = useDebounced(text.trim(), typingDelayMilliseconds);
  const isId = /^[0-9a-f]{16}$/.test(typed);
  const query = useApi<List<Cluster>>(isId ? null : "/similar", {
    project: cluster.project,
    q: typed || cluster.title,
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
    <>
      {(cluster.resolved_at === null || cluster.came_back) && (
        <ActionButton label="Resolve" work={() => decide(cluster, "resolve")} />
      )}
      <DialogButton label="Title" title="Give this cluster a title" submit={submitAs("title")}>
        <Field label="Title" name="value" defaultValue={cluster.title} required />
      </DialogButton>
      <DialogButton label="Note" title="Leave a note" submit={submitAs("note")}>
        <Field label="Note" name="value" defaultValue={cluster.note ?? ""} required />
      </DialogButton>
      <DialogButton label="Link" title="Link to an issue" submit={submitAs("link")}>
        <Field label="Address" name="value" type="url" defaultValue={cluster.link ?? ""} required />
      </DialogButton>
      <DialogButton label="Merge" title="Merge with another cluster" submit={submitAs("merge")}>
        <MergeChoices cluster={cluster} />
      </DialogButton>
    </>
  );
}

const columns: Column<Decision>[] = [
  { title: "Action", value: (decision) => decision.action },
  { title: "Value", class: "main", value: (decision) => decision.value },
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
    cell: ({ id, undone }) =>
      undone ? (
        <RelativeTime time={undone.at} />
      ) : (
        <ActionButton label="Undo" work={() => write("DELETE", `/decisions/${id}`)} />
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
