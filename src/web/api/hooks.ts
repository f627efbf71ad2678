import { useEffect, useState } from "preact/hooks";

import type { Params } from "../lib/route";
import { apiUrl, get, revision } from "./client";

/** With neither `data` nor `error` it is loading. */
export interface Query<Answer> {
  data?: Answer;
  error?: Error;
  retry: () => void;
}

/** Asks again after any write, and shows the old answer meanwhile. A null path asks nothing. */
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
  }, [url, attempt, revision.value]);
  return { ...(state.url === url ? state : {}), retry: () => setAttempt((count) => count + 1) };
}

/** Every item of a paged answer, which `itemsOf` picks out. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it types `itemsOf`
export async function allPages<Answer extends { next: string | null }, Item>(
  path: string,
  params: Params,
  itemsOf: (answer: Answer) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Answer = await get<Answer>(apiUrl(path, { ...params, limit: 10_000, cursor }));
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

/** The state of something that a button starts. */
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

/** `value`, once it has stopped changing. */
export function useSettled<Value>(value: Value, milliseconds: number): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
