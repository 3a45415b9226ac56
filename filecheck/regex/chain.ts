import type { ByteString } from "../../support/bytes.ts";
import { lowerCase } from "./byte-set.ts";
import type { Piece } from "./pieces.ts";
import { backreferenceStep, literalStep, type Step } from "./steps.ts";

/** A whole pattern as steps, with what a search needs to know of them. */
export class Chain {
  readonly steps: Step[] = [];
  /** For each capture, the index of its first step and that of the step after its last. */
  readonly captureBounds: number[] = [];
  hasChoices = false;
  hasBackreferences = false;
  private hasComplexStep = false;
  private dependsOnGroups = false;

  constructor(pieces: readonly Piece[], supplied: readonly ByteString[], ignoreCase: boolean) {
    let suppliedCount = 0;
    for (const piece of pieces) {
      switch (piece.kind) {
        case "literal":
        case "supplied": {
          const text = piece.kind === "literal" ? piece.text : supplied[suppliedCount++];
          if (text !== "") this.steps.push(literalStep(ignoreCase ? lowerCase(text) : text));
          break;
        }
        case "regex":
          this.addSteps(piece.regex.steps(ignoreCase));
          break;
        case "capture":
          this.captureBounds.push(this.steps.length);
          this.addSteps(piece.regex.steps(ignoreCase));
          this.captureBounds.push(this.steps.length);
          break;
        case "backreference":
          this.addBackreference(piece.capture);
      }
    }
  }

  /** Whether the steps tell enough. With back-references, the way taken inside a complex step matters. */
  get isSearchable(): boolean {
    return !this.dependsOnGroups && !(this.hasComplexStep && this.hasBackreferences);
  }

  private addSteps(steps: readonly Step[]): void {
    for (const step of steps) {
      this.steps.push(step);
      if (step.kind !== "choice" && step.kind !== "complex") continue;
      this.hasChoices = true;
      this.hasComplexStep ||= step.kind === "complex";
      this.dependsOnGroups ||= step.kind === "complex" && !step.automaton;
    }
  }

  private addBackreference(capture: number): void {
    const captured = this.steps.slice(this.captureBounds[2 * capture], this.captureBounds[2 * capture + 1]);
    // The copy must satisfy the capture's anchors too.
    if (captured.some((step) => step.kind === "anchor")) this.dependsOnGroups = true;
    this.steps.push(backreferenceStep(capture));
    this.hasBackreferences = true;
  }
}
