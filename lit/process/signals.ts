import { constants } from "node:os";

export const { signals } = constants;

// The C library's wording, which `not` prints.
const descriptions: Record<number, string> = {
  [signals.SIGHUP]: "Hangup",
  [signals.SIGINT]: "Interrupt",
  [signals.SIGQUIT]: "Quit",
  [signals.SIGILL]: "Illegal instruction",
  [signals.SIGTRAP]: "Trace/breakpoint trap",
  [signals.SIGABRT]: "Aborted",
  [signals.SIGBUS]: "Bus error",
  [signals.SIGFPE]: "Floating point exception",
  [signals.SIGKILL]: "Killed",
  [signals.SIGSEGV]: "Segmentation fault",
  [signals.SIGPIPE]: "Broken pipe",
  [signals.SIGALRM]: "Alarm clock",
  [signals.SIGTERM]: "Terminated",
};

export function describeSignal(signal: number): string {
  return descriptions[signal] ?? `Signal ${signal}`;
}

/** A shell reports a signal as this plus the signal's number. */
export const signalStatusBase = 128;
