export type Cell = string | number | null;

/** A spreadsheet would run text that starts like a formula; after an apostrophe it does not. */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const defused = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(cell) ? `'${cell}` : cell;
  return `"${defused.replaceAll('"', '""')}"`;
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
  // Without the BOM, Excel does not read UTF-8.
  download(`${name}.csv`, new Blob(["\uFEFF", ...lines], { type: "text/csv" }));
}
