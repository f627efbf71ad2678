import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { rowsPerShowMore, type Unloaded } from "../api/growing_list";
import { allPages, useAction, useApi } from "../api/hooks";
import { type Cell, downloadCsv } from "../lib/download";
import { withCommas } from "../lib/format";
import { hrefWith, type Params, useRoute } from "../lib/route";
import { useHasScope } from "./access";
import { Card, type CardProps } from "./layout";
import { Empty, Loaded, ErrorNotice } from "./placeholders";

const defaultInitialRows = 25;
const defaultPageSize = 50;

export interface Column<Row> {
  title: string;
  /** The cell's plain value. A column without `value` is left out of the CSV. */
  value?: (row: Row) => Cell;
  /** Renders the cell; by default `value` is shown. If null, the column is only in the CSV. */
  cell?: ((row: Row) => ComponentChildren) | null;
  /** CSS classes: `main` takes the spare width, `number` aligns right, `minor` hides on a phone. */
  class?: string;
  /** Whether the column holds buttons that change data, and so is hidden from other users. */
  isForAdmins?: boolean;
}

interface TableProps<Row> extends CardProps {
  columns: Column<Row>[];
  /** The message shown when there are no rows. It should say what the user can do next. */
  empty: ComponentChildren;
}

function renderCell<Row>(column: Column<Row>, row: Row): ComponentChildren {
  if (column.cell) return column.cell(row);
  const value = column.value?.(row);
  return typeof value === "number" ? withCommas(value) : value;
}

function Rows<Row>({ columns, rows, empty }: TableProps<Row> & { rows: Row[] }) {
  const isAdmin = useHasScope("admin");
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = columns.filter(
    (column) => column.cell !== null && (isAdmin || !column.isForAdmins),
  );
  return (
    <table>
      <thead>
        <tr>
          {shown.map((column) => (
            <th class={column.class}>{column.title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {shown.map((column) => (
              <td class={column.class}>{renderCell(column, row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function CsvButton<Row>({
  title,
  columns,
  load,
}: TableProps<Row> & { load: () => Promise<Row[]> }) {
  const action = useAction();
  const save = async () => {
    const kept = columns.filter((column) => column.value);
    const rows = (await load()).map((row) => kept.map((column) => column.value?.(row) ?? null));
    downloadCsv(title.toLowerCase().replaceAll(" ", "-"), [
      kept.map((column) => column.title),
      ...rows,
    ]);
  };
  return (
    <>
      <ErrorNotice error={action.error} />
      <button
        class="quiet"
        aria-label={`CSV of ${title}`}
        disabled={action.isBusy}
        onClick={() => action.run(save)}
      >
        CSV
      </button>
    </>
  );
}

interface LoadedProps<Row> extends TableProps<Row> {
  rows: Row[];
  initialRows?: number;
  /** The rows after `rows`, if the server has more that can be shown. */
  unloaded?: Unloaded<Row>;
  /** Fetches every row for the CSV of a table that only ever shows the first few. */
  allRows?: () => Promise<Row[]>;
}

/** A table that shows `initialRows` of its rows, and more on request. */
export function Table<Row>(props: LoadedProps<Row>) {
  const [count, setCount] = useState(props.initialRows ?? defaultInitialRows);
  const loading = useAction();
  const shown = Math.min(count, props.rows.length);
  const hidden = props.rows.length - shown + (props.unloaded?.count ?? 0);
  const showMore = async () => {
    if (shown + rowsPerShowMore > props.rows.length) await props.unloaded?.loadMore();
    setCount(shown + rowsPerShowMore);
  };
  const csv = props.rows.length > 0 && (
    <CsvButton
      {...props}
      load={props.allRows ?? props.unloaded?.loadAll ?? (() => Promise.resolve(props.rows))}
    />
  );
  return (
    <Card
      {...props}
      actions={
        <>
          {props.actions}
          {csv}
        </>
      }
    >
      <Rows {...props} rows={props.rows.slice(0, count)} />
      {hidden > 0 && (
        <div class="card-foot">
          <button disabled={loading.isBusy} onClick={() => loading.run(showMore)}>
            Show more of the other {withCommas(hidden)}
          </button>
          <ErrorNotice error={loading.error} />
        </div>
      )}
    </Card>
  );
}

interface PagedProps<Answer, Row> extends TableProps<Row> {
  path: string;
  params?: Params;
  rowsOf: (answer: Answer) => Row[];
  limit?: number;
}

/** A table that fetches one page at a time, with the cursor in the URL. Its CSV has every page. */
export function PagedTable<Answer extends { next: string | null }, Row>(
  props: PagedProps<Answer, Row>,
) {
  const { path, params = {}, rowsOf, limit = defaultPageSize } = props;
  const { cursor } = useRoute().params;
  const query = useApi<Answer>(path, { ...params, limit, cursor });
  const next = query.data?.next;
  return (
    <Card {...props} actions={<CsvButton {...props} load={() => allPages(path, params, rowsOf)} />}>
      <Loaded query={query}>{(answer) => <Rows {...props} rows={rowsOf(answer)} />}</Loaded>
      {(cursor ?? next) && (
        <div class="card-foot">
          {cursor && <a href={hrefWith({ cursor: null })}>First page</a>}
          {next && <a href={hrefWith({ cursor: next })}>Next page</a>}
        </div>
      )}
    </Card>
  );
}
