import { setEngineFlags } from "../../support/engine-flags.ts";

/**
 * Makes V8 wait longer before it optimises a function. Tests run a great deal of code a few times each,
 * and with every core busy, compiling all that in the background costs as much as the tests do.
 */
export async function tuneEngine(): Promise<void> {
  await setEngineFlags("--interrupt-budget=1000000");
}
