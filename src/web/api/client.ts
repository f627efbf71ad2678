import { signal } from "@preact/signals";

import { type Params, withQuery } from "../lib/route";

/** A failed request. `status` is the HTTP status, or 0 if the server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Counts the writes made from this tab. `useApi` fetches again whenever it changes. */
export const writeCount = signal(0);

// The storage key includes the path, because several servers may share one origin.
const tokenKey = `faultline-token ${location.pathname}`;

export const hasToken = (): boolean => localStorage.getItem(tokenKey) !== null;

/** Stores the token, or forgets it if null, and reloads the page. */
export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(tokenKey);
  else localStorage.setItem(tokenKey, token);
  // Reloading ensures that nothing fetched with the previous token stays on screen.
  location.reload();
}

function authHeaders(token = localStorage.getItem(tokenKey)): Record<string, string> {
  return token === null ? {} : { Authorization: `Bearer ${token}` };
}

/** The URL of an API route. It is resolved against the page, so that any path prefix works. */
export const apiUrl = (path: string, params?: Params): string =>
  new URL(withQuery(`api/v1${path}`, params), location.href).href;

const unreachableError = () =>
  new ApiError(0, "the server did not answer; check that it is running");

function errorFromResponse(status: number, body: string): ApiError {
  try {
    return new ApiError(status, (JSON.parse(body) as { detail: string }).detail);
  } catch {
    return new ApiError(status, `something in front of faultline answered with status ${status}`);
  }
}

/** Fetches `url` with `token`, or else the stored token. Throws an `ApiError` on failure. */
export async function request(
  url: string,
  options: RequestInit = {},
  token?: string,
): Promise<Response> {
  const response = await fetch(url, { ...options, headers: authHeaders(token) }).catch(() => {
    throw unreachableError();
  });
  if (!response.ok) throw errorFromResponse(response.status, await response.text());
  return response;
}

export async function get<Answer>(url: string, abortSignal?: AbortSignal): Promise<Answer> {
  return (await (await request(url, { signal: abortSignal })).json()) as Answer;
}

/** Sends a request that changes data, then makes every `useApi` on the page fetch again. */
export async function write(
  method: "POST" | "DELETE",
  path: string,
  params?: Params,
): Promise<void> {
  await request(apiUrl(path, params), { method });
  writeCount.value++;
}

/**
 * Posts a log, and calls `onProgress` with the fraction sent so far. It uses XMLHttpRequest because
 * fetch does not report the progress of an upload.
 */
export function upload<Answer>(
  log: Blob,
  fields: Params,
  onProgress: (fraction: number) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", apiUrl("/runs", fields));
    for (const [name, value] of Object.entries(authHeaders())) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onerror = () => reject(unreachableError());
    xhr.onload = () => {
      if (xhr.status >= 300) reject(errorFromResponse(xhr.status, xhr.responseText));
      else resolve(JSON.parse(xhr.responseText) as Answer);
    };
    xhr.send(log);
  });
}
