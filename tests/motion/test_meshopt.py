import base64

import numpy as np
import pytest

from dance_museum.motion.formats.gltf import meshopt

STEP = np.arange(40)
ELEMENTS = np.stack(
    [
        STEP**2 // 9 + (STEP == 20) * 99 | STEP // 13 << 8 | 7 << 24,
        5 * STEP**2 + (300 * STEP << 16),
        37 * STEP % 256 << 13,
    ],
    axis=1,
).astype("<u4")
#: Those elements as meshoptimizer's own encoder packs them. Version 1 takes another kind of difference for each column.
VERSION_0 = base64.b64decode(
    "oBoAAgJCRERkaGiI/4rKzMzszrv//wAADhAOEBAQEBIVAAAAIAAACAAAAgAAAAAfAAoeMkZaboKWqr7S5vrx3cm1oY15ZVE9KRUBEiY6TmL//wAA"
    "doqessba7v0VAACCIooqqqrq7gAABAQEHwBYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhY//8AAFhYWFhYWFhYFSququoEBK6q6q4EBASr"
    "qgAABAAfAL+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7+/v7///wAAv7+/v7+/v78qCKiqj6ioqvo1N6ior4qoqPqKNTWor6qKAAAAADcAAAAA"
    "AAAAAAAAAAAAAAAAAAAAAAAAAAAHAAAAAAAAAAA="
)
VERSION_1 = base64.b64decode(
    "oaV3ugoAAgJCRERkaGiI/4rKzMzszrv/AA4QDhAQEBASAAAgAgAEAoAAAgAKHjJGWm6Clqq+0ub6DiI2Sl5yhpquwtbq/hImOk5idoqessba7gIU"
    "AMABAVVVVqqqqwAAAwBYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFgVKqqqqqqqqqqqqgAAACVvJfstZ90rZT/lK13nLXsl"
    "7yVb7Sd9K+VfJes9Zy3bZS/lO20n3QAAAAAAAAAAAAAAAAcAAAAAAAAAAAABMg=="
)


@pytest.mark.parametrize("packed", [VERSION_0, VERSION_1], ids=["0", "1"])
def test_a_stream_unpacks_exactly_and_only_if_it_is_whole(packed):
    assert meshopt.decode(packed, 40, 12, "NONE") == ELEMENTS.tobytes()
    for length in range(len(packed)):
        with pytest.raises((ValueError, LookupError)):
            meshopt.decode(packed[:length], 40, 12, "NONE")


def filtered(element, name, kind):
    stream = b"\xa0" + bytes(element.nbytes) + element.tobytes().rjust(32, b"\0")
    return np.frombuffer(meshopt.decode(stream, 1, element.nbytes, name), kind)


def test_filters_give_known_values():
    # Twelve bits a component, with the largest left out of the third place.
    small = np.rint(np.array([0.2, -0.4, 0.4]) * 2**0.5 * 2047)
    turn = filtered(np.array([*small, 2044 + 2], "<i2"), "QUATERNION", "<i2")
    assert turn / 32767 == pytest.approx([-0.4, 0.4, 0.8, 0.2], abs=1e-3)
    numbers = filtered(np.array([-2 << 24 | 3, 4 << 24 | -5 & 0xFFFFFF], "<i4"), "EXPONENTIAL", "<f4")
    assert numbers.tolist() == [0.75, -80]
