// Routing. The current page and its parameters are kept in the URL's fragment, so that they survive
// a reload and work under any path prefix.

import { signal } from "@preact/signals";

export type Params = Record<string, string | number | boolean | null | undefined>;

export interface Route {
  path: string;
  params: Partial<Record<string, string>>;
}

/** Builds `path?name=value`. Parameters that are null, undefined, false, 0 or "" are left out. */
export function withQuery(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `${path}?${query.toString()}` : path;
}

function readRoute(): Route {
  const [, path, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { path: path || "/", params: Object.fromEntries(new URLSearchParams(query)) };
}

const route = signal(readRoute());
addEventListener("hashchange", () => (route.value = readRoute()));

/** The current route. The calling component renders again when it changes. */
export const useRoute = (): Route => route.value;

/** A link to a page of the dashboard. It keeps the chosen project unless `params` names one. */
export function href(path: string, params: Params = {}): string {
  return "#" + withQuery(path, { project: route.value.params.project, ...params });
}

/** A link to the current page with some parameters changed. */
export function hrefWith(changes: Params): string {
  return href(route.value.path, { ...route.value.params, ...changes });
}

export function go(link: string): void {
  location.hash = link;
}

/** Navigates to `link` without adding an entry to the browser's history. */
export function replace(link: string): void {
  location.replace(link);
}

export const links = {
  cluster: (id: string) => href(`/clusters/${id}`),
  run: (id: number) => href(`/runs/${id}`),
  log: (run: number, line?: number) => href(`/runs/${run}/log`, { line }),
  test: (project: string, name: string) => href("/test", { project, name }),
  family: (project: string, name: string) => href("/test", { project, name, variants: "all" }),
  commit: (project: string, commit: string) => href("/change", { project, commit }),
  pr: (project: string, pr: number) => href("/change", { project, pr }),
};
