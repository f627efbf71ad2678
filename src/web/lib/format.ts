const millisecondsPerMinute = 60_000;
const minutesPerHour = 60;
const minutesPerDay = 24 * minutesPerHour;

export const withCommas = (count: number): string => count.toLocaleString("en");

/** A count with its noun, such as "1 test" or "1,200 tests". */
export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(part: number, whole: number): string {
  if (whole === 0) return "–";
  return (part / whole).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 2 * millisecondsPerMinute) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${(milliseconds / millisecondsPerMinute).toFixed(1)} min`;
}

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export function fromNow(time: string): string {
  const minutes = (Date.parse(time) - Date.now()) / millisecondsPerMinute;
  if (Math.abs(minutes) < 1) return "just now";
  if (Math.abs(minutes) < minutesPerHour) return relative.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 2 * minutesPerDay)
    return relative.format(Math.trunc(minutes / minutesPerHour), "hour");
  return relative.format(Math.round(minutes / minutesPerDay), "day");
}

/** Abbreviates a hash to 7 digits, as Git does. Any other name of a commit is left whole. */
export const shortCommit = (commit: string): string =>
  /^[0-9a-f]{12,}$/i.test(commit) ? commit.slice(0, 7) : commit;

export const firstLine = (text: string): string => text.split("\n", 1)[0] ?? "";
