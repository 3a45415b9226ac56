// The `$` escapes in the text of inline assembly.

/** `$N` or `${N:modifier}`. The number is undefined in `${:uid}`, and in an escape that means nothing. */
export interface OperandReference {
  readonly written: string;
  readonly number: number | undefined;
  readonly modifier: string | undefined;
  /** The character after it. */
  readonly next: string;
}

const escapes = /\$(?:\$|(\d+)|\{(\d*)(?::(\w+))?\}|[^]?)/g;

/** Replaces each reference to an operand, and each `$$` with `dollar`. */
export function substituteOperands(
  text: string,
  dollar: string,
  textOf: (reference: OperandReference) => string,
): string {
  return text.replace(
    escapes,
    (
      written,
      plain: string | undefined,
      braced: string | undefined,
      modifier: string | undefined,
      at: number,
    ) => {
      if (written === "$$") return dollar;
      const digits = plain ?? braced;
      return textOf({
        written,
        number: digits ? Number(digits) : undefined,
        modifier,
        next: text.charAt(at + written.length),
      });
    },
  );
}
