// The libraries that Swift calls itself. CCodecs calls the others that the module map links.
#pragma once
#include <isa-l.h>
#include <libimagequant.h>
#include <turbojpeg.h>
#include <webp/encode.h>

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
