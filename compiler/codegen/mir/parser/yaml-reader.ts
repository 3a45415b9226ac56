import { isMap, isScalar, isSeq, parseDocument, type ParsedNode } from "yaml";
import { DiagnosticError, type Span } from "../../../../support/diagnostic.ts";
import { Source } from "../../../../support/source.ts";
import type { StackObject } from "../frame.ts";
import type { Register } from "../registers.ts";
import type { FieldReader } from "../yaml-fields.ts";
import { Cursor } from "./cursor.ts";
import { blockEnd, findUnderIndented } from "./documents.ts";
import type { Scope } from "./scope.ts";

/** One function's document. Its body is left to the MIR parser, which reads it in place. */
export class YamlDocument {
  readonly source: Source;
  readonly root: YamlNode;
  readonly body: Span | undefined;
  /** Set once the function exists. */
  scope: Scope | undefined = undefined;
  private readonly start: number;
  /** The length of the text that YAML's parser does not see. */
  private readonly cut: number = 0;
  private readonly unreadKeys = new Set<ParsedNode>();

  constructor(source: Source, { start, end }: Span) {
    this.source = source;
    this.start = start;
    let text = source.text.slice(start, end);
    const header = /^body:[ \t]*\|.*/m.exec(text);
    if (header) {
      const bodyStart = start + header.index + header[0].length;
      this.body = { start: bodyStart, end: blockEnd(source.text, bodyStart, end) };
      const stray = findUnderIndented(source.text, this.body);
      if (stray !== undefined)
        this.failIn({ start: stray, end: stray }, "A text line is less indented than the block scalar");
      this.cut = this.body.end - bodyStart - 1;
      text = `${source.text.slice(start, bodyStart)}\n${source.text.slice(this.body.end, end)}`;
    }
    const document = parseDocument(text, { schema: "failsafe", prettyErrors: false });
    for (const { message, pos } of document.errors) this.fail(message, pos[0], pos[0]);
    this.root = new YamlNode(this, document.contents, 0);
  }

  /** Turns an offset that YAML's parser gave into one in the file. */
  offsetOf(position: number): number {
    const offset = this.start + position;
    return this.body && offset > this.body.start ? offset + this.cut : offset;
  }

  fail(message: string, from: number, to: number): never {
    this.failIn({ start: this.offsetOf(from), end: this.offsetOf(to) }, message);
  }

  private failIn(span: Span, message: string): never {
    throw new DiagnosticError({
      severity: "error",
      message,
      source: new Source("YAML", this.source.text),
      offset: span.start,
      span,
    });
  }

  noteKey(key: ParsedNode, isRead: boolean): void {
    if (isRead) this.unreadKeys.delete(key);
    else this.unreadKeys.add(key);
  }

  checkAllRead(): void {
    for (const key of this.unreadKeys)
      this.fail(`unknown key '${key.toString()}'`, key.range[0], key.range[1]);
  }
}

export class YamlNode implements FieldReader {
  private readonly document: YamlDocument;
  private readonly node: ParsedNode | null;
  private readonly range: readonly number[];

  constructor(document: YamlDocument, node: ParsedNode | null, position: number) {
    this.document = document;
    this.node = node;
    this.range = node?.range ?? [position, position];
    if (isMap(node)) for (const { key } of node.items) document.noteKey(key, false);
  }

  private get isNull(): boolean {
    return this.node === null || (isScalar(this.node) && this.range[0] === this.range[1]);
  }

  private get scope(): Scope {
    if (!this.document.scope) throw new Error("the function is not known yet");
    return this.document.scope;
  }

  /** Where a scalar's text starts in the file, after any quote. */
  get offset(): number {
    const offset = this.document.offsetOf(this.range[0]);
    return /['"]/.test(this.document.source.text[offset]) ? offset + 1 : offset;
  }

  /** A cursor over a scalar's text. */
  get cursor(): Cursor {
    return new Cursor(this.document.source, this.offset, this.offset + this.string().length);
  }

  field(key: string): YamlNode | undefined {
    if (this.isNull) return undefined;
    if (!isMap(this.node)) this.reject("not a mapping");
    const pair = this.node.items.find((item) => isScalar(item.key) && item.key.value === key);
    if (pair) this.document.noteKey(pair.key, true);
    return pair && new YamlNode(this.document, pair.value, pair.key.range[1]);
  }

  required(key: string): YamlNode {
    return (
      this.field(key) ?? this.document.fail(`missing required key '${key}'`, this.range[0], this.range[0])
    );
  }

  items(): YamlNode[] {
    if (this.isNull) return [];
    if (!isSeq(this.node)) this.reject("not a sequence");
    return this.node.items.map((item) => new YamlNode(this.document, item, 0));
  }

  string(): string {
    if (this.isNull) return "";
    return isScalar(this.node) ? String(this.node.value) : this.reject("unexpected scalar");
  }

  number(): number {
    const text = this.string();
    return /^(-?\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : this.reject("invalid number");
  }

  alignment(): number {
    const align = this.number();
    return Number.isInteger(Math.log2(align)) ? align : this.reject("must be a power of two");
  }

  boolean(): boolean {
    const text = this.string();
    return (
      /^(y|yes|true|on)$/i.test(text) ||
      (/^(n|no|false|off)$/i.test(text) ? false : this.reject("invalid boolean"))
    );
  }

  register(allowVirtual = false): Register {
    const { cursor, scope } = this;
    const register = allowVirtual ? scope.register(cursor) : scope.physicalRegister(cursor);
    if (!cursor.atEnd) cursor.fail("expected end of string after the register reference");
    return register;
  }

  stackObject(): StackObject {
    const [, fixed, digits] =
      /^%(fixed-)?stack\.(.*)/.exec(this.string()) ??
      this.reject("Invalid frame index, needs to start with %stack. or %fixed-stack.");
    if (!/^\d/.test(digits)) this.reject("Invalid frame index, not a valid number");
    const { objects, fixedObjects } = this.scope.fn.frame;
    const index = Number.parseInt(digits);
    const object = fixed ? fixedObjects[fixedObjects.length - 1 - index] : objects[index];
    return object ?? this.fail(`invalid ${fixed ? "fixed " : ""}frame index ${index}`, 1);
  }

  fail(message: string, column = 0): never {
    return this.cursor.fail(message, this.offset + column);
  }

  reject(message: string): never {
    return this.document.fail(message, this.range[0], this.range[1]);
  }
}
