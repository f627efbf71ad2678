import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Outline, Run } from "../api/types";
import { counted } from "../lib/format";
import { hrefWith } from "../lib/route";
import { ErrorNotice } from "../components/placeholders";
import { Rows, type Section, sectionsOf } from "./folds";
import { useLines } from "./lines";
import { useRowWindow } from "./virtual_scroll";

/** A line with more characters than this is cut short until the user chooses it. */
const maxLineLength = 2000;

/** One line of the log, with its timestamp cut to the time of day and `searchText` highlighted. */
function LineText({ text, searchText }: { text: string; searchText: string }) {
  const [timestamp = ""] = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /.exec(text) ?? [];
  const pattern = new RegExp(`(${searchText.replace(/[^\w\s]/g, "\\$&")})`, "i");
  const pieces = searchText
    ? text.slice(timestamp.length).split(pattern)
    : [text.slice(timestamp.length)];
  return (
    <>
      {timestamp && <span class="stamp minor">{timestamp.replace(/.*T(.{8}).*/, "$1 ")}</span>}
      {pieces.map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}
    </>
  );
}

interface ViewerProps {
  run: Run;
  outline?: Outline;
  /** The number of the line to scroll to and highlight, or 0 for none. */
  chosenLine: number;
  searchText: string;
  /** Whether every section starts open. Otherwise only the section of the chosen line does. */
  expandAll: boolean;
}

/** Shows a log of any length by fetching and drawing only the rows near the viewport. */
export function Viewer({ run, outline, chosenLine, searchText, expandAll }: ViewerProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const sections = useMemo(() => sectionsOf(outline?.steps ?? [], run.lines), [outline]);
  const failures = useMemo(() => new Set(outline?.failures), [outline]);
  const holdsChosen = ({ first, last }: Section) => first <= chosenLine && chosenLine <= last;

  // Sections that the user opened or folded stay so until `chosenLine` or `expandAll` changes.
  const [toggles, setToggles] = useState({
    chosenLine,
    expandAll,
    sections: new Map<Section, boolean>(),
  });
  const toggled =
    toggles.chosenLine === chosenLine && toggles.expandAll === expandAll
      ? toggles.sections
      : undefined;
  const toggle = (section: Section, isOpen: boolean) =>
    setToggles({ chosenLine, expandAll, sections: new Map(toggled).set(section, isOpen) });
  const rows = useMemo(
    () =>
      new Rows(sections, (section) => toggled?.get(section) ?? (expandAll || holdsChosen(section))),
    [sections, toggled, chosenLine, expandAll],
  );

  const view = useRowWindow(scroller, rows.count);
  const shown = rows.slice(view.first, view.end);
  const lines = useLines(
    run.id,
    shown.flatMap((row) => ("line" in row ? row.line : [])),
  );
  useLayoutEffect(() => {
    if (chosenLine > 0) view.reveal(rows.rowOf(chosenLine));
  }, [chosenLine, sections, expandAll]);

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
    const isCut = text.length > maxLineLength && number !== chosenLine;
    return (
      <div
        key={number}
        class={failures.has(number) ? "line failure" : "line"}
        aria-current={number === chosenLine ? "location" : undefined}
      >
        <a href={hrefWith({ line: number })} tabIndex={-1}>
          {number}
        </a>
        <LineText
          text={isCut ? `${text.slice(0, maxLineLength)} … (choose the line to see it all)` : text}
          searchText={searchText}
        />
      </div>
    );
  };
  return (
    <>
      <ErrorNotice {...lines} />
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
