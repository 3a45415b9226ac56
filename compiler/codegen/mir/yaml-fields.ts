// The YAML side of MIR, as targets see it.
import type { StackObject } from "./frame.ts";
import type { Register } from "./registers.ts";

/** A value with its default, which `-simplify-mir` leaves out. */
export class Defaulted {
  readonly value: FieldValue;
  readonly isDefault: boolean;

  constructor(value: FieldValue, isDefault: boolean) {
    this.value = value;
    this.isDefault = isDefault;
  }
}

/** A mapping or a sequence that is written on one line, in braces or brackets. */
export class Flow {
  readonly content: Fields | readonly FieldValue[];

  constructor(content: Fields | readonly FieldValue[]) {
    this.content = content;
  }
}

export type FieldValue = string | number | boolean | Fields | readonly FieldValue[] | Flow | Defaulted;

/** A mapping to write, in order. An undefined field is left out. */
export interface Fields {
  readonly [key: string]: FieldValue | undefined;
}

export function defaulted<Value extends string | number | boolean>(
  value: Value,
  byDefault: Value,
): Defaulted {
  return new Defaulted(value, value === byDefault);
}

/** Reads one node of a MIR document. A value of the wrong kind, or a key that nobody reads, is a located error. */
export interface FieldReader {
  field(key: string): FieldReader | undefined;
  required(key: string): FieldReader;
  items(): FieldReader[];
  string(): string;
  number(): number;
  alignment(): number;
  boolean(): boolean;
  /** A physical register, or also a virtual one if that is allowed. */
  register(allowVirtual?: boolean): Register;
  stackObject(): StackObject;
  /** Points at a column of a string's text. */
  fail(message: string, column?: number): never;
}

/** Plain fields, in order, each with its default. */
export type Schema = Readonly<Record<string, string | number | boolean>>;

export function readFields<Defaults extends Schema>(
  reader: FieldReader | undefined,
  defaults: Defaults,
): Defaults {
  const values: Record<string, Schema[string]> = { ...defaults };
  for (const [key, byDefault] of Object.entries(defaults)) {
    const field = reader?.field(key);
    if (field) values[key] = field[typeof byDefault as "string" | "number" | "boolean"]();
  }
  return values as Defaults;
}

/** The holder's properties that the schema names. One that it lacks has its default. */
export function writeFields(holder: object, defaults: Schema): Fields {
  const fields: Record<string, Defaulted> = {};
  for (const key in defaults)
    fields[key] = defaulted((holder as Schema)[key] ?? defaults[key], defaults[key]);
  return fields;
}
