// A day is a number: the days since 1970-01-01 in UTC, which is how the server counts them.

import type { Day } from "../api/types";

export const secondsPerDay = 86_400;

export const dayOf = (time: string): number => Math.floor(Date.parse(time) / 1000 / secondsPerDay);

export const today = (): number => dayOf(new Date().toISOString());

/** Every day from `first` to `last`, both included. */
export function daysBetween(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

/** The number of failures on each of `days`, with 0 for a day that `counts` leaves out. */
export function failuresOn(days: number[], counts: Day[]): number[] {
  const byDay = new Map(counts.map((count) => [dayOf(count.day), count.failures]));
  return days.map((day) => byDay.get(day) ?? 0);
}
