import { useEffect, useRef } from "preact/hooks";

import { apiUrl, request } from "../api/client";
import { useApi } from "../api/hooks";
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
import { Loaded, Problem } from "../components/placeholders";

/** Goes to the next of `lines` after `from`, or the last before it, round and round. */
function jump(lines: number[], from: number, direction: "next" | "previous"): void {
  const line =
    direction === "next"
      ? (lines.find((other) => other > from) ?? lines[0])
      : (lines.filter((other) => other < from).at(-1) ?? lines.at(-1));
  if (line) replace(hrefWith({ line }));
}

interface StepperProps {
  noun: string;
  label: string;
  lines: number[];
  chosen: number;
}

function Stepper({ noun, label, lines, chosen }: StepperProps) {
  const place = lines.indexOf(chosen) + 1;
  return (
    <span class="actions">
      <button
        aria-label={`Previous ${noun}`}
        disabled={lines.length === 0}
        onClick={() => jump(lines, chosen, "previous")}
      >
        ↑
      </button>
      <button
        aria-label={`Next ${noun}`}
        disabled={lines.length === 0}
        onClick={() => jump(lines, chosen, "next")}
      >
        ↓
      </button>
      <span class="faint" role="status">
        {place > 0 && `${withCommas(place)} of `}
        {label}
      </span>
    </span>
  );
}

function Finder({ run, chosen }: { run: Run; chosen: number }) {
  const { find = "" } = useRoute().params;
  const input = useRef<HTMLInputElement>(null);
  const owesJump = useRef(false);
  const matches = useApi<List<number>>(find ? `/runs/${run.id}/matches` : null, {
    q: find,
    limit: 10_000,
  });
  const lines = matches.data?.items ?? [];
  useShortcuts({
    f: () => {
      input.current?.focus();
      input.current?.select();
    },
  });
  useEffect(() => {
    if (owesJump.current && matches.data) jump(lines, chosen - 1, "next");
    owesJump.current &&= !matches.data;
  }, [matches.data]);

  const submit = (text = "") => {
    owesJump.current = text !== find;
    if (owesJump.current) replace(hrefWith({ find: text }));
    else jump(lines, chosen, "next");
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
      {find && <Stepper noun="match" label={label} lines={lines} chosen={chosen} />}
      <Problem {...matches} />
    </>
  );
}

function RunLog({ run }: { run: Run }) {
  const { line, find = "", steps } = useRoute().params;
  const outline = useApi<Outline>(`/runs/${run.id}/outline`);
  const failures = outline.data?.failures ?? [];
  const chosen = Math.min(Math.floor(Number(line)) || (run.cause?.line ?? 0), run.lines);
  const save = async () =>
    download(`run-${run.id}.log`, await (await request(apiUrl(`/runs/${run.id}/log`))).blob());
  useShortcuts({
    n: () => jump(failures, chosen, "next"),
    p: () => jump(failures, chosen, "previous"),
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
          <Stepper
            noun="failure"
            label={counted(failures.length, "failing line")}
            lines={failures}
            chosen={chosen}
          />
        )}
        <Finder run={run} chosen={chosen} />
        {Boolean(outline.data?.steps.length) && (
          <button onClick={() => replace(hrefWith({ steps: steps ? null : "open" }))}>
            {steps ? "Fold steps" : "Open all steps"}
          </button>
        )}
        <span class="faint minor keys">
          <kbd>n</kbd> <kbd>p</kbd> failures <kbd>f</kbd> find
        </span>
      </div>
      <Problem {...outline} />
      <Viewer
        run={run}
        outline={outline.data}
        chosen={chosen}
        sought={find}
        opensAll={Boolean(steps)}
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
