// What the vector kernels of CPixels and CCodecs share.
//
// The kernels are C because Swift cannot compile a function once for each instruction set and choose among the copies
// at run time. Every copy must give the same bytes, so that a file does not depend on the machine that made it.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Marks a loop that the compiler vectorizes once for each instruction set named here.
#if defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "sse4.1", "default"))) static
#else
#define VECTORIZED static
#endif

// A helper must be inlined to be compiled for its caller's instruction set.
#define INLINE __attribute__((always_inline)) static inline

/// A pixel as a word has its first channel in the lowest byte, and alpha in the highest.
enum { ALPHA_SHIFT = 24 };
static const uint32_t OPAQUE = 0xff000000u, COLOR_BITS = 0x00ffffffu;

/// These may lie at any address, and over bytes of any type.
typedef uint32_t Word __attribute__((aligned(1), may_alias));
typedef uint8_t WideBytes __attribute__((vector_size(32), aligned(1), may_alias));

INLINE int lesser(int a, int b) { return a < b ? a : b; }
INLINE int greater(int a, int b) { return a > b ? a : b; }
INLINE int clamped(int value, int low, int high) { return lesser(greater(value, low), high); }

/// A pixel's first and third channels, or its second and fourth, each in one half of a word. One addition of such words
/// then sums two channels.
INLINE uint32_t even_channels(uint32_t pixel) { return pixel & 0x00ff00ff; }
INLINE uint32_t odd_channels(uint32_t pixel) { return even_channels(pixel >> 8); }

/// Multiplying a number by this puts it in both halves of a word.
enum { EACH_HALF = 0x00010001 };
