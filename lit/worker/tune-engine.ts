/**
 * Makes V8 wait longer before it optimises a function. Tests run a great deal of code a few times each,
 * and with every core busy, compiling all that in the background costs as much as the tests do.
 * Flags change between releases and an unknown one prints an error, so only the measured release is tuned.
 */
export async function tuneEngine(): Promise<void> {
  if (!process.versions.v8.startsWith("11.3.")) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--interrupt-budget=1000000");
}
