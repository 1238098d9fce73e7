"""The few calls of libpixman that its peer needs."""

import ctypes

import numpy as np
from numpy.typing import NDArray

LIBRARY = ctypes.CDLL("libpixman-1.so.0")
LIBRARY.pixman_image_create_bits.restype = LIBRARY.pixman_image_create_solid_fill.restype = ctypes.c_void_p

# The values of pixman.h.
ARGB, XRGB = 0x20028888, 0x20020888
SOURCE, OVER, ATOP = 1, 3, 9
BILINEAR = 4
FIXED_ONE = 1 << 16

Image = ctypes.c_void_p


def image_of(pixels: NDArray[np.uint8], layout: int) -> Image:
    """Shares the memory of `pixels`, which the caller has to keep."""
    height, width, _ = pixels.shape
    address = ctypes.c_void_p(pixels.ctypes.data)
    return Image(LIBRARY.pixman_image_create_bits(layout, width, height, address, pixels.strides[0]))


def black(alpha: float) -> Image:
    return Image(LIBRARY.pixman_image_create_solid_fill((ctypes.c_uint16 * 4)(0, 0, 0, round(alpha * 0xFFFF))))


def warp(image: Image, matrix: NDArray[np.float64]) -> None:
    """Has an image sampled bilinearly, through a matrix from the target's pixels to its own."""
    LIBRARY.pixman_image_set_transform(image, (ctypes.c_int32 * 9)(*(round(x * FIXED_ONE) for x in matrix.flat)))
    LIBRARY.pixman_image_set_filter(image, BILINEAR, None, 0)


def composite(operator: int, source: Image, mask: Image | None, target: Image, box: tuple[slice, slice]) -> None:
    """The source's origin falls on the corner of the box."""
    rows, columns = box
    place = columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start
    LIBRARY.pixman_image_composite32(operator, source, mask, target, 0, 0, 0, 0, *map(int, place))
