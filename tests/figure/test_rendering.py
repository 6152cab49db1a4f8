import numpy as np
import pytest

from dance_museum.figure.rendering import draw

FACING = np.array([[0, 2, 1], [0, 3, 2]]).T


def square(left, top, side, nearness=0):
    return np.array(
        [[left, left + side, left + side, left], [top, top, top + side, top + side], [nearness] * 4], np.float32
    )


def at(sprite, x, y):
    return sprite.light.getpixel((x - sprite.corner[0], y - sprite.corner[1]))


def test_a_square_covers_its_area_and_half_of_the_pixels_that_its_edge_halves():
    sprite = draw(square(10, 20, 30.5), np.ones(4), FACING, samples=2)
    coverage = np.asarray(sprite.coverage) / 255
    assert coverage.sum() == pytest.approx(30.5**2, abs=0.5)
    assert coverage[15, -3:] == pytest.approx([1, 0.5, 0], abs=0.01)


def test_brightness_is_blended_across_triangles():
    sprite = draw(square(0, 0, 100), np.array([0, 0.6, 1, 0.4]), FACING, samples=3)
    for x, y in [(10, 80), (50, 50), (90, 5)]:
        assert at(sprite, x, y) / 255 == pytest.approx(0.006 * (x + 0.5) + 0.004 * (y + 0.5), abs=0.012)


@pytest.mark.parametrize(("nearness", "expected"), [(1, 0.25), (-1, 1)])
def test_the_nearer_surface_hides_the_other(nearness, expected):
    vertices = np.hstack([square(0, 0, 20), square(10, 10, 20, nearness)])
    sprite = draw(vertices, np.repeat([1, 0.25], 4), np.hstack([FACING, FACING + 4]), samples=2)
    assert at(sprite, 15, 15) / 255 == pytest.approx(expected, abs=0.01)


def test_the_back_of_a_surface_is_not_drawn():
    assert draw(square(0, 0, 20), np.ones(4), FACING[::-1], samples=2).coverage.getbbox() is None


def test_no_pixel_falls_between_the_triangles_of_a_fan():
    angles = np.sort(np.random.default_rng(0).uniform(0, 2 * np.pi, 200))
    vertices = np.array([[0.3, *(60 * np.cos(angles))], [0.7, *(-60 * np.sin(angles))], np.zeros(201)], np.float32)
    rim = np.arange(1, 201)
    sprite = draw(vertices, np.ones(201), np.array([0 * rim, rim, np.roll(rim, -1)]), samples=3)
    assert np.asarray(sprite.coverage)[25:95, 25:95].min() == 255
