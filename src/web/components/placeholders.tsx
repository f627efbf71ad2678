// What a page shows in place of content that is loading, is empty or failed to load.

import type { ComponentChildren } from "preact";

import { ApiError } from "../api/client";
import type { Query } from "../api/hooks";
import { href } from "../lib/route";

function Advice({ error }: { error: Error }) {
  const status = error instanceof ApiError ? error.status : 0;
  if (status === 401 || status === 403) return <a href={href("/sign-in")}>Sign in with a token</a>;
  return status === 404 ? (
    <span>
      Try the search, or go to the <a href={href("/")}>overview</a>.
    </span>
  ) : null;
}

/** Shows `error`, if there is one, with advice and an optional button to retry. */
export function ErrorNotice({ error, retry }: { error?: Error; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      <span class="sentence">{error.message}.</span> <Advice error={error} />
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

/** Renders `children` with the query's answer, or else a loading message or the error. */
export function Loaded<Answer>({
  query,
  children,
}: {
  query: Query<Answer>;
  children: (answer: Answer) => ComponentChildren;
}) {
  if (query.error) return <ErrorNotice error={query.error} retry={query.retry} />;
  if (query.data === undefined)
    return (
      <p class="empty loading" role="status">
        Loading…
      </p>
    );
  return <>{children(query.data)}</>;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
