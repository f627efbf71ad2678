// Makes a long paste fit in a URL.

/** The most bytes that a search may take when escaped. Proxies often refuse a URL over 8 KB. */
const maxEscapedBytes = 6000;
/** Each of these characters may take 12 bytes, and one line must always fit. */
const maxLineCharacters = 480;
const statesError = /^E\s|error|exception|fail|fatal|panic|assert|traceback/i;

const escapedBytes = (text: string) => new URLSearchParams({ "": text }).toString().length;

/**
 * Returns `text`, or as many of its lines as fit, in their order. Lines that may state an error are
 * kept first, and then those nearest to either end: a sanitizer starts with its error, and a
 * traceback ends with it.
 */
export function fitInUrl(text: string): string {
  if (escapedBytes(text) <= maxEscapedBytes) return text;
  const lines = text.split("\n").map((whole, index, all) => {
    const line = Array.from(whole).slice(0, maxLineCharacters).join("");
    const distanceToEnd = Math.min(index, all.length - 1 - index);
    return { line, index, rank: distanceToEnd + (statesError.test(line) ? 0 : all.length) };
  });
  const kept: typeof lines = [];
  let room = maxEscapedBytes;
  for (const each of lines.sort((a, b) => a.rank - b.rank)) {
    room -= escapedBytes(each.line + "\n");
    if (room < 0) break;
    kept.push(each);
  }
  return kept
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line)
    .join("\n");
}
