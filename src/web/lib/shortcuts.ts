import { useLayoutEffect } from "preact/hooks";

/** Binds keys to actions while the component is shown. They do nothing in a field or a dialog. */
export function useShortcuts(actions: Partial<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
