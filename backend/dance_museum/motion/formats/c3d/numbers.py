"""The three ways in which a C3D file may store numbers, named after the processor that wrote it."""

import numpy as np

INTEL, DEC, SGI = PROCESSORS = (84, 85, 86)


def words(data: bytes | memoryview, processor: int, signed: bool = False) -> np.ndarray:
    return np.frombuffer(data, f"{'>' if processor == SGI else '<'}{'i' if signed else 'u'}2", len(data) // 2)


def floats(data: bytes | memoryview, processor: int) -> np.ndarray:
    values = np.frombuffer(data, ">f4" if processor == SGI else "<f4", len(data) // 4)
    return from_dec(values) if processor == DEC else values


def from_dec(values: np.ndarray) -> np.ndarray:
    """A DEC float has its two halves the other way round, and an exponent that is greater by two."""
    bits = values.view("<u4")
    with np.errstate(invalid="ignore"):
        return ((bits << 16) | (bits >> 16)).view("<f4") / 4
