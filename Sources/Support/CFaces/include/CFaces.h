// dlib's detector of faces, behind C. Its weights are part of dlib's header, so it needs no file.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// From the brows to the chin, in pixels.
typedef struct {
  double left, top, width, height;
  // Above 0, dlib itself would call it a face.
  double score;
} flipd_face;

// Finds up to `capacity` faces that score at least `least_score` in grey pixels, the likeliest first, and returns their
// count. The first call unpacks the weights, which takes about 0.3 s. Only one thread may call it.
int flipd_find_faces(
    const uint8_t *grey, int width, int height, double least_score, flipd_face *faces, int capacity);

#ifdef __cplusplus
}
#endif
