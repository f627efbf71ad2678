import type { Outline } from "../api/types";

/** A range of lines that folds as one, usually a CI step. `first` and `last` are both included. */
export interface Section {
  name: string;
  first: number;
  last: number;
}

/** A row of the viewer: a line of the log, or the header of a section. */
export type Row = { line: number } | { header: Section; isOpen: boolean };

/** Divides all of a log's lines into sections. A log with no steps is one section with no name. */
export function sectionsOf(steps: Outline["steps"], lines: number): Section[] {
  if (steps.length === 0) return [{ name: "", first: 1, last: lines }];
  const starts =
    steps[0]?.line === 1 ? steps : [{ name: "Before the first step", line: 1 }, ...steps];
  return starts.map(({ name, line }, index) => ({
    name: name || "Between steps",
    first: line,
    last: (starts[index + 1]?.line ?? lines + 1) - 1,
  }));
}

interface PlacedSection {
  section: Section;
  /** The index of the section's first row, which is its header if it has a name. */
  row: number;
  /** The index of the row that shows the section's first line. */
  linesRow: number;
  isOpen: boolean;
}

/** The viewer's rows: a header for each named section, and the lines of each open section. */
export class Rows {
  readonly count: number = 0;
  private readonly placed: PlacedSection[] = [];

  constructor(sections: Section[], shouldOpen: (section: Section) => boolean) {
    for (const section of sections) {
      const isOpen = !section.name || shouldOpen(section);
      const linesRow = this.count + (section.name ? 1 : 0);
      this.placed.push({ section, row: this.count, linesRow, isOpen });
      this.count = linesRow + (isOpen ? section.last - section.first + 1 : 0);
    }
  }

  /** The rows from index `first` up to, but not including, `end`. */
  slice(first: number, end: number): Row[] {
    const rows: Row[] = [];
    for (const { section, row, linesRow, isOpen } of this.placed) {
      if (row < linesRow && row >= first && row < end) rows.push({ header: section, isOpen });
      if (!isOpen) continue;
      const last = Math.min(section.last, section.first + end - 1 - linesRow);
      for (let line = section.first + Math.max(0, first - linesRow); line <= last; line++)
        rows.push({ line });
    }
    return rows;
  }

  /** The index of the row that shows `line`, or of its section's header if that is folded. */
  rowOf(line: number): number {
    const found = this.placed.find(({ section }) => line <= section.last);
    if (!found) return this.count - 1;
    return found.isOpen ? found.linesRow + line - found.section.first : found.row;
  }
}
