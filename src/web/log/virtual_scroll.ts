import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The height of a row. It must match styles/log.css. */
export const rowPixels = 20;
/**
 * Browsers limit an element's height, so the scrolled area is never taller than this. When the rows
 * need more, scrolling is scaled: one pixel of it moves the rows by more than one pixel.
 */
const maxScrollPixels = 8_000_000;
/** The number of rows drawn above and below the viewport, so that scrolling shows no gap. */
const overscanRows = 20;
/** `reveal` does not scroll if the row is already within this top fraction of the viewport. */
const readableFraction = 0.8;

export interface RowWindow {
  /** The rows to draw are those from index `first` up to, but not including, `end`. */
  first: number;
  end: number;
  /** The distance from the top of the scrolled area to the first drawn row, in pixels. */
  offset: number;
  /** The height of the scrolled area, in pixels. */
  height: number;
  /** Scrolls a row to a third of the way down the viewport, unless it is already easy to see. */
  reveal: (row: number) => void;
}

/** Works out which of `count` rows to draw for the current scroll position of `scroller`. */
export function useRowWindow(scroller: RefObject<HTMLElement>, count: number): RowWindow {
  const [view, setView] = useState({ top: 0, height: 0 });
  const measure = () => {
    if (scroller.current)
      setView({ top: scroller.current.scrollTop, height: scroller.current.clientHeight });
  };
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => observer.disconnect();
  }, []);

  const height = Math.min(count * rowPixels, maxScrollPixels);
  const scaleIn = (viewHeight: number) =>
    height < maxScrollPixels ? 1 : (count * rowPixels - viewHeight) / (height - viewHeight);
  const topRow = (view.top * scaleIn(view.height)) / rowPixels;
  const first = Math.max(0, Math.floor(topRow) - overscanRows);
  const reveal = (row: number) => {
    const element = scroller.current;
    if (!element) return;
    const scale = scaleIn(element.clientHeight);
    const position = (row * rowPixels - element.scrollTop * scale) / element.clientHeight;
    if (position >= 0 && position < readableFraction) return;
    element.scrollTop = (row * rowPixels - element.clientHeight / 3) / scale;
    measure();
  };
  return {
    first,
    end: Math.min(count, Math.ceil(topRow + view.height / rowPixels) + overscanRows),
    offset: view.top - (topRow - first) * rowPixels,
    height,
    reveal,
  };
}
