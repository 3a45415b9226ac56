// The corners of C that show in IR: atomics, vectors, wide numbers, labels as values, assembly and attributes.
#include <complex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

typedef float float4 __attribute__((vector_size(16)));
enum colour { red = -1, green, blue = 1u << 30 };
struct __attribute__((packed)) header { char tag; unsigned length : 13, kind : 3; long double scale; };
union number { double real; unsigned long bits; _BitInt(77) wide; };
struct node { struct node *next; const char *name; union number value; int rest[]; };

_Thread_local int depth = 3;
static _Atomic long counter;
__attribute__((used, section(".table"))) static const struct header headers[4] = {{'a', 7, 1, 0.7L}};
const char *const names[] = {"tab\t", "quote\"", "\xc3\xa9", &"offset"[3]};
double tenths[] = {0.1, 0.7, 1e-7, 1e300, -0.0, __builtin_inf(), __builtin_nan("5")};
__attribute__((weak)) int fallback(void) { return 1; }
extern int alias(void) __attribute__((alias("fallback")));
static void *resolve(void) { return fallback; }
int chosen(void) __attribute__((ifunc("resolve")));
__attribute__((constructor(200))) static void start(void) { depth++; }

int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0, values[count];
  for (int i = 0; i < count; i++) total += values[i] = va_arg(list, int);
  va_end(list);
  return total + values[0];
}

int interpret(const unsigned char *code) {
  static void *const steps[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto *steps[*code++];
add:
  value += *code++;
  goto *steps[*code++];
twice:
  asm goto("testl %0, %0; jz %l1" : : "r"(value) : "cc" : stop);
  asm volatile("addl %0, %0" : "+r"(value));
  goto *steps[*code++];
stop:
  return value;
}

long count(long expected) {
  atomic_compare_exchange_weak(&counter, &expected, 9);
  atomic_thread_fence(memory_order_acquire);
  return atomic_fetch_sub_explicit(&counter, 2, memory_order_release);
}

float4 blend(float4 a, float4 b, _Float16 h) { return __builtin_shufflevector(a, b, 0, 5, 2, 7) * (float)h; }
double complex turn(double complex z, __float128 q) { return z * I + (double)q; }
unsigned __int128 widen(struct node *n) { return (unsigned __int128)n->value.wide << 70; }

void scale(float *restrict to, const float *restrict from, int length, struct header h) {
#pragma clang loop vectorize(enable)
  for (int i = 0; i < length; i++) to[i] = from[i] * h.length + 1.5f;
}

const char *describe(enum colour colour, struct node *copy, const struct node *node) {
  memcpy(copy, node, sizeof *node);
  switch (__builtin_expect(colour, green)) {
  case red: return names[0];
  case green: printf("%s %d\n", node->name, depth); return "green";
  default: __builtin_unreachable();
  }
}
