// Fixed-width integers, held as zero-extended bigints.
import { bitLength } from "../../ir/float.ts";

const smallMasks = Array.from({ length: 129 }, (_, bits) => (1n << BigInt(bits)) - 1n);

/** The low `bits` bits. */
export function lowMask(bits: number): bigint {
  return smallMasks[bits] ?? (bits < 0 ? 0n : (1n << BigInt(bits)) - 1n);
}

/** The top `count` of `bits` bits. */
export function highMask(bits: number, count: number): bigint {
  return lowMask(bits) ^ lowMask(bits - count);
}

export function signBit(bits: number): bigint {
  return lowMask(bits - 1) + 1n;
}

/** The least and greatest numbers that a width holds. */
export function limitsOf(bits: number, signed: boolean): [least: bigint, greatest: bigint] {
  return signed ? [-signBit(bits), lowMask(bits - 1)] : [0n, lowMask(bits)];
}

export function clamp(value: bigint, bits: number, signed: boolean): bigint {
  const [least, greatest] = limitsOf(bits, signed);
  return value < least ? least : value > greatest ? greatest : value;
}

export function fits(value: bigint, bits: number, signed: boolean): boolean {
  return clamp(value, bits, signed) === value;
}

export function lesser(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function greater(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function leadingZeros(value: bigint, bits: number): number {
  return bits - bitLength(value);
}

export function leadingOnes(value: bigint, bits: number): number {
  return leadingZeros(value ^ lowMask(bits), bits);
}

export function trailingZeros(value: bigint, bits: number): number {
  return value === 0n ? bits : bitLength(value & -value) - 1;
}

export function trailingOnes(value: bigint): number {
  return bitLength(value ^ (value + 1n)) - 1;
}

export function countOnes(value: bigint): number {
  return value.toString(2).replaceAll("0", "").length;
}

export function isPowerOfTwo(value: bigint): boolean {
  return value > 0n && (value & (value - 1n)) === 0n;
}

/** Reverses the order of groups of bits: 1 for `bitreverse`, and 8 for `bswap`. */
export function reverseGroups(value: bigint, bits: number, group: number): bigint {
  let reversed = 0n;
  for (let at = 0; at < bits; at += group)
    reversed = (reversed << BigInt(group)) | ((value >> BigInt(at)) & lowMask(group));
  return reversed;
}

/** The high half of two joined values after a shift to the left by at most `bits`. */
export function funnelLeft(high: bigint, low: bigint, amount: number, bits: number): bigint {
  return BigInt.asUintN(bits, (high << BigInt(amount)) | (low >> BigInt(bits - amount)));
}

/** How far `fshl` or `fshr` moves its operands to the left. */
export function funnelAmount(operator: string, count: bigint, bits: number): number {
  const amount = Number(count % BigInt(bits));
  return operator === "llvm.fshl" ? amount : bits - amount;
}

export function integerSquareRoot(value: bigint): bigint {
  if (value === 0n) return 0n;
  let root = 1n << BigInt((bitLength(value) >> 1) + 1);
  for (let next = (root + value / root) >> 1n; next < root; next = (root + value / root) >> 1n) root = next;
  return root;
}
