import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Line numbers from `first` to `last`, both included. */
export interface LineRange {
  first: number;
  last: number;
}

/**
 * The lines that the user's selection or caret touches, if it began inside `container`. Each line's
 * element must have its number in `data-line`.
 */
export function useSelectedLines(container: RefObject<HTMLElement>): LineRange | undefined {
  const [lines, setLines] = useState<LineRange>();
  useLayoutEffect(() => {
    const update = () => {
      const selection = getSelection();
      if (!selection || !container.current?.contains(selection.anchorNode)) {
        setLines(undefined);
        return;
      }
      const range = selection.getRangeAt(0);
      const numbers = [...container.current.querySelectorAll<HTMLElement>("[data-line]")]
        .filter((line) => range.intersectsNode(line))
        .map((line) => Number(line.dataset.line));
      const [first] = numbers;
      setLines(first === undefined ? undefined : { first, last: numbers.at(-1) ?? first });
    };
    document.addEventListener("selectionchange", update);
    return () => document.removeEventListener("selectionchange", update);
  }, []);
  return lines;
}
