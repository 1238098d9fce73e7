#include "CFaces.h"

// These two read dlib's configuration. The detector needs no LAPACK but for one small step as it starts, where dlib's own
// code serves, so workers need not load that library.
#include <dlib/assert.h>
#include <dlib/test_for_odr_violations.h>
#undef DLIB_USE_BLAS
#undef DLIB_USE_LAPACK

#include <dlib/image_processing/frontal_face_detector.h>

int flipd_find_faces(
    const uint8_t *grey, int width, int height, double least_score, flipd_face *faces, int capacity) {
  static dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  dlib::array2d<unsigned char> image;
  dlib::assign_image(image, dlib::mat(grey, height, width));
  std::vector<dlib::rect_detection> found;
  detector(image, found, least_score);
  int count = std::min<size_t>(found.size(), capacity);
  for (int index = 0; index < count; index++) {
    dlib::drectangle box = found[index].rect;
    faces[index] = {box.left(), box.top(), box.width(), box.height(), found[index].detection_confidence};
  }
  return count;
}
