// Reduces a frame's alpha to the one bit that a GIF has.
#include "CCodecs.h"
#include "RGBPacking.h"

enum { LEAST_OPAQUE_ALPHA = 128 };

VECTORIZED void import_row(const uint8_t *restrict source, size_t channels, uint32_t *restrict target, size_t count) {
  if (channels == 3) return unpack_rgb(source, (uint8_t *)target, ORDER_RGBA, count);
  for (size_t i = 0; i < count; i++) {
    uint32_t pixel = ((const Word *)source)[i];
    target[i] = pixel >> ALPHA_SHIFT >= LEAST_OPAQUE_ALPHA ? pixel | OPAQUE : 0;
  }
}

void flipd_gif_import(flipd_image image, uint32_t *pixels) {
  for (size_t y = 0; y < image.height; y++)
    import_row(image.bytes + y * image.stride, image.channels, pixels + y * image.width, image.width);
}

VECTORIZED bool clears_pixels(const uint32_t *pixels, const uint32_t *before, size_t count) {
  uint32_t lost = 0;
  for (size_t i = 0; i < count; i++) lost |= before[i] & ~pixels[i];
  return lost & OPAQUE;
}

bool flipd_gif_clears_pixels(const uint32_t *pixels, const uint32_t *before, size_t count) {
  return clears_pixels(pixels, before, count);
}
