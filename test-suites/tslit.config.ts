import { fileURLToPath } from "node:url";
import { defineConfig } from "tslit";

const quoted = (path: string) => `'${path.replaceAll("'", `'"'"'`)}'`;
const node = quoted(process.execPath);

export default defineConfig({
  name: "tslit",
  suffixes: [".ll", ".mir", ".test", ".txt"],
  bundledTools: true,
  timeout: 120,
  substitutions: {
    "%node": node,
    "%tslit": `${node} ${quoted(fileURLToPath(new URL("../dist/tslit.js", import.meta.url)))}`,
  },
});
