import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** As in the style sheet. */
const rowPixels = 20;
/** Browsers cap an element's height, so past this one pixel of scrolling moves more than one of rows. */
const mostPixels = 8_000_000;
const spareRows = 20;

export interface RowWindow {
  /** The rows to draw. */
  first: number;
  end: number;
  /** In pixels: where the first is drawn, and the height to scroll through. */
  offset: number;
  height: number;
  /** Puts a row a third of the way down, unless it is well in view. */
  reveal: (row: number) => void;
}

/** Which of `count` rows a scrolling element shows. */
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

  const height = Math.min(count * rowPixels, mostPixels);
  const scaleIn = (viewHeight: number) =>
    height < mostPixels ? 1 : (count * rowPixels - viewHeight) / (height - viewHeight);
  const topRow = (view.top * scaleIn(view.height)) / rowPixels;
  const first = Math.max(0, Math.floor(topRow) - spareRows);
  const reveal = (row: number) => {
    const element = scroller.current;
    if (!element) return;
    const scale = scaleIn(element.clientHeight);
    const place = (row * rowPixels - element.scrollTop * scale) / element.clientHeight;
    if (place >= 0 && place < 0.8) return;
    element.scrollTop = (row * rowPixels - element.clientHeight / 3) / scale;
    measure();
  };
  return {
    first,
    end: Math.min(count, Math.ceil(topRow + view.height / rowPixels) + spareRows),
    offset: view.top - (topRow - first) * rowPixels,
    height,
    reveal,
  };
}
