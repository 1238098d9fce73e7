// The libraries that FlipCodecs calls, their least versions, and what Swift cannot import of them.
#pragma once
#include <isa-l.h>
#include <libimagequant.h>
#include <stdbool.h>
#include <turbojpeg.h>
#include <webp/encode.h>
#include <zlib.h>

#if ISAL_MAJOR_VERSION * 100 + ISAL_MINOR_VERSION < 230
#error "flipd needs ISA-L 2.30 or later; see docs/requirements.md"
#endif
#if LIQ_VERSION < 20900
#error "flipd needs libimagequant 2.9 or later; see docs/requirements.md"
#endif
// TurboJPEG has no version macro, and libwebp has only that of its ABI.
#if !defined(TJFLAG_PROGRESSIVE)
#error "flipd needs libjpeg-turbo 2.0 or later; see docs/requirements.md"
#endif
#if WEBP_ENCODER_ABI_VERSION < 0x0209
#error "flipd needs libwebp 0.5 or later; see docs/requirements.md"
#endif

enum { FLIPD_ISAL_WORKSPACE_SIZE = ISAL_DEF_LVL1_DEFAULT };

/// Reads one field of a state that is too large for Swift to copy.
static inline bool flipd_isal_has_ended(const struct isal_zstream *stream) {
  return stream->internal_state.state == ZSTATE_END;
}

static inline int flipd_deflate_init(z_stream *stream, int level, int window_bits, int memory_level, int strategy) {
  return deflateInit2(stream, level, Z_DEFLATED, window_bits, memory_level, strategy);
}
