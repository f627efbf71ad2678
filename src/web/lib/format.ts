export const withCommas = (count: number): string => count.toLocaleString("en");

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(part: number, whole: number): string {
  if (whole === 0) return "–";
  return (part / whole).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 120_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${(milliseconds / 60_000).toFixed(1)} min`;
}

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export function fromNow(time: string): string {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return "just now";
  if (Math.abs(minutes) < 60) return relative.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return relative.format(Math.trunc(minutes / 60), "hour");
  return relative.format(Math.round(minutes / (24 * 60)), "day");
}

export const shortCommit = (commit: string): string =>
  /^[0-9a-f]{12,}$/i.test(commit) ? commit.slice(0, 7) : commit;

export const firstLine = (text: string): string => text.split("\n", 1)[0] ?? "";
