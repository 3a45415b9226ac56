// Turns the departures of an alignment into causes that a person would name.
import type { ByteString } from "../../support/bytes.ts";
import { directiveName, type Directive } from "../syntax/directive.ts";
import { isMove } from "./align.ts";
import { valueOf, without } from "./bindings.ts";
import { directivesOf, isAnchored, variablesReadBy } from "./expectations.ts";
import type { MismatchCause } from "./mismatch.ts";
import type { Departure, Step } from "./path.ts";
import type { Probe } from "./probe.ts";
import { requiredTexts } from "./resemblance.ts";

export interface Difference {
  readonly step: Step;
  readonly departure: Departure;
  readonly cause: MismatchCause;
  readonly message: ByteString;
  /** The directive at fault. */
  readonly directive: Directive;
  /** The line of the input at fault. */
  readonly line?: number;
}

type Diagnosis = Pick<Difference, "cause" | "message" | "line"> & { readonly directive?: Directive };

const mostMatchesElsewhere = 500;

/** A no-break space counts as a blank. */
function withoutBlanks(text: ByteString): ByteString {
  return text.replace(/\s|\xc2\xa0/g, "");
}

function holdsInOrder(text: ByteString, parts: readonly ByteString[]): boolean {
  let position = 0;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return true;
}

export class Diagnoser {
  /** The step that each line of the input went to. */
  readonly claims = new Map<number, Step>();
  private readonly probe: Probe;
  private readonly steps: readonly Step[];

  constructor(probe: Probe, steps: readonly Step[]) {
    this.probe = probe;
    this.steps = steps;
    for (const step of steps.toReversed()) {
      if (step.span && step.expectation.head.written.kind !== "eof")
        this.claims.set(probe.input.lineAt(step.span.start), step);
    }
  }

  differences(): Difference[] {
    const departed = this.steps.filter((step) => step.departure);
    const arrivals = new Map<Step, Step>();
    for (const missing of departed) {
      const taken = [...arrivals.values()];
      const surplus = departed.find((step) => !taken.includes(step) && isMove(this.probe, missing, step));
      if (surplus) arrivals.set(missing, surplus);
    }
    const explained = new Set(arrivals.values());
    return departed.flatMap((step) => {
      const { departure, expectation } = step;
      if (!departure || explained.has(step)) return [];
      const arrival = arrivals.get(step)?.departure;
      const diagnosis = arrival
        ? this.displaced(step, departure.line, arrival.line)
        : this.diagnose(step, departure);
      return { step, departure, directive: expectation.head, ...diagnosis };
    });
  }

  private diagnose(step: Step, departure: Departure): Diagnosis {
    const { line } = departure;
    const name = directiveName(step.expectation.head.written);
    switch (departure.kind) {
      case "inserted": {
        const count = departure.lastLine - line + 1;
        const lines = count === 1 ? "a line was" : `${count} lines were`;
        const message = `${lines} inserted at input line ${line}, before the one that ${name} expects`;
        return { cause: "inserted", line, message };
      }
      case "shadowed":
        return this.shadowed(step, line, name);
      case "forbidden": {
        const { directive } = departure;
        const message = `input line ${line} has text that ${directiveName(directive.written)} forbids`;
        return { cause: "forbidden", line, directive, message };
      }
      case "missing":
        return this.missing(step, line, name);
      case "rebound":
        return this.rebound(step, departure);
      case "edited":
        return this.edited(step, line);
    }
  }

  private shadowed({ span, expectation }: Step, line: number, name: ByteString): Diagnosis {
    const meant = this.probe.input.lineAt(span?.start ?? 0);
    const message = isAnchored(expectation)
      ? `${name} matches on input line ${line}, the same line as the previous match`
      : `${name} matches too early, at input line ${line}; the other checks fit its match at line ${meant}`;
    return { cause: "shadowed", line, message };
  }

  private missing(step: Step, line: number, name: ByteString): Diagnosis {
    const [elsewhere, ...others] = this.matchesElsewhere(step, line);
    const displaced = elsewhere === undefined ? undefined : this.displaced(step, line, elsewhere);
    // A line that other sections have many times, such as a return, has not come from here.
    if (displaced && (displaced.cause !== "other-label" || others.length === 0)) return displaced;
    const removed = `the line that ${name} expects was removed`;
    if (this.standsInPlace(step, line))
      return { cause: "removed", line, message: `${removed}, or has become input line ${line}` };
    const place = isAnchored(step.expectation)
      ? `after input line ${line - 1}`
      : `from input line ${line} on`;
    const where =
      line > this.probe.lineCount
        ? `the input ends at line ${this.probe.lineCount}`
        : `it is missing ${place}`;
    return { cause: "removed", message: `${removed}: ${where}` };
  }

  /** Whether no other directive needs the line, and it is the only one where the step's could have been. */
  private standsInPlace(step: Step, line: number): boolean {
    const { probe, claims } = this;
    if (line > probe.lineCount || claims.has(line) || probe.lineText(line).trim() === "") return false;
    return isAnchored(step.expectation) || line === probe.lineCount || claims.has(line + 1);
  }

  /** The expected line is at `line`, and should be at `home`. */
  private displaced({ expectation }: Step, home: number, line: number): Diagnosis {
    const label = this.labelAbove(line);
    if (label && label !== this.labelAbove(home) && expectation.head.written.kind !== "label") {
      const { source, offset, end } = label.expectation.head.written;
      const under = `under another label, '${source.text.slice(offset, end).trim()}'`;
      return {
        cause: "other-label",
        line,
        message: `a line is missing after input line ${home - 1}: the text matches ${under}, and may have moved to line ${line}`,
      };
    }
    const moved = `the line has moved to input line ${line}, from after line ${home - 1}`;
    if (line >= home) return { cause: "moved", line, message: moved };
    return {
      cause: isAnchored(expectation) ? "moved" : "earlier",
      line,
      message: `the text matches, but earlier: ${moved}`,
    };
  }

  private rebound(step: Step, { line, variable }: Departure & { kind: "rebound" }): Diagnosis {
    const { value, origin } = step.bindings.get(variable) ?? {};
    const hit = this.probe.matchLine(step.expectation, line, without(step.bindings, [variable]));
    const [standIn] = hit?.standIns.values() ?? [];
    const bound = this.probe.input.lineAt(origin?.span.start ?? 0);
    const captured = `${variable.name} captured '${value}' at input line ${bound}`;
    const message = `a capture holds another value: ${captured}, but line ${line} has '${standIn}'`;
    return { cause: "capture", line: bound, directive: origin?.directive, message };
  }

  private edited(step: Step, line: number): Diagnosis {
    const { probe } = this;
    const { expectation, bindings } = step;
    const matched = probe.findLine(expectation, probe.lineSpan(line), bindings)?.parts.length ?? 0;
    const directive = directivesOf(expectation)[matched] ?? expectation.head;
    const subject = `input line ${line} differs from ${directiveName(directive.written)}`;
    const found = { line, directive };
    if (probe.caseless.matchLine(expectation, line, bindings))
      return { ...found, cause: "case", message: `${subject} only in case` };
    if (this.differsInBlanks(step, line))
      return { ...found, cause: "white-space", message: `${subject} only in white space` };

    const home = probe.input.lineAt(step.previous?.span?.end ?? 0) + 1;
    const elsewhere = isAnchored(expectation) ? undefined : this.matchesElsewhere(step, home).at(0);
    const displaced = elsewhere === undefined ? undefined : this.displaced(step, home, elsewhere);
    if (displaced?.cause === "earlier") return displaced;
    const otherValue = this.otherValue(step, line);
    if (otherValue)
      return { ...found, cause: "capture", message: `a capture holds another value: ${otherValue}` };
    const aside =
      displaced?.cause === "other-label"
        ? `; the text matches under another label, at line ${elsewhere}`
        : "";
    return { ...found, cause: "changed", message: subject + aside };
  }

  private differsInBlanks({ expectation, bindings }: Step, line: number): boolean {
    const actual = this.probe.lineText(line);
    const texts = requiredTexts(expectation, bindings);
    if (expectation.head.written.kind === "empty") return withoutBlanks(actual) === "";
    if (this.probe.settings.matchFullLines && texts.length === 1)
      return withoutBlanks(actual) === withoutBlanks(texts[0]);
    return !holdsInOrder(actual, texts) && holdsInOrder(withoutBlanks(actual), texts.map(withoutBlanks));
  }

  /** Describes a substitution in whose place the line has something else, if that is all that differs. */
  private otherValue({ expectation, bindings }: Step, line: number): ByteString | undefined {
    const read = variablesReadBy(directivesOf(expectation));
    for (const loosened of [...read.map((variable) => [variable]), read]) {
      const hit = this.probe.matchLine(expectation, line, without(bindings, loosened));
      for (const [substitution, standIn] of hit?.standIns ?? []) {
        const value = valueOf(substitution, bindings);
        if (value !== undefined && value !== standIn)
          return `${substitution.text} is '${value}', but input line ${line} has '${standIn}'`;
      }
    }
    return undefined;
  }

  /** The lines that match and that no other expectation needs, from the nearest to `home`. */
  private matchesElsewhere({ expectation, bindings }: Step, home: number): number[] {
    if (requiredTexts(expectation, bindings).length === 0) return [];
    const lines = [...this.probe.hits(expectation, 0, bindings, mostMatchesElsewhere)]
      .filter((hit) => hit.isWhole)
      .map((hit) => this.probe.input.lineAt(hit.start))
      .filter((line) => !this.claims.has(line));
    return lines.sort((a, b) => Math.abs(a - home) - Math.abs(b - home));
  }

  private labelAbove(line: number): Step | undefined {
    const { start } = this.probe.lineSpan(line);
    return this.steps.findLast(
      ({ expectation, span }) => expectation.head.written.kind === "label" && span && span.start < start,
    );
  }
}
