import type { ByteString } from "../support/bytes.ts";
import { parseNumber, type NumberFormat } from "./numeric/format.ts";

export interface StringVariable {
  readonly kind: "string";
  readonly name: ByteString;
  value: ByteString | undefined;
  /** Whether a definition has been read, which keeps a numeric variable from taking the name. */
  isDefined: boolean;
}

export interface NumericVariable {
  readonly kind: "numeric";
  readonly name: ByteString;
  value: bigint | undefined;
  readonly format: NumberFormat;
  /** The line of the check file that first mentions the variable, if it is defined there. */
  readonly definitionLine: number | undefined;
}

export type Variable = StringVariable | NumericVariable;

/** The value that the variable takes from a text that its pattern has matched. */
export function capturedValue(variable: Variable, text: ByteString): ByteString | bigint {
  return variable.kind === "string" ? text : parseNumber(text, variable.format);
}

/** The variables of one run. Patterns hold them directly, so matching looks up no names. */
export class Variables {
  readonly strings = new Map<ByteString, StringVariable>();
  readonly numbers = new Map<ByteString, NumericVariable>();
  private localsWithValues: Variable[] = [];

  string(name: ByteString): StringVariable {
    let variable = this.strings.get(name);
    if (!variable) {
      variable = { kind: "string", name, value: undefined, isDefined: false };
      this.strings.set(name, variable);
    }
    return variable;
  }

  /** The format and line apply only if the variable is new. */
  numeric(name: ByteString, format: NumberFormat, definitionLine?: number): NumericVariable {
    let variable = this.numbers.get(name);
    if (!variable) {
      variable = { kind: "numeric", name, value: undefined, format, definitionLine };
      this.numbers.set(name, variable);
    }
    return variable;
  }

  assign<Target extends Variable>(variable: Target, value: NonNullable<Target["value"]>): void {
    if (variable.value === undefined && !variable.name.startsWith("$")) this.localsWithValues.push(variable);
    variable.value = value;
  }

  /** Forgets the value of every variable whose name does not start with `$`. */
  clearLocals(): void {
    for (const variable of this.localsWithValues) variable.value = undefined;
    this.localsWithValues = [];
  }
}
