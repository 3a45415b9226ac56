import { fileURLToPath } from "node:url";
import { defineConfig } from "tslit";
import { quote } from "../support/quote.ts";

const node = quote(process.execPath);

export default defineConfig({
  name: "tslit",
  suffixes: [".ll", ".mir", ".test", ".txt"],
  bundledTools: true,
  timeout: 120,
  substitutions: {
    "%node": node,
    "%tslit": `${node} ${quote(fileURLToPath(new URL("../dist/tslit.js", import.meta.url)))}`,
  },
});
