// Loads and stores of a piece. Each function returns whether the piece can still become a register.
import type { Load, Store } from "../../ir/instructions/memory.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { copyLoopGroups, copyResultFacts } from "../editing/access-metadata.ts";
import { extractBytes, insertBytes, isReinterpretable, reinterpret } from "./values.ts";
import type { Window } from "./window.ts";

/** No other thread can see the alloca, so an ordering is kept only where the access must stay as it is. */
function keepVolatile(from: Load | Store, to: Load | Store, isWhole = false): void {
  if (!from.volatile) return;
  to.volatile = true;
  to.ordering = from.ordering;
  to.syncScope = from.syncScope;
  if (from.ordering && (isWhole || from.kind === "store")) to.align = from.align;
}

/** A load past the end of the alloca reads anything there, so zeros will do. */
function padded({ builder, agenda }: Window, value: Value, type: Type): Value {
  const missing = value.type.kind === "integer" && type.kind === "integer" ? type.bits - value.type.bits : 0;
  if (missing <= 0) return value;
  const extended = builder.cast("zext", value, type, "load.ext");
  return agenda.layout.bigEndian ? builder.binary("shl", extended, missing, "endian_shift") : extended;
}

/** Reads the window by loading the whole piece, if that can be done. */
function readFromPiece(window: Window, load: Load, type: Type): Value | undefined {
  const { piece, builder, agenda } = window;
  if (piece.vector || (piece.integer && type.kind === "integer")) {
    const whole = window.loadPiece("load");
    if (piece.vector) copyLoopGroups(load, whole);
    const part = window.readPart(whole);
    return piece.vector || agenda.layout.bigEndian
      ? padded(window, part, type)
      : builder.cast("zext", part, type);
  }
  const overhangs =
    piece.type.kind === "integer" &&
    type.kind === "integer" &&
    scalarBits(type) > 8 * window.size &&
    !load.volatile;
  if (!window.isWholePiece || !(overhangs || isReinterpretable(piece.type, type, agenda))) return undefined;
  const whole = window.inherit(
    builder.load(piece.type, window.pieceAddress(load.volatile), piece.alloca.align, load.name),
  );
  keepVolatile(load, whole, true);
  copyResultFacts(load, whole);
  return padded(window, whole, type);
}

/** The old load stands for the bytes that other pieces have yet to supply, and ends up as `undef`. */
function supplyBytes(window: Window, load: Load, part: Value): void {
  const { uses, mentions } = load;
  const builder = window.builderAt(load.next!);
  const merged = insertBytes(builder, load, part, window.offsetInSlice);
  for (const use of uses) use.set(merged);
  if (mentions) load.replaceMentionsWith(merged);
}

export function rewriteLoad(window: Window, load: Load): boolean {
  const { builder, isWholeSlice } = window;
  const type = isWholeSlice ? load.type : window.bitsType;
  const fromPiece = readFromPiece(window, load, type);
  let value = fromPiece && reinterpret(builder, fromPiece, type);
  if (!value) {
    value = window.inherit(builder.load(type, window.address(), window.align, load.name));
    keepVolatile(load, value);
  }
  if (isWholeSlice) load.replaceAllUsesWith(value);
  else supplyBytes(window, load, value);
  window.agenda.discard(load);
  return fromPiece !== undefined && !load.volatile;
}

/** The piece's whole value after a store to the window, if that can be computed. */
function pieceAfterStore(window: Window, value: Value): Value | undefined {
  const { piece, builder } = window;
  if (value.type === (piece.vector ?? piece.integer)) return value;
  if (piece.vector) return window.withPart(reinterpret(builder, value, window.partType), "load");
  if (piece.integer && value.type.kind === "integer") return window.withPart(value);
  return window.isWholePiece && isReinterpretable(value.type, piece.type, window.agenda) ? value : undefined;
}

export function rewriteStore(window: Window, store: Store): boolean {
  const { builder, piece } = window;
  const value = window.isWholeSlice
    ? store.value
    : extractBytes(builder, store.value, window.bitsType, window.offsetInSlice);
  const whole = pieceAfterStore(window, value);
  const replacement = whole
    ? window.storePiece(whole, store.volatile)
    : window.inherit(builder.store(value, window.address(), window.align));
  keepVolatile(store, replacement);
  window.agenda.discard(store);
  return replacement.pointer === piece.alloca && replacement.value.type === piece.type && !store.volatile;
}
