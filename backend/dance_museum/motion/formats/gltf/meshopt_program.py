"""A program for `motion.isolation` that unpacks buffer views which meshoptimizer has compressed."""

import meshoptimizer
import numpy as np

_FILTERS = {"QUATERNION": meshoptimizer.decode_filter_quat, "EXPONENTIAL": meshoptimizer.decode_filter_exp}


def main(views: list[tuple[bytes, int, int, str]]) -> list[bytes]:
    """Each view is its bytes, its count of elements, their size and the name of its filter."""
    unpacked = []
    for packed, count, stride, name in views:
        elements = meshoptimizer.decode_vertex_buffer(count, stride, packed, np.dtype((np.void, stride)))
        unpacked.append((elements if name == "NONE" else _FILTERS[name](elements, count, stride)).tobytes())
    return unpacked
