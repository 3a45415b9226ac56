// What the page's script is given.

import type { Segment } from "../../../filecheck/display/styled-text.ts";

export type Tone = "passed" | "failed" | "skipped";

export interface Section {
  readonly title: string;
  readonly text: string;
  /** The same text in pieces, each with its class. */
  readonly segments?: readonly Segment[];
}

export interface Row {
  readonly name: string;
  readonly code: string;
  readonly seconds?: number;
  readonly sections: readonly Section[];
}

export interface PageData {
  readonly heading: string;
  readonly remark: string;
  readonly groups: readonly {
    readonly code: string;
    readonly label: string;
    readonly count: number;
    readonly tone: Tone;
  }[];
  /** Failures first. */
  readonly rows: readonly Row[];
}
