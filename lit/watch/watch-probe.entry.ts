// Preloaded into the workers of a watched run. It notes what the tools imported while they ran.
import { appendFileSync } from "node:fs";
import { loadedModules } from "./loaded-modules.ts";

const list = new URL(import.meta.url).searchParams.get("list");
if (list)
  process.on("exit", () =>
    appendFileSync(
      list,
      loadedModules()
        .map((path) => `${path}\0`)
        .join(""),
    ),
  );
