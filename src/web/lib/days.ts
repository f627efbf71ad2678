// Days are counted from 1970 in UTC, as the server counts them.

import type { Day } from "../api/types";

export const secondsPerDay = 86_400;

export const dayOf = (time: string): number => Math.floor(Date.parse(time) / 1000 / secondsPerDay);

export const today = (): number => dayOf(new Date().toISOString());

export function daysBetween(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

export function failuresOn(days: number[], counts: Day[]): number[] {
  const byDay = new Map(counts.map((count) => [dayOf(count.day), count.failures]));
  return days.map((day) => byDay.get(day) ?? 0);
}
