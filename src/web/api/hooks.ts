import { useEffect, useState } from "preact/hooks";

import type { Params } from "../lib/route";
import { apiUrl, get, writeCount } from "./client";

/** The largest `limit` that the API allows for a page. */
export const maxPageSize = 10_000;

/** The state of a GET request. While it is loading, both `data` and `error` are undefined. */
export interface Query<Answer> {
  data?: Answer;
  error?: Error;
  retry: () => void;
}

/**
 * Fetches an API route, or nothing if `path` is null. After any write it fetches again, and keeps
 * returning the old answer until the new one arrives.
 */
export function useApi<Answer>(path: string | null, params?: Params): Query<Answer> {
  const url = path === null ? null : apiUrl(path, params);
  const [state, setState] = useState<{ url?: string; data?: Answer; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (url === null) return;
    const abort = new AbortController();
    const settle = (result: typeof state) => {
      if (!abort.signal.aborted) setState({ url, ...result });
    };
    get<Answer>(url, abort.signal).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error: error as Error }),
    );
    return () => abort.abort();
  }, [url, attempt, writeCount.value]);
  return { ...(state.url === url ? state : {}), retry: () => setAttempt((count) => count + 1) };
}

/** Fetches every page of a list and joins their items. `itemsOf` gives the items of one page. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it types `itemsOf`
export async function allPages<Answer extends { next: string | null }, Item>(
  path: string,
  params: Params,
  itemsOf: (answer: Answer) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Answer = await get<Answer>(apiUrl(path, { ...params, limit: maxPageSize, cursor }));
    items.push(...itemsOf(page));
    cursor = page.next;
  } while (cursor !== null);
  return items;
}

export interface Action {
  isBusy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** Tracks an asynchronous action, such as a button's: whether it is running, and how it failed. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const run = (work: () => Promise<unknown>) => {
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: error as Error }),
    );
  };
  return { ...state, run };
}

/** Follows `value`, but only once it has stayed the same for `milliseconds`. */
export function useDebounced<Value>(value: Value, milliseconds: number): Value {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return debounced;
}
