import { useRef, useState } from "preact/hooks";

import { allPages, type Query, useApi, useDebounced } from "../api/hooks";
import type { Cluster, List, Test } from "../api/types";
import { counted } from "../lib/format";
import { useShortcuts } from "../lib/shortcuts";
import { groupBy } from "../lib/lists";
import { fitInUrl } from "../lib/paste";
import { go, href, links, useRoute } from "../lib/route";

const maxTestsFetched = 2000;
const maxClustersFetched = 100;
const maxSuggestionsPerKind = 6;
const typingDelayMilliseconds = 120;
/** The value of the highlighted suggestion's index when none is highlighted. */
const noneActive = -1;

export interface Match {
  kind: "test" | "cluster";
  project: string;
  title: string;
  note: string;
  link: string;
}

export interface Matches {
  tests: Match[];
  clusters: Match[];
  /** Whether more tests, or more clusters, match than were fetched. */
  hasMoreTests: boolean;
  hasMoreClusters: boolean;
}

function testMatch({ project, name }: Test): Match {
  return { kind: "test", project, title: name, note: "", link: links.test(project, name) };
}

/** Turns tests into matches. Several parameter variants of one test become a single match. */
function testMatches({ items, next }: List<Test>): Match[] {
  const families = groupBy(items, ({ project, family }) => `${project}\n${family}`);
  return [...families.values()].map(([first, ...others]) =>
    others.length === 0
      ? testMatch(first)
      : {
          kind: "test",
          project: first.project,
          title: first.family,
          note: `${others.length + 1}${next ? "+" : ""} variants`,
          link: links.family(first.project, first.family),
        },
  );
}

function clusterMatch({ id, project, title, failures }: Cluster): Match {
  return {
    kind: "cluster",
    project,
    title,
    note: counted(failures, "failure"),
    link: links.cluster(id),
  };
}

/** Searches for tests whose name contains `text`, and for clusters with a similar message. */
export function useMatches(text: string): Query<Matches> {
  const q = fitInUrl(text.trim());
  const { project } = useRoute().params;
  const tests = useApi<List<Test>>(q ? "/tests" : null, { project, q, limit: maxTestsFetched });
  const clusters = useApi<List<Cluster>>(q ? "/similar" : null, {
    project,
    q,
    limit: maxClustersFetched,
  });
  return {
    data: tests.data &&
      clusters.data && {
        tests: testMatches(tests.data),
        clusters: clusters.data.items.map(clusterMatch),
        hasMoreTests: tests.data.next !== null,
        hasMoreClusters: clusters.data.next !== null,
      },
    error: tests.error ?? clusters.error,
    retry: () => {
      tests.retry();
      clusters.retry();
    },
  };
}

/** Fetches every test that matches, with each parameter variant as a match of its own. */
export const allTestMatches = (text: string, project?: string): Promise<Match[]> =>
  allPages("/tests", { project, q: fitInUrl(text.trim()) }, (page: List<Test>) =>
    page.items.map(testMatch),
  );

export const allClusterMatches = (text: string, project?: string): Promise<Match[]> =>
  allPages("/similar", { project, q: fitInUrl(text.trim()) }, (page: List<Cluster>) =>
    page.items.map(clusterMatch),
  );

function fewOfEachKind({ tests, clusters }: Matches): Match[] {
  return [tests, clusters].flatMap((ofKind) => ofKind.slice(0, maxSuggestionsPerKind));
}

export function SearchBox() {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(noneActive);
  const query = useMatches(useDebounced(text, typingDelayMilliseconds));
  const matches = query.data ? fewOfEachKind(query.data) : [];
  const isShown = isOpen && text.trim() !== "";
  const allMatchesLink = href("/search", { q: text.trim() });
  useShortcuts({
    "/": () => {
      input.current?.focus();
      input.current?.select();
    },
  });

  const open = (link: string) => {
    input.current?.blur();
    go(link);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") input.current?.blur();
    else if (event.key === "Enter" && isShown) open(matches[active]?.link ?? allMatchesLink);
    else if (event.key === "ArrowDown") setActive(Math.min(active + 1, matches.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, noneActive));
    else return;
    event.preventDefault();
  };
  // An input would join the lines of a paste, and the parsers need them apart.
  const onPaste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    open(href("/search", { q: fitInUrl(pasted.trimEnd()) }));
  };
  const summary =
    matches.length === 0 ? "Nothing matches. Try a shorter part." : "Enter lists every match.";

  return (
    <div class="search" role="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Search tests and errors"
        aria-autocomplete="list"
        aria-controls="matches"
        aria-keyshortcuts="/"
        aria-expanded={isShown}
        aria-activedescendant={isShown && matches[active] ? `match-${active}` : undefined}
        placeholder="Search a test, or paste an error"
        spellcheck={false}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(noneActive);
        }}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <kbd aria-hidden="true">/</kbd>
      <div class="matches" hidden={!isShown} onMouseDown={(event) => event.preventDefault()}>
        <div id="matches" role="listbox" aria-label="Matches">
          {matches.map((match, index) => (
            <div
              id={`match-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => open(match.link)}
            >
              <span class="kind">{match.kind}</span>
              <span class="code">{match.title}</span>
              <span class="faint whole">{match.note}</span>
            </div>
          ))}
        </div>
        <p class="faint" role="status">
          {query.error?.message ?? (query.data ? summary : "Searching…")}
        </p>
      </div>
    </div>
  );
}
