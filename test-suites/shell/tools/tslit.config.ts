import { createReadStream, readFileSync, writeSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { defineConfig, InconclusiveError, toolFromMain } from "tslit";

/** Each is the `main` of a command, written with no thought of running in process. */
const mains = {
  describe() {
    console.log(process.argv.slice(2).join("+"), process.env.FLAVOUR, readFileSync("note", "utf8"));
    console.error("on stderr");
    process.env.FLAVOUR = "spoilt";
    process.chdir("/");
  },
  upper: () => void writeSync(1, readFileSync(0, "utf8").toUpperCase()),
  "upper-later"() {
    let text = "";
    process.stdin.on("data", (chunk) => (text += String(chunk)));
    process.stdin.on("end", () => setTimeout(() => process.stdout.write(text.toUpperCase()), 5));
  },
  "copy-by-path": () => void createReadStream("/dev/stdin").pipe(process.stdout),
  "copy-file": () => void readFile(process.argv[2], "utf8").then((text) => console.log(text)),
  async "first-line"() {
    for await (const line of createInterface({ input: process.stdin })) {
      console.log(line);
      process.exit();
    }
  },
  "exit-later"() {
    process.on("exit", (code) => console.log(`leaving with ${code}`));
    setTimeout(() => process.exit(3), 5);
    setInterval(() => {}, 1000);
  },
  "set-exit-code": () => void (process.exitCode = 4),
  "throw-later": () => void setTimeout(() => JSON.parse("{"), 1),
};

const recurse = (): number => recurse() + 1;

export default defineConfig({
  name: "tools",
  suffixes: [".test"],
  timeout: 120,
  folders: { bash: { shell: "bash" }, endless: { pipefail: false } },
  tools: {
    ...Object.fromEntries(Object.entries(mains).map(([name, main]) => [name, toolFromMain(main)])),
    overflow: (_context) => recurse(),
    unsupported({ name }) {
      throw new InconclusiveError(`${name}: cannot tell`);
    },
    spew({ stdout }) {
      for (;;) stdout.write("y\n".repeat(4096));
    },
    log({ args }) {
      console.log(...args);
      return 0;
    },
    async "first-chunk"({ stdin, stdout }) {
      for await (const chunk of stdin) {
        stdout.write(chunk.subarray(0, 2));
        break;
      }
      return 0;
    },
    "open-file-limit"({ stdout }) {
      stdout.write(readFileSync("/proc/self/limits"));
      return 0;
    },
  },
});
