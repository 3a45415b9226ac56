// While a user's function runs, `console`, `process` and the standard descriptors are its command's.
// Two such functions may run at once, so each access asks which of them is running.
import { Console } from "node:console";
import { currentView } from "./process-view.ts";
import { divertStandardFiles } from "./standard-files.ts";

/** Makes a property of `process` the running command's, and leaves it as it was for everyone else. */
function divertProperty(name: string): void {
  const original = Object.getOwnPropertyDescriptor(process, name);
  let value: unknown = original?.value;
  Object.defineProperty(process, name, {
    configurable: true,
    enumerable: true,
    get() {
      const view = currentView.getStore();
      return view ? view.properties[name] : (original?.get?.call(process) ?? value);
    },
    set(next: unknown) {
      const view = currentView.getStore();
      if (view) view.properties[name] = next;
      else value = next;
    },
  });
}

function divertConsole(): void {
  const methods = console as unknown as Record<string, (...args: unknown[]) => void>;
  for (const name of Object.keys(Console.prototype).filter((key) => typeof methods[key] === "function")) {
    const original = methods[name];
    methods[name] = (...args) =>
      ((currentView.getStore()?.console as typeof methods | undefined)?.[name] ?? original)(...args);
  }
}

let isDiverted = false;

/** Takes effect once, and lasts as long as the process. */
export function divertGlobals(): void {
  if (isDiverted) return;
  isDiverted = true;
  for (const name of ["stdin", "stdout", "stderr", "argv", "env", "exit"]) divertProperty(name);
  divertConsole();
  process.on("newListener", (event: string | symbol, listener: NodeJS.ExitListener) => {
    if (event === "exit") currentView.getStore()?.exitListeners.push(listener);
  });
  divertStandardFiles();
}
