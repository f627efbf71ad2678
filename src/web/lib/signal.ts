import { useLayoutEffect, useState } from "preact/hooks";

/** One value that any module may set and any component may watch. */
export class Signal<Value> {
  private readonly watchers = new Set<(value: Value) => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set value(next: Value) {
    this.current = next;
    for (const watcher of this.watchers) watcher(next);
  }

  /** Returns the way to stop. */
  watch(watcher: (value: Value) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }
}

export function useSignal<Value>(signal: Signal<Value>): Value {
  const [, show] = useState(signal.value);
  useLayoutEffect(() => signal.watch(show), [signal]);
  return signal.value;
}
