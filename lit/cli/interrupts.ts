import { constants } from "node:os";
import type { Reporter } from "../report/events.ts";

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Turns Ctrl-C and its kin into an orderly stop. It listens only while tests run, and only once:
 * before that a signal must be able to end a stuck configuration, and a second one ends us at once.
 */
export class Interrupts implements Reporter {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  /** What a shell reports for a command that the signal ended. */
  exitCode: number | undefined;

  onRunStart(): void {
    for (const name of endingSignals) {
      process.once(name, () => {
        this.exitCode ??= 128 + constants.signals[name];
        this.controller.abort();
      });
    }
  }
}
