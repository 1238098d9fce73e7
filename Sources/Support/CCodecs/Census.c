#include "Census.h"

/// The bits of the hash by which a stride between samples varies.
enum { JITTER_BITS = 16 };

/// Whether the pixel at a place has to be written.
static inline bool is_new(const flipd_gif_frame *frame, size_t place) {
  return frame->pixels[place] != (frame->before ? frame->before[place] : 0);
}

int flipd_list_colors(const flipd_gif_frame *frames, size_t count, int most, uint32_t colors[PALETTE_SIZE]) {
  uint32_t seen[1 << KEPT_BITS] = {0};
  uint32_t last = 0;
  int found = 0;
  for (const flipd_gif_frame *frame = frames; frame < frames + count; frame++) {
    for (size_t y = frame->box.top; y < frame->box.bottom; y++) {
      for (size_t place = y * frame->width + frame->box.left; place < y * frame->width + frame->box.right; place++) {
        if (frame->pixels[place] == last || !is_new(frame, place)) continue;
        last = frame->pixels[place];
        uint32_t slot = slot_of(last, seen, KEPT_BITS);
        if (seen[slot]) continue;
        if (found == most) return most + 1;
        seen[slot] = last;
        colors[found++] = last;
      }
    }
  }
  return found;
}

/// Counts one sample. A new colour is dropped once the census is full.
static void tally(Census *census, uint32_t color, bool is_flat) {
  uint32_t slot = hash_of(color, CENSUS_BITS);
  while (census->slots[slot] && census->tallies[census->slots[slot] - 1].color != color)
    slot = (slot + 1) & ((1 << CENSUS_BITS) - 1);
  if (!census->slots[slot]) {
    if (census->tally_count == UINT16_MAX) return;
    census->tallies[census->tally_count++] = (Tally){.color = color};
    census->slots[slot] = (uint16_t)census->tally_count;
  }
  Tally *entry = &census->tallies[census->slots[slot] - 1];
  entry->count++;
  entry->flat_count += is_flat;
  census->sample_count++;
}

/// Samples the pixels from `place` to `end`, in a row that goes on to `row_end`.
static void sample(Census *census, const flipd_gif_frame *frame, size_t place, size_t end, size_t row_end) {
  while (place < end && !is_new(frame, place)) place++;
  if (place == end) return;
  uint32_t color = frame->pixels[place];
  bool is_flat = starts_flat(frame->pixels + place, row_end - place);
  tally(census, color, is_flat);
  if (!is_flat) return;
  // A flat area tells little, and small things on it would be missed. So what stands out most counts too.
  uint32_t farthest = color;
  for (; place < end; place++) {
    uint32_t other = frame->pixels[place];
    if (other == color || !is_new(frame, place)) continue;
    if (squared_distance(other, color) > squared_distance(farthest, color)) farthest = other;
  }
  if (farthest != color) tally(census, farthest, false);
}

void flipd_take_census(const flipd_gif_frame *frames, size_t count, size_t samples, Census *census) {
  census->tally_count = 0;
  census->sample_count = 0;
  memset(census->slots, 0, sizeof census->slots);
  size_t area = 0;
  for (const flipd_gif_frame *frame = frames; frame < frames + count; frame++)
    area += (frame->box.right - frame->box.left) * (frame->box.bottom - frame->box.top);
  size_t step = area / (samples < MOST_SAMPLES ? samples : MOST_SAMPLES) + 1;
  uint32_t taken = 0;
  for (const flipd_gif_frame *frame = frames; frame < frames + count; frame++) {
    size_t width = frame->box.right - frame->box.left;
    size_t x = 0;
    for (size_t y = frame->box.top; y < frame->box.bottom; y++) {
      size_t start = y * frame->width + frame->box.left;
      while (x < width) {
        // Uneven strides keep the samples out of columns.
        size_t stride = step / 2 + 1 + hash_of(taken++, JITTER_BITS) % step;
        sample(census, frame, start + x, start + (x + stride < width ? x + stride : width), start + width);
        x += stride;
      }
      x -= width;
    }
  }
}
