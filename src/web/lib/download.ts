export type Cell = string | number | null;

/**
 * Quotes a cell for CSV. Text that starts like a formula gets a leading apostrophe, because a
 * spreadsheet would otherwise run it.
 */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const escaped = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(cell) ? `'${cell}` : cell;
  return `"${escaped.replaceAll('"', '""')}"`;
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function downloadCsv(name: string, rows: Cell[][]): void {
  const lines = rows.map((row) => row.map(csvField).join(",") + "\r\n");
  // Excel reads the file as UTF-8 only if it starts with a byte order mark.
  download(`${name}.csv`, new Blob(["\uFEFF", ...lines], { type: "text/csv" }));
}
