import type { NodeKind } from "../debug-info-fields.ts";
import { replaceRootNodes } from "../metadata-graph.ts";
import { MetadataNode, uniqueNode, ValueMetadata, type MetadataOperand } from "../metadata.ts";
import { mergeMembersByName, mergeTypesByIdentifier } from "./one-definition.ts";
import type { Parser } from "./parser.ts";

export interface NodeBody {
  readonly kind: NodeKind;
  readonly operands: MetadataOperand[];
  readonly distinct: boolean;
}

/**
 * Resolves `!N`. A node is made at its first mention and filled in at its definition, so equal nodes can be
 * merged only once the whole module is read.
 */
export class MetadataScope {
  private readonly parser: Parser;
  private readonly numbered: (MetadataNode | undefined)[];
  /** The numbers that were new in this scope, and where each first stood. */
  private readonly numbers: number[] = [];
  private readonly offsets: number[] = [];
  /** The marks of a node that is used but not yet defined, and of one that may yet turn out to equal another. */
  private readonly undefinedMark: number;
  private readonly unsettledMark: number;
  private readonly all: MetadataNode[] = [];
  private readonly twins = new Map<MetadataNode, MetadataNode>();

  constructor(parser: Parser) {
    this.parser = parser;
    this.numbered = parser.module.numberedNodes;
    this.undefinedMark = parser.module.context.nextId();
    this.unsettledMark = parser.module.context.nextId();
  }

  use(number: number, offset: number): MetadataNode {
    let node = this.numbered[number];
    if (!node) {
      node = new MetadataNode(this.parser.context, "tuple", [], false);
      this.numbered[number] = node;
      this.numbers.push(number);
      this.offsets.push(offset);
      node.mark = this.undefinedMark;
    }
    return node;
  }

  define(number: number, body: NodeBody): void {
    const node = this.use(number, 0);
    if (node.mark !== this.undefinedMark) this.parser.fail("Metadata id is already used");
    node.kind = body.kind;
    node.distinct = body.distinct;
    node.setOperands(body.operands);
    node.mark = 0;
    this.all.push(node);
  }

  /** A node that is written where it is used. */
  inline({ kind, operands, distinct }: NodeBody): MetadataNode {
    const node = new MetadataNode(this.parser.context, kind, operands, distinct);
    if (kind === "DIArgList") return node;
    const isSettled = operands.every(
      (operand) => !(operand instanceof MetadataNode || operand instanceof ValueMetadata),
    );
    if (isSettled && !distinct && kind !== "DICompositeType") return uniqueNode(this.parser.context, node);
    this.all.push(node);
    return node;
  }

  checkAllDefined(): void {
    const missing = this.numbers.filter((number) => this.numbered[number]?.mark === this.undefinedMark);
    if (missing.length === 0) return;
    const least = missing.reduce((a, b) => Math.min(a, b));
    this.parser.fail(`use of undefined metadata '!${least}'`, this.offsets[this.numbers.indexOf(least)]);
  }

  /** Frees the numbers that were new in this scope. */
  forgetNumbers(): void {
    for (const number of this.numbers) this.numbered[number] = undefined;
  }

  mergeEqualNodes(): void {
    if (this.parser.context.mergesDebugTypes) mergeTypesByIdentifier(this.all, this.twins);
    mergeMembersByName(this.all, this.twins);
    for (const node of this.all) node.mark = node.distinct || this.twins.has(node) ? 0 : this.unsettledMark;
    for (const node of this.all) if (node.mark === this.unsettledMark) this.settleFrom(node);
    if (this.twins.size === 0) return;
    for (const node of this.all) this.replaceTwinsIn(node);
    for (const number of this.numbers) {
      const node = this.numbered[number];
      this.numbered[number] = (node && this.twins.get(node)) ?? node;
    }
    replaceRootNodes(this.parser.module, (node) => this.twins.get(node) ?? node);
  }

  /** Settles a node after those that it holds. */
  private settleFrom(root: MetadataNode): void {
    root.mark = 0;
    const path = [root];
    const positions = [0];
    while (path.length > 0) {
      const node = path[path.length - 1];
      const position = positions[path.length - 1]++;
      const operand = position < node.operands.length ? node.operands[position] : undefined;
      if (operand === undefined) {
        this.settle(node);
        path.pop();
        positions.pop();
      } else if (operand instanceof MetadataNode && operand.mark === this.unsettledMark) {
        operand.mark = 0;
        path.push(operand);
        positions.push(0);
      }
    }
  }

  private settle(node: MetadataNode): void {
    if (this.twins.size > 0) this.replaceTwinsIn(node);
    node.distinct = node.operands.includes(node);
    const twin = node.distinct ? node : uniqueNode(this.parser.context, node);
    if (twin !== node) this.twins.set(node, twin);
  }

  private replaceTwinsIn({ operands }: MetadataNode): void {
    operands.forEach((operand, index) => {
      if (operand instanceof MetadataNode) operands[index] = this.twins.get(operand) ?? operand;
    });
  }
}
