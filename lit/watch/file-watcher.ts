import { realpathSync, statSync, unwatchFile, watchFile, type Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { watch, type FSWatcher } from "chokidar";
import { isWithin } from "../../support/paths.ts";
import { isSystemError } from "../../support/system-error.ts";

/** What runs and editors leave behind, and what is too large to watch whole. */
const noise = /^(?:\..*|.*~|#.*#|.*\.(?:tmp|sw[a-p]|pyc)|Output|__pycache__|node_modules|4913)$/;

/** Single files are polled: a build may remove one together with its folder, which ends any other watch. */
const pollMilliseconds = 200;

function changeTime(path: string): number | undefined {
  try {
    return statSync(path).ctimeMs;
  } catch {
    return undefined;
  }
}

/** Whether a link leads to a folder that holds it, or only to more links. */
function isLoop(path: string, stats?: Stats): boolean {
  if (stats?.isFile()) return false;
  try {
    return isWithin(realpathSync.native(path), realpathSync.native(dirname(path)));
  } catch (error) {
    return isSystemError(error) && error.code === "ELOOP";
  }
}

/** Watches a growing set of files and folders. */
export class FileWatcher {
  private readonly onChange: (path: string, time: number) => void;
  private readonly onError: (error: unknown) => void;
  private readonly files = new Set<string>();
  private readonly folders: string[] = [];
  private readonly watchers: FSWatcher[] = [];

  constructor(onChange: (path: string, time: number) => void, onError: (error: unknown) => void) {
    this.onChange = onChange;
    this.onError = onError;
  }

  /** Resolves when the folders are watched. */
  async addFolders(folders: readonly string[]): Promise<void> {
    for (const folder of folders) {
      if (this.folders.some((outer) => isWithin(outer, folder))) continue;
      this.folders.push(folder);
      const watcher = watch(folder, {
        ignoreInitial: true,
        ignored: (path, stats) => path !== folder && (noise.test(basename(path)) || isLoop(path, stats)),
      });
      watcher.on("all", (event, path) => event.endsWith("Dir") || this.report(path));
      watcher.on("error", this.onError);
      this.watchers.push(watcher);
      await new Promise<void>((resolve) => watcher.once("ready", resolve));
    }
  }

  /** A file that has changed since the given time, while nothing watched it, is reported at once. */
  addFiles(paths: Iterable<string>, since: number): void {
    for (const path of paths) {
      if (this.files.has(path)) continue;
      this.files.add(path);
      if (!this.isInFolder(path))
        watchFile(path, { interval: pollMilliseconds }, (now, before) => this.polled(path, now, before));
      if ((changeTime(path) ?? 0) > since) this.report(path);
    }
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  async close(): Promise<void> {
    for (const path of this.files) unwatchFile(path);
    await Promise.all(this.watchers.map((watcher) => watcher.close()));
  }

  private isInFolder(path: string): boolean {
    const isSeen = (folder: string): boolean =>
      isWithin(folder, path) &&
      !path
        .slice(folder.length)
        .split("/")
        .some((name) => noise.test(name));
    return this.folders.some(isSeen);
  }

  private polled(path: string, now: Stats, before: Stats): void {
    // A file that is not there is reported once, as having no time at all.
    if (now.ctimeMs !== before.ctimeMs) this.report(path);
  }

  private report(path: string): void {
    this.onChange(path, changeTime(path) ?? Date.now());
  }
}
