import { ScriptError } from "./script-error.ts";

export interface Definition {
  readonly name: string;
  readonly value: string;
}

const namePattern = String.raw`%\{[a-zA-Z_][-:\w]*\}`;
const wholeName = new RegExp(`^${namePattern}$`);
const anyName = new RegExp(namePattern, "g");

/** Reads the text of a DEFINE or a REDEFINE. */
export function parseDefinition(text: string): Definition {
  const equals = text.indexOf("=");
  if (equals < 0) throw new ScriptError("Substitution's definition does not contain '='");
  const name = text.slice(0, equals).trim();
  if (!wholeName.test(name)) {
    throw new ScriptError(
      `Substitution name '${name}' is malformed as it must start with '%{', it must end with '}', and the rest ` +
        "must start with a letter or underscore and contain only alphanumeric characters, hyphens, underscores, " +
        "and colons",
    );
  }
  return { name, value: text.slice(equals + 1).trim() };
}

interface Ranked extends Definition {
  /** A later DEFINE has a higher one. */
  readonly rank: number;
}

/** A test's own substitutions. They are looked up by name, so a command costs nothing for those that it lacks. */
export class Definitions {
  private readonly byName = new Map<string, Ranked>();

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** A name that is set again keeps its place in the order. */
  set({ name, value }: Definition): void {
    this.byName.set(name, { name, value, rank: this.byName.get(name)?.rank ?? this.byName.size });
  }

  /** The latest definition that a command uses, among those that were made before the given one. */
  latestIn(command: string, before?: Ranked): Ranked | undefined {
    if (this.byName.size === 0) return undefined;
    let latest: Ranked | undefined;
    for (const name of command.match(anyName) ?? []) {
      const found = this.byName.get(name);
      if (found && found.rank < (before?.rank ?? Infinity) && found.rank > (latest?.rank ?? -1))
        latest = found;
    }
    return latest;
  }
}
