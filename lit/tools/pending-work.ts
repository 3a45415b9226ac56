/** The kinds of resource that keep a process alive, and whose end Node reports promptly. */
const keepsProcessAlive =
  /^(Timeout|Immediate|WORKER|FSREQ\w+|FILEHANDLECLOSEREQ|(PROCESS|PIPE|TCP|WRITE|GETADDRINFOREQ)WRAP)$/;

/** What a command has started and a process would wait for before it exits. */
export class PendingWork {
  private readonly resources = new Map<number, { type: string; resource: { hasRef?(): boolean } }>();

  add(id: number, type: string, resource: object): void {
    if (keepsProcessAlive.test(type)) this.resources.set(id, { type, resource });
  }

  remove(id: number): void {
    this.resources.delete(id);
  }

  get isDone(): boolean {
    return [...this.resources.values()].every(({ resource }) => resource.hasRef && !resource.hasRef());
  }

  /** Keeps the timers of a command that has ended from firing in a later test. */
  cancelTimers(): void {
    for (const { type, resource } of this.resources.values()) {
      if (type === "Timeout") clearTimeout(resource as NodeJS.Timeout);
    }
  }
}
