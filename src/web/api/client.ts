import { signal } from "@preact/signals";

import { type Params, withQuery } from "../lib/route";

/** `status` is 0 if no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Changes whenever answers may have gone stale. */
export const revision = signal(0);

// Several servers may share an origin, each under its own path.
const tokenKey = `faultline-token ${location.pathname}`;

export const hasToken = (): boolean => localStorage.getItem(tokenKey) !== null;

export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(tokenKey);
  else localStorage.setItem(tokenKey, token);
  location.reload(); // so that nothing read with the last one stays on the page
}

function credentials(token = localStorage.getItem(tokenKey)): Record<string, string> {
  return token === null ? {} : { Authorization: `Bearer ${token}` };
}

/** Relative, so that the dashboard works under any path prefix. */
export const apiUrl = (path: string, params?: Params): string =>
  new URL(withQuery(`api/v1${path}`, params), location.href).href;

const noAnswer = () => new ApiError(0, "the server did not answer; check that it is running");

function refusal(status: number, body: string): ApiError {
  try {
    return new ApiError(status, (JSON.parse(body) as { detail: string }).detail);
  } catch {
    return new ApiError(status, `something in front of faultline answered with status ${status}`);
  }
}

export async function request(
  url: string,
  options: RequestInit = {},
  token?: string,
): Promise<Response> {
  const response = await fetch(url, { ...options, headers: credentials(token) }).catch(() => {
    throw noAnswer();
  });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export async function get<Answer>(url: string, abortSignal?: AbortSignal): Promise<Answer> {
  return (await (await request(url, { signal: abortSignal })).json()) as Answer;
}

export async function write(
  method: "POST" | "DELETE",
  path: string,
  params?: Params,
): Promise<void> {
  await request(apiUrl(path, params), { method });
  revision.value++;
}

/** By XMLHttpRequest, since fetch reports no progress of an upload. */
export function upload<Answer>(
  log: Blob,
  fields: Params,
  onProgress: (share: number) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", apiUrl("/runs", fields));
    for (const [name, value] of Object.entries(credentials())) call.setRequestHeader(name, value);
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onerror = () => reject(noAnswer());
    call.onload = () => {
      if (call.status >= 300) reject(refusal(call.status, call.responseText));
      else resolve(JSON.parse(call.responseText) as Answer);
    };
    call.send(log);
  });
}
