// The controls that move through a log's failures and through the matches of a search.

import { useEffect, useRef, useState } from "preact/hooks";

import { maxPageSize, useApi } from "../api/hooks";
import type { List } from "../api/types";
import { counted, withCommas } from "../lib/format";
import { hrefWith, replace, useRoute } from "../lib/route";
import { useShortcuts } from "../lib/shortcuts";
import { fieldsOf } from "../components/forms";
import { ErrorNotice } from "../components/placeholders";

export type Direction = "next" | "previous";

/** The nearest of the sorted `lines` after or before `from`, wrapping at the ends. */
export function neighbour(lines: number[], from: number, direction: Direction): number | undefined {
  return direction === "next"
    ? (lines.find((other) => other > from) ?? lines[0])
    : (lines.filter((other) => other < from).at(-1) ?? lines.at(-1));
}

interface PreviousNextProps {
  noun: string;
  label: string;
  lines: number[];
  chosenLine: number;
  move: (direction: Direction) => void;
}

/** Buttons that move through `lines`, and the position of the chosen line among them. */
export function PreviousNext({ noun, label, lines, chosenLine, move }: PreviousNextProps) {
  const position = lines.indexOf(chosenLine) + 1;
  const isEmpty = lines.length === 0;
  return (
    <span class="actions">
      <button aria-label={`Previous ${noun}`} disabled={isEmpty} onClick={() => move("previous")}>
        ↑
      </button>
      <button aria-label={`Next ${noun}`} disabled={isEmpty} onClick={() => move("next")}>
        ↓
      </button>
      <span class="faint" role="status">
        {position > 0 && `${withCommas(position)} of `}
        {label}
      </span>
    </span>
  );
}

/** The lines that hold `text`, as far as they have been fetched. `loadMore` adds the next page. */
function useMatchingLines(run: number, text: string) {
  const start = { text, items: [] as number[], next: null as string | null };
  const [state, setState] = useState(start);
  const earlier = state.text === text ? state : start;
  const page = useApi<List<number>>(text ? `/runs/${run}/matches` : null, {
    q: text,
    limit: maxPageSize,
    cursor: earlier.next,
  });
  const lines = earlier.items.concat(page.data?.items ?? []);
  const loadMore = () => {
    if (page.data?.next) setState({ text, items: lines, next: page.data.next });
  };
  return { page, lines, isComplete: page.data?.next === null, loadMore };
}

interface FindProps {
  run: number;
  chosenLine: number;
  choose: (line?: number) => void;
  onEscape: () => void;
}

export function FindInLog({ run, chosenLine, choose, onEscape }: FindProps) {
  const { find = "" } = useRoute().params;
  const input = useRef<HTMLInputElement>(null);
  const { page, lines, isComplete, loadMore } = useMatchingLines(run, find);
  // A move waits here until enough of the matches of its text have been fetched.
  const [pending, setPending] = useState<{ text: string; from: number; direction: Direction }>();
  useEffect(() => {
    if (pending?.text !== find || !page.data) return;
    const { from, direction } = pending;
    const [first = 0] = lines;
    const last = lines.at(-1) ?? 0;
    const isKnown = direction === "next" ? from < last : first < from && from <= last;
    if (isKnown || isComplete) {
      setPending(undefined);
      choose(neighbour(lines, from, direction));
    } else {
      loadMore();
    }
  }, [pending, page.data]);
  useShortcuts({
    f: () => {
      input.current?.focus();
      input.current?.select();
    },
  });

  const move = (direction: Direction) => setPending({ text: find, from: chosenLine, direction });
  const submit = (text = "") => {
    if (text === find) {
      move("next");
      return;
    }
    // Starting one line earlier lets the chosen line itself be the first match.
    setPending({ text, from: chosenLine - 1, direction: "next" });
    replace(hrefWith({ find: text }));
  };
  const count = (isComplete ? "" : "over ") + counted(lines.length, "matching line");
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(fieldsOf(event.currentTarget).find);
        }}
      >
        <input
          ref={input}
          name="find"
          aria-label="Find in the log"
          placeholder="Find in the log"
          aria-keyshortcuts="f"
          defaultValue={find}
          onKeyDown={(event) => event.key === "Escape" && onEscape()}
        />
      </form>
      {find && (
        <PreviousNext
          noun="match"
          label={page.data ? count : "Searching…"}
          lines={lines}
          chosenLine={chosenLine}
          move={move}
        />
      )}
      <ErrorNotice {...page} />
    </>
  );
}
