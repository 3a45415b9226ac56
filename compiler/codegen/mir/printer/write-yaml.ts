// YAML in the layout of LLVM's writer, which CHECK lines depend on.
import { Defaulted, Flow, type Fields, type FieldValue } from "../yaml-fields.ts";

const keyWidth = 16;
const wrapColumn = 70;

function scalarText(value: string | number | boolean): string {
  if (typeof value !== "string") return String(value);
  const isPlain = /^[\w^.][-\w^.,]*$/.test(value) && !/^(null|true|false|[\d.]+)$/i.test(value);
  return isPlain ? value : `'${value.replaceAll("'", "''")}'`;
}

function isList(value: FieldValue): value is readonly FieldValue[] {
  return Array.isArray(value);
}

class Writer {
  text = "";
  private readonly omitsDefaults: boolean;

  constructor(omitsDefaults: boolean) {
    this.omitsDefaults = omitsDefaults;
  }

  private entries(fields: Fields): [string, FieldValue][] {
    const entries: [string, FieldValue][] = [];
    for (const key in fields) {
      const value = fields[key];
      if (value instanceof Defaulted) {
        if (!value.isDefault || !this.omitsDefaults) entries.push([key, value.value]);
      } else if (value !== undefined) entries.push([key, value]);
    }
    return entries;
  }

  /** The text of a value that starts at a column and stays on its line, but for wrapping. */
  private inline(value: FieldValue, column: number): string {
    if (typeof value !== "object") return scalarText(value);
    if (!(value instanceof Flow)) return isList(value) ? "[]" : "{}";
    const { content } = value;
    const entries = isList(content) ? content.map((item) => ["", item] as const) : this.entries(content);
    let text = isList(content) ? "[ " : "{ ";
    let at = column + text.length;
    entries.forEach(([key, item], index) => {
      let lead = index > 0 ? ", " : "";
      at += lead.length;
      if (at > wrapColumn) {
        at = column + 2;
        lead += `\n${" ".repeat(at)}`;
      }
      const label = key && `${key}: `;
      const itemText = label + this.inline(item, at + label.length);
      text += lead + itemText;
      at += itemText.length;
    });
    return text + (isList(content) ? " ]" : " }");
  }

  mapping(fields: Fields, indent: string): void {
    for (const [key, value] of this.entries(fields)) {
      const label = `${indent}${key}:`;
      const isBlock =
        typeof value === "object" &&
        !(value instanceof Flow) &&
        (isList(value) ? value : this.entries(value as Fields)).length > 0;
      if (!isBlock) {
        const padded = label + " ".repeat(Math.max(1, keyWidth - key.length));
        this.text += `${padded}${this.inline(value, padded.length)}\n`;
        continue;
      }
      this.text += `${label}\n`;
      if (!isList(value)) this.mapping(value as Fields, `${indent}  `);
      else for (const item of value) this.text += `${indent}  - ${this.inline(item, indent.length + 4)}\n`;
    }
  }
}

export function yamlText(fields: Fields, omitsDefaults: boolean): string {
  const writer = new Writer(omitsDefaults);
  writer.mapping(fields, "");
  return writer.text;
}
