import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useApi } from "../api/hooks";
import type { Outline, Run } from "../api/types";
import { counted } from "../lib/format";
import { useShortcuts } from "../lib/shortcuts";
import { hrefWith, links, replace, useRoute } from "../lib/route";
import { downloadLog } from "../log/lines";
import { type Direction, FindInLog, neighbour, PreviousNext } from "../log/navigation";
import { Viewer } from "../log/viewer";
import { ActionButton } from "../components/forms";
import { Heading } from "../components/layout";
import { Badge } from "../components/inline";
import { nameOfRun } from "../components/run_columns";
import { Loaded, ErrorNotice } from "../components/placeholders";

function RunLog({ run }: { run: Run }) {
  const { line, find = "", steps } = useRoute().params;
  const outline = useApi<Outline>(`/runs/${run.id}/outline`);
  const failures = outline.data?.failures ?? [];
  const chosenLine = Math.min(Math.floor(Number(line)) || (run.cause?.line ?? 0), run.lines);
  // Choosing the line that is chosen already leaves the URL as it is, and must still show the line.
  const [repeats, setRepeats] = useState(0);
  const choose = (chosen?: number) => {
    if (chosen === chosenLine) setRepeats(repeats + 1);
    else if (chosen) replace(hrefWith({ line: chosen }));
  };
  const goToFailure = (direction: Direction) => choose(neighbour(failures, chosenLine, direction));
  useShortcuts({ n: () => goToFailure("next"), p: () => goToFailure("previous") });

  // Only the log scrolls on this page, and keys scroll only what has the focus.
  const scroller = useRef<HTMLDivElement>(null);
  const focusLog = () => scroller.current?.focus({ preventScroll: true });
  useLayoutEffect(() => {
    if (document.activeElement?.role !== "combobox") focusLog();
    const onKey = ({ key }: KeyboardEvent) => {
      if (key === "PageDown" || key === "PageUp") focusLog();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <div class="log-page">
      <Heading
        title={nameOfRun(run)}
        actions={
          <>
            <a class="button" href={links.run(run.id)}>
              Run {run.id}
            </a>
            <ActionButton label="Download" work={() => downloadLog(run.id)} />
          </>
        }
      >
        <Badge state={run.outcome} />
        {run.partial && <Badge state="partial" />}
        <span>{counted(run.lines, "line")}</span>
        {run.cause && (
          <a
            href={hrefWith({ line: run.cause.line })}
            onClick={() => chosenLine === run.cause?.line && choose(chosenLine)}
          >
            Go to the cause
          </a>
        )}
      </Heading>
      <div class="toolbar">
        {failures.length > 0 && (
          <PreviousNext
            noun="failure"
            label={counted(failures.length, "failing line")}
            lines={failures}
            chosenLine={chosenLine}
            move={goToFailure}
          />
        )}
        <FindInLog run={run.id} chosenLine={chosenLine} choose={choose} onEscape={focusLog} />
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
        repeats={repeats}
        scroller={scroller}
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
