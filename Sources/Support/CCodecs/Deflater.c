#include "Deflater.h"

#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <zlib.h>

enum { OUTPUT_SIZE = 128 << 10, ZLIB_LEVEL = 6 };

/// ISA-L's levels. The first uses a fixed Huffman code, and the second makes one for each block.
enum { ISAL_FIXED_CODE = 0, ISAL_OWN_CODE = 1 };

/// In a photo, ISA-L's short matches cost more bits than they save. A window that finds only runs avoids them.
enum { WINDOW_BITS_FOR_RUNS = 1 };

struct Deflater {
  flipd_sink sink;
  bool uses_zlib;
  z_stream zlib;
  struct isal_zstream isal;
  _Alignas(64) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
  uint8_t output[OUTPUT_SIZE];
};

/// ISA-L's output depends on the address of its stream: at about one address in 8,000 it gives other, equally right,
/// bytes. So a deflater lies at the same address in every process. A worker has only one at a time.
static void *const USUAL_ADDRESS = (void *)0x2000000000;

/// The memory at that address, while no deflater uses it.
static _Atomic(Deflater *) spare;

static Deflater *take_memory(void) {
  Deflater *kept = atomic_exchange(&spare, NULL);
  if (kept) return kept;
  void *memory = mmap(USUAL_ADDRESS, sizeof(Deflater), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static void give_back_memory(Deflater *deflater) {
  if (deflater == USUAL_ADDRESS) {
    atomic_store(&spare, deflater);
  } else {
    munmap(deflater, sizeof(Deflater));
  }
}

static void start_isal(Deflater *deflater, uint32_t level, uint16_t window_bits) {
  isal_deflate_init(&deflater->isal);
  deflater->isal.gzip_flag = IGZIP_ZLIB;
  deflater->isal.level = level;
  deflater->isal.hist_bits = window_bits;
  deflater->isal.level_buf = deflater->workspace;
  deflater->isal.level_buf_size = sizeof deflater->workspace;
}

static void discard(void *context, const uint8_t *bytes, size_t count) {}

/// The bytes that a sample deflates to with this window.
static uint32_t size_with(Deflater *deflater, uint16_t window_bits, uint8_t *sample, size_t count) {
  deflater->sink = (flipd_sink){.write = discard};
  start_isal(deflater, ISAL_OWN_CODE, window_bits);
  return flipd_deflater_add(deflater, sample, count, true) ? deflater->isal.total_out : UINT32_MAX;
}

Deflater *flipd_deflater_create(flipd_png_effort effort, uint8_t *sample, size_t count, flipd_sink sink) {
  Deflater *deflater = take_memory();
  if (!deflater) return NULL;
  deflater->uses_zlib = effort == FLIPD_PNG_SMALL;
  if (effort == FLIPD_PNG_SMALL) {
    deflater->zlib = (z_stream){0};
    if (deflateInit2(&deflater->zlib, ZLIB_LEVEL, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_FILTERED) != Z_OK) {
      give_back_memory(deflater);
      return NULL;
    }
  } else if (effort == FLIPD_PNG_FAST) {
    start_isal(deflater, ISAL_FIXED_CODE, ISAL_DEF_MAX_HIST_BITS);
  } else {
    uint32_t with_runs = size_with(deflater, WINDOW_BITS_FOR_RUNS, sample, count);
    uint32_t with_matches = size_with(deflater, ISAL_DEF_MAX_HIST_BITS, sample, count);
    uint16_t window_bits = with_runs < with_matches ? WINDOW_BITS_FOR_RUNS : ISAL_DEF_MAX_HIST_BITS;
    start_isal(deflater, ISAL_OWN_CODE, window_bits);
  }
  deflater->sink = sink;
  return deflater;
}

void flipd_deflater_destroy(Deflater *deflater) {
  if (!deflater) return;
  if (deflater->uses_zlib) deflateEnd(&deflater->zlib);
  give_back_memory(deflater);
}

static bool add_by_zlib(Deflater *deflater, uint8_t *bytes, size_t count, bool is_last) {
  z_stream *stream = &deflater->zlib;
  stream->next_in = bytes;
  stream->avail_in = (uInt)count;
  do {
    stream->next_out = deflater->output;
    stream->avail_out = OUTPUT_SIZE;
    if (deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_ERROR) return false;
    deflater->sink.write(deflater->sink.context, deflater->output, OUTPUT_SIZE - stream->avail_out);
  } while (stream->avail_out == 0);
  return true;
}

static bool add_by_isal(Deflater *deflater, uint8_t *bytes, size_t count, bool is_last) {
  struct isal_zstream *stream = &deflater->isal;
  stream->next_in = bytes;
  stream->avail_in = (uint32_t)count;
  stream->end_of_stream = is_last;
  do {
    stream->next_out = deflater->output;
    stream->avail_out = OUTPUT_SIZE;
    if (isal_deflate(stream) != COMP_OK) return false;
    deflater->sink.write(deflater->sink.context, deflater->output, OUTPUT_SIZE - stream->avail_out);
  } while (stream->avail_in > 0 || (is_last && stream->internal_state.state != ZSTATE_END));
  return true;
}

bool flipd_deflater_add(Deflater *deflater, uint8_t *bytes, size_t count, bool is_last) {
  return (deflater->uses_zlib ? add_by_zlib : add_by_isal)(deflater, bytes, count, is_last);
}
