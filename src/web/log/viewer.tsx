import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Outline, Run } from "../api/types";
import { counted } from "../lib/format";
import { hrefWith } from "../lib/route";
import { Problem } from "../components/placeholders";
import { Rows, type Section, sectionsOf } from "./folds";
import { useLines } from "./lines";
import { useRowWindow } from "./virtual_scroll";

/** A longer line is cut, unless it is the chosen one. */
const mostCharacters = 2000;

function Text({ text, sought }: { text: string; sought: string }) {
  const [stamp = ""] = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /.exec(text) ?? [];
  const pattern = new RegExp(`(${sought.replace(/[^\w\s]/g, "\\$&")})`, "i");
  const pieces = sought ? text.slice(stamp.length).split(pattern) : [text.slice(stamp.length)];
  return (
    <>
      {stamp && <span class="stamp minor">{stamp.replace(/.*T(.{8}).*/, "$1 ")}</span>}
      {pieces.map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}
    </>
  );
}

interface ViewerProps {
  run: Run;
  outline?: Outline;
  /** The line to show and mark, or 0. */
  chosen: number;
  sought: string;
  opensAll: boolean;
}

export function Viewer({ run, outline, chosen, sought, opensAll }: ViewerProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const sections = useMemo(() => sectionsOf(outline?.steps ?? [], run.lines), [outline]);
  const failures = useMemo(() => new Set(outline?.failures), [outline]);
  const holdsChosen = ({ first, last }: Section) => first <= chosen && chosen <= last;

  // What the reader folded or opened holds until another line is chosen.
  const [toggles, setToggles] = useState({
    chosen,
    opensAll,
    sections: new Map<Section, boolean>(),
  });
  const toggled =
    toggles.chosen === chosen && toggles.opensAll === opensAll ? toggles.sections : undefined;
  const toggle = (section: Section, isOpen: boolean) =>
    setToggles({ chosen, opensAll, sections: new Map(toggled).set(section, isOpen) });
  const rows = useMemo(
    () =>
      new Rows(sections, (section) => toggled?.get(section) ?? (opensAll || holdsChosen(section))),
    [sections, toggled, chosen, opensAll],
  );

  const view = useRowWindow(scroller, rows.count);
  const shown = rows.slice(view.first, view.end);
  const lines = useLines(
    run.id,
    shown.flatMap((row) => ("line" in row ? row.line : [])),
  );
  useLayoutEffect(() => {
    if (chosen > 0) view.reveal(rows.rowOf(chosen));
  }, [chosen, sections, opensAll]);

  const header = (section: Section, isOpen: boolean) => (
    <button
      key={`step ${section.first}`}
      class="step"
      aria-expanded={isOpen}
      onClick={() => toggle(section, !isOpen)}
    >
      <span aria-hidden="true">{isOpen ? "▾" : "▸"}</span> {section.name}
      <span class="faint">{counted(section.last - section.first + 1, "line")}</span>
      {outline?.failures.some((line) => section.first <= line && line <= section.last) && (
        <span class="bad">✕ failed</span>
      )}
    </button>
  );
  const line = (number: number) => {
    const text = lines.textOf(number) ?? "";
    const isCut = text.length > mostCharacters && number !== chosen;
    return (
      <div
        key={number}
        class={failures.has(number) ? "line failure" : "line"}
        aria-current={number === chosen ? "location" : undefined}
      >
        <a href={hrefWith({ line: number })} tabIndex={-1}>
          {number}
        </a>
        <Text
          text={isCut ? `${text.slice(0, mostCharacters)} … (choose the line to see it all)` : text}
          sought={sought}
        />
      </div>
    );
  };
  return (
    <>
      <Problem {...lines} />
      <div
        class="log"
        ref={scroller}
        role="region"
        aria-label="Log"
        tabIndex={0}
        style={{ "--digits": String(run.lines).length }}
      >
        <div class="log-extent" style={{ height: view.height }}>
          <div class="log-rows" style={{ top: view.offset }}>
            {shown.map((row) => ("line" in row ? line(row.line) : header(row.header, row.isOpen)))}
          </div>
        </div>
      </div>
    </>
  );
}
