import type { TestResult } from "../run/result.ts";
import { fixed } from "./decimals.ts";

const barWidth = 40;
const slowestShown = 20;
const rule = `${"-".repeat(74)}\n`;

/** The first round step that makes more than ten rows. */
function stepFor(longest: number): number {
  for (let power = Math.ceil(Math.log10(longest)); ; power--) {
    const step = [5, 2, 2.5, 1].map((digit) => digit * 10 ** power).find((size) => longest / size > 10);
    if (step) return step;
  }
}

/** Python's `str.center`, which gives an odd space to the left when the width is odd. */
function centered(text: string, width: number): string {
  const spare = Math.max(width - text.length, 0);
  return (" ".repeat((spare >> 1) + (spare & width & 1)) + text).padEnd(width);
}

function renderRows(times: readonly number[]): string {
  const [longest] = times;
  const step = stepFor(longest);
  const counts = Array.from({ length: Math.ceil(longest / step) }, () => 0);
  for (const time of times)
    counts[Math.min(Math.floor((counts.length * time) / longest), counts.length - 1)]++;

  const wholeDigits = Math.ceil(Math.log10(longest));
  const decimals = Math.max(3 - wholeDigits, 0);
  const timeWidth = wholeDigits + (decimals && decimals + 1);
  const countWidth = Math.ceil(Math.log10(times.length));
  const bound = (row: number): string => `${fixed(row * step, decimals).padStart(timeWidth)}s`;
  const rows = counts.map((count, row) => {
    const bar = "*".repeat(barWidth * (count / times.length)).padEnd(barWidth);
    return `[${bound(row)},${bound(row + 1)}) :: [${bar}] :: [${String(count).padStart(countWidth)}/${times.length}]\n`;
  });
  const titles = [
    centered("Range", 2 * timeWidth + 5),
    centered("Percentage", barWidth),
    centered("Count", 2 * countWidth + 1),
  ];
  return `[${titles.join("] :: [")}]\n${rule}${rows.reverse().join("")}`;
}

/** What `--time-tests` prints. */
export function renderHistogram(results: readonly TestResult[]): string {
  const timed = results
    .flatMap(({ test, timing }) => (timing?.elapsed ? [{ name: test.name, time: timing.elapsed }] : []))
    .sort((a, b) => b.time - a.time);
  if (timed.length === 0) return "";
  const slowest = timed.slice(0, slowestShown).map(({ name, time }) => `${fixed(time, 2)}s: ${name}\n`);
  const rows = renderRows(timed.map(({ time }) => time));
  return `Slowest Tests:\n${rule}${slowest.join("")}\nTests Times:\n${rule}${rows}${rule}`;
}
