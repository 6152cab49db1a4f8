"""Subsequence dynamic time warping, at between half and twice the tempo."""

import numpy as np


def best_paths(cost: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column of (query, reference) costs, the cheapest match of the whole query that ends there.

    Returns its mean cost and its first column. Each query row is matched once. A path advances by one or two columns a
    row, or stays on a column for two rows, and never touches an infinite cost.
    """
    columns = np.arange(cost.shape[1])
    # Two columns of padding let a shift be a slice.
    total = np.pad(cost[0], (2, 0), constant_values=np.inf)
    start = np.pad(columns, (2, 0))
    moved, moved_start = total[2:].copy(), columns
    for row in cost[1:]:
        skips = total[:-2] < total[1:-1]
        arriving = np.minimum(total[:-2], total[1:-1]) + row
        arriving_start = np.where(skips, start[:-2], start[1:-1])
        staying = moved + row
        total[2:] = np.minimum(arriving, staying)
        start[2:] = np.where(staying < arriving, moved_start, arriving_start)
        moved, moved_start = arriving, arriving_start
    return total[2:] / len(cost), start[2:]
