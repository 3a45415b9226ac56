import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { killProcessesWith } from "../process/kill.ts";

/** A folder for the temporary files of the programs under test, so that they do not pile up. */
export class TemporaryFolder {
  private readonly path = mkdtempSync(join(tmpdir(), "lit-tmp-"));
  private readonly onFailure: (path: string) => void;

  constructor(onFailure: (path: string) => void) {
    this.onFailure = onFailure;
    process.on("exit", this.remove);
  }

  /** The variables that send programs there. */
  get environment(): Record<string, string> {
    return { TMP: this.path, TMPDIR: this.path, TEMP: this.path, TEMPDIR: this.path };
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    killProcessesWith(`TMPDIR=${this.path}`);
    try {
      rmSync(this.path, { recursive: true, force: true });
    } catch {
      this.onFailure(this.path);
    }
  };
}
