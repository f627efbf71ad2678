import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { allPages, useAction, useApi } from "../api/hooks";
import { type Cell, downloadCsv } from "../lib/download";
import { withCommas } from "../lib/format";
import { hrefWith, type Params, useRoute } from "../lib/route";
import { Card, type CardProps } from "./layout";
import { Empty, Loaded, Problem } from "./placeholders";

export interface Column<Row> {
  title: string;
  /** What the CSV holds. A column without it is only on the page. */
  value?: (row: Row) => Cell;
  /** What the page shows, if not the value; null for a column that is only in the CSV. */
  cell?: ((row: Row) => ComponentChildren) | null;
  /** Any of `main`, which takes the spare width, `number`, and `minor`, which a phone leaves out. */
  class?: string;
}

interface TableProps<Row> extends CardProps {
  columns: Column<Row>[];
  /** What to do about there being no rows. */
  empty: ComponentChildren;
}

function show<Row>(column: Column<Row>, row: Row): ComponentChildren {
  if (column.cell) return column.cell(row);
  const value = column.value?.(row);
  return typeof value === "number" ? withCommas(value) : value;
}

function Rows<Row>({ columns, rows, empty }: TableProps<Row> & { rows: Row[] }) {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = columns.filter((column) => column.cell !== null);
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
              <td class={column.class}>{show(column, row)}</td>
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
      <Problem error={action.error} />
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

/** Rows that are all at hand. It shows `firstRows` of them, and more on request. */
export function Table<Row>(props: TableProps<Row> & { rows: Row[]; firstRows?: number }) {
  const [count, setCount] = useState(props.firstRows ?? 25);
  const hidden = props.rows.length - count;
  const csv = props.rows.length > 0 && (
    <CsvButton {...props} load={() => Promise.resolve(props.rows)} />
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
          <button onClick={() => setCount(count + 200)}>
            Show more of the other {withCommas(hidden)}
          </button>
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

/** A list that the server pages. The cursor is in the URL, and the CSV has every page. */
export function PagedTable<Answer extends { next: string | null }, Row>(
  props: PagedProps<Answer, Row>,
) {
  const { path, params = {}, rowsOf, limit = 50 } = props;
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
