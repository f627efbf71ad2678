import { write } from "../api/client";
import { useApi } from "../api/hooks";
import type { Delivery, List } from "../api/types";
import { useHasScope } from "./access";
import { ActionButton } from "./forms";
import { RelativeTime } from "./inline";
import { type Column, Table } from "./table";

const columns: Column<Delivery>[] = [
  {
    title: "Delivery",
    class: "main",
    value: ({ kind, subject }) => `${kind} ${subject}`,
    cell: ({ kind, subject, note }) => (
      <>
        <span class="code">
          {kind} {subject}
        </span>
        <div class="faint">{note}</div>
      </>
    ),
  },
  { title: "Reason", value: ({ note }) => note, cell: null },
  {
    title: "When",
    class: "minor",
    value: ({ at }) => at,
    cell: ({ at }) => <RelativeTime time={at} />,
  },
  {
    title: "Action",
    cell: ({ id }) => (
      <ActionButton key={id} label="Retry" work={() => write("POST", `/deliveries/${id}/retry`)} />
    ),
  },
];

/** Lists failed deliveries, if there are any and the user is an administrator of all projects. */
export function FailedDeliveries() {
  const isAdministrator = useHasScope("admin", null);
  const failed = useApi<List<Delivery>>(isAdministrator ? "/deliveries" : null, { state: "failed" })
    .data?.items;
  return failed?.length ? (
    <Table title="Failed deliveries" columns={columns} rows={failed} initialRows={3} empty="" />
  ) : null;
}
