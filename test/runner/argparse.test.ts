import fc from "fast-check";
import t from "tap";
import { parseCommandLine } from "../../support/argparse.ts";
import { repeated, toggle, UsageError } from "../../support/options.ts";

const syntax = {
  program: "demo",
  usage: "[options]",
  options: {
    verbose: toggle("", { aliases: ["v"] }),
    version: toggle(""),
    define: repeated("", (text) => [text], { aliases: ["D"] }),
  },
};
const seeded = { seed: 1, numRuns: 500 };

await t.test("every way of writing a value gives that value", async (t) => {
  const spellings = (value: string) => [
    ["--define", value],
    [`--define=${value}`],
    [`--d=${value}`],
    ["-D", value],
    [`-D${value}`],
    [`-vD${value}`],
  ];
  const property = fc.property(fc.stringMatching(/^[a-z][ -~]*$/), (value) =>
    spellings(value).every((args) => {
      const { values, positionals } = parseCommandLine(syntax, ["before", ...args, "--", "-v"]);
      return values.define.length === 1 && values.define[0] === value && positionals.join() === "before,-v";
    }),
  );
  t.doesNotThrow(() => fc.assert(property, seeded));
});

await t.test("any arguments are parsed or refused with a usage error", async (t) => {
  const word = fc.array(fc.constantFrom("-", "--", "v", "D", "ver", "define", "=", " ", "1", "__proto__"));
  const property = fc.property(fc.array(word.map((parts) => parts.join(""))), (args) => {
    try {
      parseCommandLine(syntax, args);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});
