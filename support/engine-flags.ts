/** Flags change between releases of V8 and an unknown one prints an error, so only the measured release is tuned. */
export async function setEngineFlags(...flags: string[]): Promise<void> {
  if (!process.versions.v8.startsWith("11.3.")) return;
  const { setFlagsFromString } = await import("node:v8");
  for (const flag of flags) setFlagsFromString(flag);
}
