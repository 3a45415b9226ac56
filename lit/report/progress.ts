import type { Output, ToolContext } from "../../support/tool.ts";

export interface Progress {
  update(fraction: number, testName: string, hasFailed: boolean): void;
  /** Makes way for other output. The next update draws again. */
  clear(): void;
}

/** For output that is not a terminal: `Testing:  0.. 10.. 20..` */
export class PlainProgress implements Progress {
  private static readonly ruler = Array.from({ length: 10 }, (_, tenth) => [
    String(tenth * 10).padStart(2),
    "",
    ".",
    ".",
    " ",
  ]).flat();

  private readonly output: Output;
  private shown: number | undefined;

  constructor(output: Output) {
    this.output = output;
  }

  update(fraction: number): void {
    const reached = Math.floor(fraction * PlainProgress.ruler.length);
    if (reached === this.shown) return;
    const label = this.shown === undefined ? "Testing: " : "";
    this.output.write(label + PlainProgress.ruler.slice(this.shown, reached).join(""));
    this.shown = reached;
  }

  clear(): void {
    if (this.shown !== undefined) this.output.write("\n");
    this.shown = undefined;
  }
}

const redrawMilliseconds = 50;
const styles = { bold: 1, red: 31, green: 32, cyan: 36 };

function clockTime(seconds: number): string {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/** Three lines that are redrawn in place: the header, a bar, and the last test's name. */
export class TerminalProgress implements Progress {
  private readonly output: Output;
  private readonly header: string;
  private readonly useColor: boolean;
  private readonly startedAt = Date.now();
  private isShown = false;
  private drawnAt = 0;
  private pendingDraw: NodeJS.Timeout | undefined;

  private constructor(output: Output, header: string, useColor: boolean) {
    this.output = output;
    this.header = header;
    this.useColor = useColor;
  }

  /** Undefined where the cursor cannot be moved. */
  static on(output: Output, env: ToolContext["env"], header: string): TerminalProgress | undefined {
    const canRedraw = output.columns !== undefined && env.TERM && env.TERM !== "dumb";
    return canRedraw ? new TerminalProgress(output, header, !env.NO_COLOR) : undefined;
  }

  update(fraction: number, testName: string, hasFailed: boolean): void {
    const draw = (): void => {
      this.output.write(this.erasure() + this.lines(fraction, testName, hasFailed).join("\n"));
      this.isShown = true;
      this.drawnAt = Date.now();
    };
    clearTimeout(this.pendingDraw);
    const wait = this.drawnAt + redrawMilliseconds - Date.now();
    if (wait > 0) this.pendingDraw = setTimeout(draw, wait);
    else draw();
  }

  clear(): void {
    clearTimeout(this.pendingDraw);
    this.output.write(this.erasure());
    this.isShown = false;
  }

  private erasure(): string {
    return this.isShown ? "\r\x1b[2A\x1b[J" : "";
  }

  private lines(fraction: number, testName: string, hasFailed: boolean): string[] {
    // The last column stays empty, because terminals differ in when they wrap.
    const width = (this.output.columns ?? 80) - 1;
    const elapsed = (Date.now() - this.startedAt) / 1000;
    const percent = `${String(Math.floor(fraction * 100)).padStart(3)}% `;
    const hasEstimate = fraction > 0 && elapsed > 1 && width > 30;
    const estimate = hasEstimate ? ` ETA: ${clockTime(elapsed / fraction - elapsed)}` : "";
    const length = Math.max(width - percent.length - estimate.length - 2, 0);
    const bar = `[${"=".repeat(Math.floor(length * fraction)).padEnd(length, "-")}]`;
    const name = testName.replace(/[^ -~]/gu, "?");
    return [
      this.paint(this.header.padStart((width + this.header.length) / 2).slice(0, width), styles.cyan),
      percent + this.paint(bar, hasFailed ? styles.red : styles.green) + estimate,
      name.length > width ? `... ${name.slice(name.length - width + 4)}` : name,
    ];
  }

  private paint(text: string, color: number): string {
    return this.useColor ? `\x1b[${styles.bold};${color}m${text}\x1b[0m` : text;
  }
}
