import { constants } from "node:os";
import { signalStatusBase } from "../process/signals.ts";
import type { Reporter } from "../report/events.ts";

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** `npx` and `timeout` deliver one signal twice, and that must not cost the reports. */
const millisecondsAfterRepeat = 1000;

/**
 * Turns Ctrl-C and its kin into an orderly stop, which a second one cuts short. It listens only while
 * tests run: before that a signal must be able to end a stuck configuration.
 */
export class Interrupts implements Reporter {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  /** What a shell reports for a command that the signal ended. */
  exitCode: number | undefined;

  onRunStart(): void {
    for (const name of endingSignals) {
      process.on(name, () => {
        if (this.signal.aborted)
          setTimeout(() => process.exit(this.exitCode), millisecondsAfterRepeat).unref();
        this.exitCode ??= signalStatusBase + constants.signals[name];
        this.controller.abort();
      });
    }
  }
}
