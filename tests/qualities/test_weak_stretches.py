from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.qualities.analysis import Analysis, NotMeasurableError, analyse
from dance_museum.qualities.laban import traits
from dance_museum.qualities.synchrony import synchrony
from dance_museum.server.lab import sheets, views
from dance_museum.server.lab.measures import summarize

WEAK = slice(240, 300)


def doubted(body, shaking=0.0):
    """The dance with a stretch of which its source was unsure, and in which it may have gone wild."""
    confidence, root = np.ones((body.frames, 21), np.float32), body.root.copy()
    confidence[WEAK] = 0.1
    root[250:290] += np.random.default_rng(0).normal(0, shaking, (40, 3))
    return replace(body, root=root, confidence=confidence)


def test_what_happens_in_a_weak_stretch_changes_no_measure():
    body = dance("samba", 1, 16)
    calm, wild = (summarize(analyse(each)) | traits(each) for each in (doubted(body), doubted(body, 0.5)))
    assert wild == pytest.approx(calm, rel=0.1)
    unguarded = replace(doubted(body, 0.5), confidence=None)
    assert traits(unguarded)["flow"] > 2 * calm["flow"]


def test_a_weak_stretch_is_a_gap_in_every_series_and_table():
    analysis = Analysis.from_bytes(analyse(doubted(dance("samba", 1, 16))).to_bytes())
    shown = views.qualities(analysis)
    assert set(range(240, 300)) <= set(shown.weak) < set(range(225, 315))
    for series in (shown.energy, shown.fluidity, shown.balance, shown.origin, views.kinematics(analysis, "head").jerk):
        assert set(series[WEAK]) == {None}
    assert None not in shown.energy[:225]
    moments = np.concatenate([*analysis.events.values(), analysis.turns.frame / 24])
    assert not ((moments > 10) & (moments < 12.5)).any()
    assert not views.plot_of(analysis, None, "body", 0).cells[WEAK].any()
    assert sheets.kinematics_csv(analysis).splitlines()[241] == b"10.0" + b"," * 104


def test_a_partner_who_was_not_seen_is_not_out_of_step():
    body = dance("samba", 1, 16)
    assert synchrony(analyse(body), analyse(doubted(body))).index == pytest.approx(1, abs=0.05)


def test_a_dance_that_is_weak_throughout_is_not_measurable():
    body = dance("samba", 1, 6)
    with pytest.raises(NotMeasurableError, match="seen clearly"):
        analyse(replace(body, confidence=np.zeros((body.frames, 21), np.float32)))
