// One zlib stream, by ISA-L or, for the fewest bytes, by zlib.
#pragma once
#include "CCodecs.h"

typedef struct Deflater Deflater;

/// `sample` is a little of what is to come, on which settings are tried. Null if memory ran out.
Deflater *flipd_deflater_create(flipd_png_effort effort, uint8_t *sample, size_t count, flipd_sink sink);
void flipd_deflater_destroy(Deflater *deflater);

/// Deflates the next bytes, less than 4 GiB of them, to the sink. False if the library failed.
bool flipd_deflater_add(Deflater *deflater, uint8_t *bytes, size_t count, bool is_last);
