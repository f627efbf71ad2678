import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Outline, Run } from "../api/types";
import { counted, withCommas } from "../lib/format";
import { hrefWith } from "../lib/route";
import { ActionButton } from "../components/forms";
import { ErrorNotice } from "../components/placeholders";
import { type Row, Rows, type Section, sectionsOf } from "./folds";
import { downloadLog, useLines } from "./lines";
import { type LineRange, useSelectedLines } from "./selection";
import { rowPixels, type RowWindow, useRowWindow } from "./virtual_scroll";

/** A line with more characters than this is cut short until the user chooses it. */
const maxLineLength = 2000;
/** Every selected row is drawn, so that it can be copied. More than this would make the page slow. */
const maxSelectedRows = 5000;

/** One line of the log, with its timestamp cut to the time of day and `searchText` highlighted. */
function LineText({ text, searchText }: { text: string; searchText: string }) {
  const [timestamp = ""] = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /.exec(text) ?? [];
  const pattern = new RegExp(`(${searchText.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu");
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

/**
 * The selected rows above and below those that are drawn anyway. A browser forgets the part of a
 * selection whose elements are removed, so these stay in the page, out of sight.
 */
function selectedRowsOutside(view: RowWindow, rows: Rows, selected?: LineRange) {
  const first = selected ? rows.rowOf(selected.first) : 0;
  const end = selected ? rows.rowOf(selected.last) + 1 : 0;
  const isTooLong = end - first > maxSelectedRows;
  const ranges: [first: number, end: number][] = isTooLong
    ? [
        [first, first + 1],
        [end - 1, end],
      ]
    : [[first, end]];
  const slice = (from: number, to: number): Row[] =>
    ranges.flatMap((range) => rows.slice(Math.max(range[0], from), Math.min(range[1], to)));
  return { above: slice(0, view.first), below: slice(view.end, rows.count), isTooLong };
}

/** Scrolls sideways to the line's first match, or to its start if it has none. */
function revealMatch(scroller: HTMLElement, line: Element) {
  scroller.scrollLeft = 0;
  const match = line.querySelector("mark")?.getBoundingClientRect();
  const left = scroller.getBoundingClientRect().left;
  if (match && match.right > left + scroller.clientWidth)
    scroller.scrollLeft = match.left - left - scroller.clientWidth / 3;
}

interface ViewerProps {
  run: Run;
  outline?: Outline;
  /** The number of the line to scroll to and highlight, or 0 for none. */
  chosenLine: number;
  /** Goes up when the same line is chosen again, to show it after scrolling or folding. */
  repeats: number;
  /** Receives the element that scrolls. */
  scroller: RefObject<HTMLDivElement>;
  searchText: string;
  /** Whether every section starts open. Otherwise only the section of the chosen line does. */
  expandAll: boolean;
}

/** Shows a log of any length by fetching and drawing only the rows near the viewport. */
export function Viewer(props: ViewerProps) {
  const { run, outline, chosenLine, repeats, scroller, searchText, expandAll } = props;
  const sections = useMemo(() => sectionsOf(outline?.steps ?? [], run.lines), [outline]);
  const failures = useMemo(() => new Set(outline?.failures), [outline]);
  const holdsChosen = ({ first, last }: Section) => first <= chosenLine && chosenLine <= last;

  // Sections that the user opened or folded stay so until a line is chosen or `expandAll` changes.
  const choice = [chosenLine, repeats, expandAll].join();
  const [toggles, setToggles] = useState({ choice, sections: new Map<Section, boolean>() });
  const toggled = toggles.choice === choice ? toggles.sections : undefined;
  const toggle = (section: Section, isOpen: boolean) =>
    setToggles({ choice, sections: new Map(toggled).set(section, isOpen) });
  const rows = useMemo(
    () =>
      new Rows(sections, (section) => toggled?.get(section) ?? (expandAll || holdsChosen(section))),
    [sections, toggled, chosenLine, expandAll],
  );

  const view = useRowWindow(scroller, rows.count);
  const selected = useSelectedLines(scroller);
  const { above, below, isTooLong } = selectedRowsOutside(view, rows, selected);
  const shown = [...above, ...rows.slice(view.first, view.end), ...below];
  const lines = useLines(
    run.id,
    shown.flatMap((row) => ("line" in row ? row.line : [])),
  );
  useLayoutEffect(() => {
    if (!toggled) setToggles({ choice, sections: new Map() });
    if (chosenLine > 0) view.reveal(rows.rowOf(chosenLine));
  }, [choice, sections]);
  // Where a match is can be measured only once its line has been fetched and drawn.
  const revealed = useRef("");
  useLayoutEffect(() => {
    const line = scroller.current?.querySelector("[aria-current]");
    if (!scroller.current || !line || lines.textOf(chosenLine) === undefined) return;
    if (revealed.current !== choice + searchText) revealMatch(scroller.current, line);
    revealed.current = choice + searchText;
  });
  useLayoutEffect(() => {
    if (!isTooLong) return;
    // The copy would lack the middle of the selection.
    const refuse = (event: Event) => event.preventDefault();
    document.addEventListener("copy", refuse);
    return () => document.removeEventListener("copy", refuse);
  }, [isTooLong]);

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
        data-line={number}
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
          <div class="log-rows" style={{ top: view.offset - above.length * rowPixels }}>
            {shown.map((row) => ("line" in row ? line(row.line) : header(row.header, row.isOpen)))}
          </div>
        </div>
      </div>
      {isTooLong && selected && (
        <div class="notice warn" role="alert">
          At most {withCommas(maxSelectedRows)} lines can be copied.
          <ActionButton
            label="Download the selected lines"
            work={() => downloadLog(run.id, selected)}
          />
        </div>
      )}
    </>
  );
}
