import { segment, widthOf, type StyledLine } from "./styled-text.ts";

/** Breaks a command with backslashes, so that it can still be pasted into a shell. `words` are quoted. */
export function layOutCommand(title: string, words: readonly string[], width: number): StyledLine[] {
  const whole = words.join(" ");
  if (widthOf(`${title} ${whole}`) <= width) return [[segment(title, "faint"), segment(` ${whole}`)]];
  const rows = [""];
  for (const word of words) {
    const row = rows[rows.length - 1];
    if (row !== "" && widthOf(`  ${row} ${word} \\`) > width) rows.push(word);
    else rows[rows.length - 1] = row === "" ? word : `${row} ${word}`;
  }
  const continued = rows.map((row, index) => [segment(`  ${row}${index < rows.length - 1 ? " \\" : ""}`)]);
  return [[segment(title, "faint")], ...continued];
}
