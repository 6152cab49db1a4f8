from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import FRAME_RATE, Body, Corrections, read_dancers
from dance_museum.organize import motion_graph
from dance_museum.organize.blending import alignment, blend, crossfade, moved, smoothness
from dance_museum.organize.motion_graph import (
    SignedTake,
    Transition,
    best_path,
    context_costs,
    find_transitions,
    make_film,
)
from dance_museum.similarity.words import WORD_FRAMES, word_count

WORD = WORD_FRAMES / FRAME_RATE


@cache
def take(key, seed=0, context=0):
    """Words that say only which context a take is in: 0 and 1 have nothing in common."""
    body = dance(key, seed, 16)
    words = np.eye(8)[context] + 0.6 * np.eye(8)[2 + seed]
    return SignedTake(body, *[np.tile(words, (word_count(body.frames), 1))] * 2)


def cast():
    return [take("salsa"), take("cha-cha", 1), take("salsa", 2, context=1), take("samba", 3)]


def in_order(count):
    return np.triu(np.ones((count, count), bool), 1)


def test_smoothness_of_a_figure_dragged_along_the_floor():
    time = np.arange(25) / FRAME_RATE
    root = np.column_stack([0.3 * time, np.full(25, 0.96), np.zeros(25)])
    still = np.tile(np.array([0, 0, 0, 1.0]), (25, 21, 1))
    assert smoothness(Body(root, still)).slide == pytest.approx(0.3, abs=1e-4)
    assert smoothness(Body(root + np.array([0, 0.2, 0]), still)).slide == 0
    root[12:, 0] += 0.1
    assert smoothness(Body(root, still)).pop == pytest.approx(0.1 * FRAME_RATE**2, rel=1e-3)


def test_a_dance_blended_into_itself_from_elsewhere_is_unchanged():
    word = take("waltz").body.clip(3, 3 + WORD)
    elsewhere = moved(word, 2.5, np.array([3, 0, -1]))
    blended = blend(word, moved(elsewhere, *alignment(word, elsewhere)))
    assert blended.positions == pytest.approx(word.positions, abs=1e-3)


def test_a_blend_meets_both_dances_and_slides_less_than_a_crossfade():
    takes, slides = cast(), []
    for step in find_transitions(takes, 0, 1, limit=1) + find_transitions(takes, 1, 3, limit=1):
        first, second = (
            takes[which].body.clip(frame / FRAME_RATE, frame / FRAME_RATE + WORD)
            for which, frame in ((step.source, step.leave), (step.target, step.enter))
        )
        second = moved(second, *alignment(first, second))
        blended = blend(first, second)
        assert blended.positions[0] == pytest.approx(first.positions[0], abs=1e-3)
        assert blended.positions[-1] == pytest.approx(second.positions[-1], abs=1e-3)
        slides.append([smoothness(body).slide for body in (blended, crossfade(first, second))])
    planted, faded = np.mean(slides, axis=0)
    assert planted < faded


def test_context_is_the_mean_over_twelve_words_in_step():
    first, second = np.eye(20)[:14], np.eye(20)[[1, 2, 3, 4, 5, 6, 7, 8, 9, 19, 19, 19]]
    assert context_costs(first, second)[:, 0] == pytest.approx([1, 0.25, 1])
    assert context_costs(first, second[:11]).size == 0


def test_the_longest_path_wins_and_then_the_cheapest():
    direct = Transition(0, 100, 2, 30, 0.0)
    dear, cheap = Transition(0, 100, 1, 30, 0.9), Transition(0, 100, 1, 40, 0.5)
    too_late, onward = Transition(0, 100, 1, 190, 0.1), Transition(1, 200, 2, 30, 0.9)
    assert best_path([direct, dear, cheap, too_late, onward], [0]) == [cheap, onward]
    assert best_path([direct, too_late, onward], [0]) == [direct]


def test_the_film_passes_over_a_take_that_is_alike_in_pose_only():
    made = make_film(cast(), in_order(4))
    assert [scene.take for scene in made.scenes] == [0, 1, 3]
    assert [scene.start for scene in made.scenes] == [0, *(scene.end for scene in made.scenes[:-1])]
    assert made.scenes[-1].end == made.body.duration


def test_scenes_show_their_takes_and_the_joins_are_as_measured():
    takes = cast()
    made = make_film(takes, in_order(4))
    for scene in made.scenes:
        shown = made.body.clip(scene.start + WORD, scene.end - WORD)
        source = takes[scene.take].body.clip(scene.offset + WORD, scene.offset + WORD + shown.duration)
        assert shown.duration >= 2
        assert moved(source, *alignment(shown, source)).positions == pytest.approx(shown.positions, abs=1e-3)
    for scene, join in zip(made.scenes[1:], made.joins, strict=True):
        around = smoothness(made.body.clip(scene.start - 10 / FRAME_RATE, scene.start + 10 / FRAME_RATE))
        assert (around.slide, around.pop) == pytest.approx((join.blended.slide, join.blended.pop), rel=0.01)
        assert around.slide <= (join.before.slide + join.after.slide) / 2 + motion_graph.SLIDE_ALLOWANCE
        assert around.pop <= max(join.before.pop, join.after.pop) * motion_graph.POP_ALLOWANCE


def test_no_join_is_made_in_a_capture_full_of_glitches():
    takes = cast()
    jolts = 0.3 * (np.arange(takes[1].body.frames) % 6 == 0)[:, None] * np.array([0, 1, 0], np.float32)
    takes[1] = replace(takes[1], body=replace(takes[1].body, root=takes[1].body.root + jolts))
    assert 1 not in [scene.take for scene in make_film(takes, in_order(4)).scenes]


@pytest.mark.parametrize("seconds", [1, 3, 16])
def test_a_take_with_nothing_to_follow_is_a_film_of_one_scene(seconds):
    whole = take("salsa")
    body = whole.body.clip(0, seconds)
    first = SignedTake(body, *[whole.motion[: word_count(body.frames)]] * 2)
    for takes, follows in (([first], in_order(1)), ([first, *cast()[1:]], in_order(4) & (seconds < 16))):
        made = make_film(takes, follows)
        assert (len(made.scenes), made.joins, made.body.duration) == (1, [], min(seconds, 8))


def test_a_film_of_real_salsa_has_no_more_slide_or_pop_than_its_captures(real_captures):
    takes = []
    for seed, name in enumerate(["salsa-01a", "salsa-02a", "salsa-03b", "salsa-05b"]):
        body = read_dancers((real_captures("cmu") / f"{name}.bvh").read_bytes(), Corrections(frame_rate=60))[0].body
        takes.append(SignedTake(body, *[np.tile(take("salsa", seed).motion[0], (word_count(body.frames), 1))] * 2))
    made = make_film([*takes, take("twist", 4, context=1)], in_order(5))
    assert len(made.joins) == 3
    for scene, join in zip(made.scenes[1:], made.joins, strict=True):
        danced = made.body.clip(scene.start - 10 / FRAME_RATE, scene.start + 10 / FRAME_RATE)
        assert smoothness(danced).slide <= (join.before.slide + join.after.slide) / 2 + 0.011
        assert smoothness(danced).pop <= 1.11 * max(join.before.pop, join.after.pop)
        assert danced.positions[..., 1].min() > -0.05
