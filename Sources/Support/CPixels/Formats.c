// Converts rows between llvmpipe's premultiplied BGRA and the RGB or straight RGBA of files.
#include "CPixels.h"
#include "RGBPacking.h"

VECTORIZED void from_rgb(const uint8_t *restrict source, uint8_t *restrict target, size_t count) {
  unpack_rgb(source, target, ORDER_BGRA, count);
}

VECTORIZED void to_rgb(const uint8_t *restrict source, uint8_t *restrict target, size_t count) {
  pack_rgb(source, ORDER_BGRA, target, count);
}

/// level × alpha ÷ 255, rounded, without a division.
INLINE uint32_t premultiplied(uint32_t level, uint32_t alpha) {
  uint32_t product = level * alpha + 128;
  return (product + (product >> 8)) >> 8;
}

VECTORIZED void premultiply(const Word *restrict source, Word *restrict target, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t pixel = source[i];
    uint32_t alpha = pixel >> ALPHA_SHIFT;
    uint32_t red = premultiplied(pixel & 255, alpha);
    uint32_t green = premultiplied(pixel >> 8 & 255, alpha);
    uint32_t blue = premultiplied(pixel >> 16 & 255, alpha);
    target[i] = alpha << ALPHA_SHIFT | red << 16 | green << 8 | blue;
  }
}

INLINE uint32_t scaled(int32_t level, float factor) { return lesser((int32_t)(level * factor + 0.5f), UINT8_MAX); }

VECTORIZED void unpremultiply(const Word *restrict source, Word *restrict target, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t pixel = source[i];
    int32_t alpha = pixel >> ALPHA_SHIFT;
    float factor = 255.0f / (alpha ? alpha : 1);
    uint32_t blue = scaled(pixel & 255, factor);
    uint32_t green = scaled(pixel >> 8 & 255, factor);
    uint32_t red = scaled(pixel >> 16 & 255, factor);
    target[i] = alpha ? (pixel & ~COLOR_BITS) | blue << 16 | green << 8 | red : 0;
  }
}

VECTORIZED bool is_opaque(const Word *pixels, size_t count) {
  uint32_t common_bits = ~0u;
  for (size_t i = 0; i < count; i++) common_bits &= pixels[i];
  return common_bits >> ALPHA_SHIFT == UINT8_MAX;
}

bool flipd_is_opaque(const void *pixels, size_t count) { return is_opaque(pixels, count); }
void flipd_from_rgb(const uint8_t *source, uint8_t *target, size_t count) { from_rgb(source, target, count); }
void flipd_to_rgb(const uint8_t *source, uint8_t *target, size_t count) { to_rgb(source, target, count); }

void flipd_from_straight_rgba(const uint8_t *source, uint8_t *target, size_t count) {
  premultiply((const Word *)source, (Word *)target, count);
}

void flipd_to_straight_rgba(const uint8_t *source, uint8_t *target, size_t count) {
  unpremultiply((const Word *)source, (Word *)target, count);
}
