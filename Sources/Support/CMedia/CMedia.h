// libvips and the libraries that come with it, with shims for their macros and variadic calls.
#pragma once
#include <ft2build.h>
#include <freetype/freetype.h>
#include <freetype/tttables.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <hb-ot.h>
#include <jxl/decode.h>
#include <jxl/version.h>
#include <lcms2.h>
#include <librsvg/rsvg.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-font.h>
#include <pango/pangofc-fontmap.h>
#include <stdbool.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <unicode/ubrk.h>
#include <vips/vips.h>

#if VIPS_MAJOR_VERSION * 100 + VIPS_MINOR_VERSION < 813
#error "flipd needs libvips 8.13 or later; see docs/requirements.md"
#endif
#if !PANGO_VERSION_CHECK(1, 48, 0)
#error "flipd needs Pango 1.48 or later; see docs/requirements.md"
#endif
#if !LIBRSVG_CHECK_VERSION(2, 46, 0)
#error "flipd needs librsvg 2.46 or later; see docs/requirements.md"
#endif
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 7
#error "flipd needs libjxl 0.7 or later; see docs/requirements.md"
#endif

// libjxl 0.9 dropped an unused argument of the calls that describe colours.
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define FLIPD_JXL_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define FLIPD_JXL_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

static inline bool flipd_jxl_encoding(const JxlDecoder *decoder, JxlColorEncoding *encoding) {
  return JxlDecoderGetColorAsEncodedProfile(decoder, FLIPD_JXL_PIXELS, encoding) == JXL_DEC_SUCCESS;
}

static inline size_t flipd_jxl_profile_size(const JxlDecoder *decoder) {
  size_t size = 0;
  return JxlDecoderGetICCProfileSize(decoder, FLIPD_JXL_PIXELS, &size) == JXL_DEC_SUCCESS ? size : 0;
}

static inline bool flipd_jxl_profile(const JxlDecoder *decoder, uint8_t *profile, size_t size) {
  return JxlDecoderGetColorAsICCProfile(decoder, FLIPD_JXL_PIXELS, profile, size) == JXL_DEC_SUCCESS;
}

/// An image with the bands of both, or null if libvips fails.
static inline VipsImage *flipd_join_bands(VipsImage *first, VipsImage *second) {
  VipsImage *joined = NULL;
  return vips_bandjoin2(first, second, &joined, NULL) == 0 ? joined : NULL;
}

/// Makes a GObject call `release` on `data` when it is freed. An owner can hold only one such thing.
static inline void flipd_release_with_owner(void *owner, void *data, GDestroyNotify release) {
  g_object_set_data_full(owner, "flipd-owned", data, release);
}

static const cmsUInt32Number FLIPD_RGB_DOUBLES = TYPE_RGB_DBL;

static inline void flipd_set_object(void *owner, const char *name, void *value) {
  g_object_set(owner, name, value, NULL);
}

/// The image that a libvips operation made. The caller owns the reference.
static inline VipsImage *flipd_get_output(void *operation) {
  VipsImage *image = NULL;
  g_object_get(operation, "out", &image, NULL);
  return image;
}

static inline void flipd_set_font_config(PangoFontMap *map, FcConfig *config) {
  pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map), config);
}

/// Whether a font's glyphs have colours of their own, as emoji do.
static inline bool flipd_is_color_font(PangoFont *font) {
  FcBool color = FcFalse;
  if (!font || !PANGO_IS_FC_FONT(font)) return false;
  FcPatternGetBool(pango_fc_font_get_pattern(PANGO_FC_FONT(font)), FC_COLOR, 0, &color);
  return color;
}

/// Whether a font is neither italic nor oblique.
static inline bool flipd_is_upright_font(PangoFont *font) {
  int slant = FC_SLANT_ROMAN;
  if (!font || !PANGO_IS_FC_FONT(font)) return false;
  FcPatternGetInteger(pango_fc_font_get_pattern(PANGO_FC_FONT(font)), FC_SLANT, 0, &slant);
  return slant == FC_SLANT_ROMAN;
}

/// Whether Fontconfig's rules have slanted a font that has no italic.
static inline bool flipd_is_sheared_font(PangoFont *font) {
  FcMatrix *matrix = NULL;
  if (!font || !PANGO_IS_FC_FONT(font)) return false;
  FcPatternGetMatrix(pango_fc_font_get_pattern(PANGO_FC_FONT(font)), FC_MATRIX, 0, &matrix);
  return matrix && matrix->xy != 0;
}

/// The path of a font's file, which the font owns. Null if it has none.
static inline const FcChar8 *flipd_font_file(PangoFont *font) {
  FcChar8 *file = NULL;
  if (!font || !PANGO_IS_FC_FONT(font)) return NULL;
  FcPatternGetString(pango_fc_font_get_pattern(PANGO_FC_FONT(font)), FC_FILE, 0, &file);
  return file;
}

/// Lists the bytes of UTF-8 text before which ICU lets a line end, and returns how many there are. `offsets` has room
/// for `length` of them. ICU's functions are macros that add its version to their names.
static inline int flipd_line_breaks(const uint8_t *text, int length, int *offsets) {
  UErrorCode status = U_ZERO_ERROR;
  UText *source = utext_openUTF8(NULL, (const char *)text, length, &status);
  UBreakIterator *breaks = ubrk_open(UBRK_LINE, "", NULL, 0, &status);
  int count = 0;
  if (U_SUCCESS(status)) ubrk_setUText(breaks, source, &status);
  for (int offset; U_SUCCESS(status) && (offset = ubrk_next(breaks)) != UBRK_DONE;) offsets[count++] = offset;
  ubrk_close(breaks);
  utext_close(source);
  return count;
}

// The direction of a text's first letter. Pango has deprecated this call with no successor, but still uses it itself.
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
static inline PangoDirection flipd_first_direction(const char *text, int length) {
  return pango_find_base_dir(text, length);
}
G_GNUC_END_IGNORE_DEPRECATIONS

static const PangoGlyph FLIPD_EMPTY_GLYPH = PANGO_GLYPH_EMPTY;

/// Pango writes a character that no font has as a glyph of its own, which is the character with a flag.
static inline bool flipd_is_unknown_glyph(PangoGlyph glyph) { return (glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0; }
static inline gunichar flipd_unknown_character(PangoGlyph glyph) { return glyph & (PANGO_GLYPH_UNKNOWN_FLAG - 1); }
