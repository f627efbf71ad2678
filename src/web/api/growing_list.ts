// Lists that start with the first page of an answer, and grow when the user asks for more.

import { useState } from "preact/hooks";

import { maxPageSize } from "./hooks";

/** How many rows one request for more adds. */
export const rowsPerShowMore = 200;

/** The rows of one page. `next` is the cursor of the next page, or null on the last. */
export interface Slice<Row> {
  rows: Row[];
  next: string | null;
}

/** The part of a list that is still on the server. */
export interface Unloaded<Row> {
  count: number;
  /** Adds the next page to the list. */
  loadMore: () => Promise<void>;
  /** Returns every row of the list, without adding them to it. */
  loadAll: () => Promise<Row[]>;
}

interface Options<Row> {
  /** The answer that `first` comes from. When it changes, the later pages are dropped. */
  answer: object;
  first: Slice<Row>;
  /** How many rows the whole list has. */
  total: number;
  fetchPage: (cursor: string, limit: number) => Promise<Slice<Row>>;
}

/** Returns the rows that are loaded, and the means to load the others. */
export function useGrowingList<Row>({ answer, first, total, fetchPage }: Options<Row>) {
  const [grown, setGrown] = useState<{ answer: object; list: Slice<Row> }>();
  const list = grown?.answer === answer ? grown.list : first;
  const extended = async ({ rows, next }: Slice<Row>, limit: number): Promise<Slice<Row>> => {
    if (next === null) return { rows, next };
    const page = await fetchPage(next, limit);
    return { rows: rows.concat(page.rows), next: page.next };
  };
  const unloaded: Unloaded<Row> = {
    count: list.next === null ? 0 : total - list.rows.length,
    loadMore: async () => setGrown({ answer, list: await extended(list, rowsPerShowMore) }),
    loadAll: async () => {
      let all = list;
      while (all.next !== null) all = await extended(all, maxPageSize);
      return all.rows;
    },
  };
  return { rows: list.rows, unloaded };
}
