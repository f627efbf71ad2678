import type { Outline } from "../api/types";

export interface Section {
  name: string;
  first: number;
  last: number;
}

export type Row = { line: number } | { header: Section; isOpen: boolean };

/** Covers every line. A log with no steps is one section with no name. */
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

/** The rows on screen: a header for each named section, and the lines of those that are open. */
export class Rows {
  readonly count: number = 0;
  private readonly placed: { section: Section; row: number; linesRow: number; isOpen: boolean }[] =
    [];

  constructor(sections: Section[], opens: (section: Section) => boolean) {
    for (const section of sections) {
      const isOpen = !section.name || opens(section);
      const linesRow = this.count + (section.name ? 1 : 0);
      this.placed.push({ section, row: this.count, linesRow, isOpen });
      this.count = linesRow + (isOpen ? section.last - section.first + 1 : 0);
    }
  }

  /** Those from `first` up to `end`. */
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

  /** Its header's, if it is folded away. */
  rowOf(line: number): number {
    const found = this.placed.find(({ section }) => line <= section.last);
    if (!found) return this.count - 1;
    return found.isOpen ? found.linesRow + line - found.section.first : found.row;
  }
}
