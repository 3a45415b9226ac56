import { appendFileSync } from "node:fs";
import { Session } from "node:inspector";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { packagePath } from "../../support/package-path.ts";
import { sourcesOfCompiled } from "../config/compiled-sources.ts";

/** Every file of code that this process has loaded so far, however it was imported, apart from our own. */
export function loadedModules(): string[] {
  const paths = Object.keys(createRequire(import.meta.filename).cache);
  // A debugger that attaches is told of all the scripts at once.
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (url.startsWith("file:")) paths.push(fileURLToPath(url));
  });
  session.post("Debugger.enable");
  session.disconnect();
  const others = paths.filter((path) => !path.startsWith(packagePath("dist/")));
  return [...new Set(others.flatMap((path) => sourcesOfCompiled(path) ?? path))];
}

/** Has this process add its modules to the file that `TSLIT_MODULE_LIST` names. */
export function noteModulesAtExit(): void {
  const list = process.env.TSLIT_MODULE_LIST;
  if (list) process.on("exit", () => appendFileSync(list, [...loadedModules(), ""].join("\0")));
}
