import type { NodeKind } from "../debug-info-fields.ts";
import { field, numberField } from "../debug-info.ts";
import { DebugFlag } from "../dwarf.ts";
import { replaceRootNodes } from "../metadata-graph.ts";
import { MetadataNode, uniqueNode, ValueMetadata, type MetadataOperand } from "../metadata.ts";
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
  private readonly numbered: Map<number, MetadataNode>;
  private readonly forward: { number: number; node: MetadataNode; offset: number }[] = [];
  /** The marks of a node that is used but not yet defined, and of one that may yet turn out to equal another. */
  private readonly undefinedMark: number;
  private readonly unsettledMark: number;
  private readonly all: MetadataNode[] = [];
  private readonly twins = new Map<MetadataNode, MetadataNode>();
  private readonly typesByIdentifier = new Map<MetadataOperand, MetadataNode>();

  constructor(parser: Parser) {
    this.parser = parser;
    this.numbered = parser.module.numberedNodes;
    this.undefinedMark = parser.module.context.nextId();
    this.unsettledMark = parser.module.context.nextId();
  }

  use(number: number, offset: number): MetadataNode {
    let node = this.numbered.get(number);
    if (!node) {
      node = new MetadataNode(this.parser.context, "tuple", [], false);
      this.numbered.set(number, node);
      this.forward.push({ number, node, offset });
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
    this.record(node);
  }

  /** A node that is written where it is used. */
  inline({ kind, operands, distinct }: NodeBody): MetadataNode {
    const node = new MetadataNode(this.parser.context, kind, operands, distinct);
    if (kind === "DIArgList") return node;
    const isSettled = operands.every(
      (operand) => !(operand instanceof MetadataNode || operand instanceof ValueMetadata),
    );
    if (isSettled && !distinct && kind !== "DICompositeType") return uniqueNode(this.parser.context, node);
    this.record(node);
    return node;
  }

  private record(node: MetadataNode): void {
    this.all.push(node);
    const merges = node.kind === "DICompositeType" && this.parser.context.mergesDebugTypes;
    if (merges && field(node, "identifier")) this.mergeByIdentifier(node);
    node.mark = node.distinct ? 0 : this.unsettledMark;
  }

  /** A type with an identifier is one distinct node, and a definition of it beats a declaration. */
  private mergeByIdentifier(node: MetadataNode): void {
    const first = this.typesByIdentifier.get(field(node, "identifier"));
    if (first && field(first, "tag") !== field(node, "tag")) return;
    node.distinct = true;
    if (!first) {
      this.typesByIdentifier.set(field(node, "identifier"), node);
      return;
    }
    const isDeclaration = (type: MetadataNode): boolean =>
      (numberField(type, "flags") & DebugFlag.FwdDecl) !== 0;
    if (isDeclaration(first) && !isDeclaration(node)) first.operands = node.operands;
    this.twins.set(node, first);
  }

  checkAllDefined(): void {
    const missing = this.forward.filter(({ node }) => node.mark === this.undefinedMark);
    for (const { number, offset } of missing.sort((a, b) => a.number - b.number))
      this.parser.fail(`use of undefined metadata '!${number}'`, offset);
  }

  mergeEqualNodes(): void {
    for (const node of this.all) if (node.mark === this.unsettledMark) this.settleFrom(node);
    if (this.twins.size === 0) return;
    for (const node of this.all) this.replaceTwinsIn(node);
    for (const [number, node] of this.numbered) this.numbered.set(number, this.twins.get(node) ?? node);
    replaceRootNodes(this.parser.module, (node) => this.twins.get(node) ?? node);
  }

  /** Settles a node after those that it holds. */
  private settleFrom(root: MetadataNode): void {
    root.mark = 0;
    const path = [root];
    const positions = [0];
    for (let node = path.at(-1); node; node = path.at(-1)) {
      const position = positions[path.length - 1]++;
      const operand = node.operands.at(position);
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
