const rule = `===${"-".repeat(73)}===\n`;

/** Adds up wall-clock time by pass, for `-time-passes`. */
export class PassTimer {
  private readonly seconds = new Map<string, number>();

  time(title: string, run: () => void): void {
    const start = process.hrtime.bigint();
    run();
    this.seconds.set(title, (this.seconds.get(title) ?? 0) + Number(process.hrtime.bigint() - start) / 1e9);
  }

  render(): string {
    const rows = [...this.seconds].sort(([, a], [, b]) => b - a);
    const total = rows.reduce((sum, [, seconds]) => sum + seconds, 0);
    const line = ([title, seconds]: readonly [string, number]): string =>
      `${seconds.toFixed(4).padStart(9)} (${(total ? (100 * seconds) / total : 100).toFixed(1).padStart(5)}%)  ${title}\n`;
    return (
      `${rule}${" ".repeat(26)}Pass execution timing report\n${rule}` +
      `  Total Execution Time: ${total.toFixed(4)} seconds (${total.toFixed(4)} wall clock)\n\n` +
      `   ---Wall Time---  --- Name ---\n${rows.map(line).join("")}${line(["Total", total])}\n`
    );
  }
}
