// What the loops share. They use only integers, so that every instruction set gives the same bytes.
#pragma once
#include <stddef.h>
#include <stdint.h>

// The loops are written so that the compiler vectorizes them, once for each instruction set named here.
#if defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "sse4.1", "default"))) static
#else
#define VECTORIZED static
#endif

// A helper must be inlined to be compiled for its caller's instruction set.
#define INLINE __attribute__((always_inline)) static inline

/// A pixel as a word has red in its lowest byte, and alpha in its highest.
enum { ALPHA_SHIFT = 24 };
static const uint32_t OPAQUE = 0xff000000u, COLOR_BITS = 0x00ffffffu;

/// A vector holds this many pixels. Its 32 bytes reach into the eleventh pixel of three bytes.
enum { PIXELS_IN_VECTOR = 8, RGB_PIXELS_TOUCHED = 11 };

/// These may lie at any address, and over bytes of any type.
typedef uint32_t Word __attribute__((aligned(1), may_alias));
typedef uint8_t WideBytes __attribute__((vector_size(32), aligned(1), may_alias));

INLINE int lesser(int a, int b) { return a < b ? a : b; }
INLINE int greater(int a, int b) { return a > b ? a : b; }
INLINE int clamped(int value, int low, int high) { return lesser(greater(value, low), high); }

/// Spreads RGB to four bytes a pixel, of which the last is 255.
INLINE void add_alpha(const uint8_t *restrict source, uint8_t *restrict target, size_t count) {
  const WideBytes opaque = ~(WideBytes){0};
  size_t i = 0;
  // Each load runs eight bytes over, so the last pixels go one by one.
  for (; i + RGB_PIXELS_TOUCHED <= count; i += PIXELS_IN_VECTOR)
    *(WideBytes *)(target + 4 * i) =
        __builtin_shufflevector(*(const WideBytes *)(source + 3 * i), opaque, 0, 1, 2, 35, 3, 4, 5, 39, 6, 7, 8, 43, 9,
                                10, 11, 47, 12, 13, 14, 51, 15, 16, 17, 55, 18, 19, 20, 59, 21, 22, 23, 63);
  for (; i < count; i++)
    ((Word *)target)[i] = OPAQUE | source[3 * i + 2] << 16 | source[3 * i + 1] << 8 | source[3 * i];
}
