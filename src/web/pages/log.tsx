import { useEffect, useRef } from "preact/hooks";

import { apiUrl, request } from "../api/client";
import { maxPageSize, useApi } from "../api/hooks";
import type { List, Outline, Run } from "../api/types";
import { download } from "../lib/download";
import { counted, withCommas } from "../lib/format";
import { useShortcuts } from "../lib/shortcuts";
import { hrefWith, links, replace, useRoute } from "../lib/route";
import { Viewer } from "../log/viewer";
import { ActionButton, fieldsOf } from "../components/forms";
import { Heading } from "../components/layout";
import { Badge } from "../components/inline";
import { nameOfRun } from "../components/run_columns";
import { Loaded, ErrorNotice } from "../components/placeholders";

/** Chooses the nearest of the sorted `lines` after or before `from`, wrapping at the ends. */
function jump(lines: number[], from: number, direction: "next" | "previous"): void {
  const line =
    direction === "next"
      ? (lines.find((other) => other > from) ?? lines[0])
      : (lines.filter((other) => other < from).at(-1) ?? lines.at(-1));
  if (line) replace(hrefWith({ line }));
}

interface PreviousNextProps {
  noun: string;
  label: string;
  lines: number[];
  chosenLine: number;
}

/** Buttons that move through `lines`, and the position of the chosen line among them. */
function PreviousNext({ noun, label, lines, chosenLine }: PreviousNextProps) {
  const position = lines.indexOf(chosenLine) + 1;
  return (
    <span class="actions">
      <button
        aria-label={`Previous ${noun}`}
        disabled={lines.length === 0}
        onClick={() => jump(lines, chosenLine, "previous")}
      >
        ↑
      </button>
      <button
        aria-label={`Next ${noun}`}
        disabled={lines.length === 0}
        onClick={() => jump(lines, chosenLine, "next")}
      >
        ↓
      </button>
      <span class="faint" role="status">
        {position > 0 && `${withCommas(position)} of `}
        {label}
      </span>
    </span>
  );
}

function FindInLog({ run, chosenLine }: { run: Run; chosenLine: number }) {
  const { find = "" } = useRoute().params;
  const input = useRef<HTMLInputElement>(null);
  // True from when a new search is submitted until its matches arrive and the first is chosen.
  const isJumpPending = useRef(false);
  const matches = useApi<List<number>>(find ? `/runs/${run.id}/matches` : null, {
    q: find,
    limit: maxPageSize,
  });
  const lines = matches.data?.items ?? [];
  useShortcuts({
    f: () => {
      input.current?.focus();
      input.current?.select();
    },
  });
  useEffect(() => {
    if (!isJumpPending.current || !matches.data) return;
    isJumpPending.current = false;
    // Starting one line earlier lets the chosen line itself be the first match.
    jump(lines, chosenLine - 1, "next");
  }, [matches.data]);

  const submit = (text = "") => {
    isJumpPending.current = text !== find;
    if (isJumpPending.current) replace(hrefWith({ find: text }));
    else jump(lines, chosenLine, "next");
  };
  const label = matches.data
    ? (matches.data.next ? "the first " : "") + counted(lines.length, "matching line")
    : "Searching…";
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
        />
      </form>
      {find && <PreviousNext noun="match" label={label} lines={lines} chosenLine={chosenLine} />}
      <ErrorNotice {...matches} />
    </>
  );
}

function RunLog({ run }: { run: Run }) {
  const { line, find = "", steps } = useRoute().params;
  const outline = useApi<Outline>(`/runs/${run.id}/outline`);
  const failures = outline.data?.failures ?? [];
  const chosenLine = Math.min(Math.floor(Number(line)) || (run.cause?.line ?? 0), run.lines);
  const save = async () =>
    download(`run-${run.id}.log`, await (await request(apiUrl(`/runs/${run.id}/log`))).blob());
  useShortcuts({
    n: () => jump(failures, chosenLine, "next"),
    p: () => jump(failures, chosenLine, "previous"),
  });
  return (
    <div class="log-page">
      <Heading
        title={nameOfRun(run)}
        actions={
          <>
            <a class="button" href={links.run(run.id)}>
              Run {run.id}
            </a>
            <ActionButton label="Download" work={save} />
          </>
        }
      >
        <Badge state={run.outcome} />
        {run.partial && <Badge state="partial" />}
        <span>{counted(run.lines, "line")}</span>
        {run.cause && <a href={hrefWith({ line: run.cause.line })}>Go to the cause</a>}
      </Heading>
      <div class="toolbar">
        {failures.length > 0 && (
          <PreviousNext
            noun="failure"
            label={counted(failures.length, "failing line")}
            lines={failures}
            chosenLine={chosenLine}
          />
        )}
        <FindInLog run={run} chosenLine={chosenLine} />
        {Boolean(outline.data?.steps.length) && (
          <button onClick={() => replace(hrefWith({ steps: steps ? null : "open" }))}>
            {steps ? "Fold steps" : "Open all steps"}
          </button>
        )}
        <span class="faint minor keys">
          <kbd>n</kbd> <kbd>p</kbd> failures <kbd>f</kbd> find
        </span>
      </div>
      <ErrorNotice {...outline} />
      <Viewer
        run={run}
        outline={outline.data}
        chosenLine={chosenLine}
        searchText={find}
        expandAll={Boolean(steps)}
      />
    </div>
  );
}

export function LogPage({ id }: { id: string }) {
  return (
    <Loaded query={useApi<Run>(`/runs/${id}`, { limit: 1 })}>
      {(run) => <RunLog run={run} />}
    </Loaded>
  );
}
