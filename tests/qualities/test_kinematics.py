import numpy as np
import pytest
from pyeyesweb.low_level import Equilibrium, KineticEnergy

from dance_museum.motion.body import INDEX, Body
from dance_museum.motion.vectors import magnitude
from dance_museum.qualities import balance, kinematics

AT_REST = np.zeros((1, 26))


def standing():
    return Body(np.array([[0, 0.96, 0]]), np.tile([0.0, 0, 0, 1], (1, 21, 1))).positions.astype(float)


@pytest.mark.parametrize("rate", [10, 24, 120])
def test_derivatives_of_a_cubic_are_exact_up_to_the_ends(rate):
    time = np.arange(2 * rate) / rate
    found = [kinematics.derivative(2 * time**3, rate, order) for order in (1, 2, 3)]
    np.testing.assert_allclose(found, [6 * time**2, 12 * time, np.full_like(time, 12)], atol=1e-6)


@pytest.mark.parametrize("rate", [30, 60, 120])
def test_a_circle_has_the_same_speed_acceleration_and_jerk_at_any_rate(rate):
    angle = 2 * np.pi * np.arange(3 * rate) / rate
    path = 0.5 * np.column_stack([np.cos(angle), np.sin(angle)])
    found = [np.median(magnitude(kinematics.derivative(path, rate, order))) for order in (1, 2, 3)]
    assert found == pytest.approx([0.5 * (2 * np.pi) ** order for order in (1, 2, 3)], rel=0.03)


def test_a_body_at_two_metres_a_second_has_140_joules():
    masses = kinematics.BODY_MASS * kinematics.MASS_SHARES
    assert kinematics.kinetic_energy(np.full((1, 26), 2.0), masses).sum() == pytest.approx(140)


def test_energy_agrees_with_pyeyesweb():
    velocity = np.random.default_rng(0).normal(size=(26, 3))
    masses = kinematics.BODY_MASS * kinematics.MASS_SHARES
    expected = [joint["total"] for joint in KineticEnergy(masses).compute(velocity).joints.values()]
    assert kinematics.kinetic_energy(magnitude(velocity), masses) == pytest.approx(expected)


@pytest.mark.parametrize(("slow", "fast", "share"), [(1, 0, 1), (0, 1, 0), (1, 1, 0.5), (2, 1, 0.8)])
def test_fluidity_is_the_share_of_slow_power(slow, fast, share):
    time = np.arange(600) / 60
    acceleration = slow * np.sin(2 * np.pi * time) + fast * np.sin(2 * np.pi * 7 * time)
    _, values = kinematics.fluidity(acceleration[:, None, None], 60)
    np.testing.assert_allclose(values.filled(-1), share, atol=0.01)


def test_stillness_has_no_fluidity():
    assert kinematics.fluidity(np.zeros((100, 2, 3)), 30)[1].mask.all()


def test_equilibrium_is_the_distance_on_the_floor():
    assert balance.equilibrium(np.array([1, 0, 2]), np.array([3, 0, 0]), np.array([5, 9, 5])) == pytest.approx(5)


@pytest.mark.parametrize("direction", [(0.6, 0, 0.8), (-0.8, 0, 0.6)], ids=["along", "across"])
def test_equilibrium_agrees_with_pyeyesweb_on_the_axes_of_its_ellipse(direction):
    left, right = np.array([1.0, 0, 1]), np.array([1.3, 0, 1.4])
    centre = (left + right) / 2 + 0.07 * np.array(direction) + [0, 1, 0]
    # With this weight the ellipse is a circle of radius 0.25 + 0.1, in which pyeyesweb's score is 1 − F₁ / radius.
    score = Equilibrium(margin_mm=0.1, y_weight=3.5, axes=(0, 2)).compute(np.stack([left, right, centre])).value
    assert balance.equilibrium(left, right, centre) == pytest.approx((1 - score) * 0.35)


def test_on_two_feet_the_extension_is_the_reports_formula():
    pose = standing()
    contacts = balance.floor_contacts(pose, AT_REST, 24)
    assert balance.balance_on_support(pose, contacts)[0] == pytest.approx(balance.balance_on_feet(pose, contacts)[0])
    assert balance.barycentre(pose)[0] == pytest.approx([0, 0.58 * 1.72, 0], abs=0.03)


def test_a_handstand_balances_on_the_hands():
    pose = standing() + np.array([0, 1, 0])
    for side, x in (("left", 0.5), ("right", 0.1)):
        pose[0, [INDEX[f"{side}_wrist"], INDEX[f"{side}_hand_tip"]]] = [x, 0.03, 0.4]
    contacts = balance.floor_contacts(pose, AT_REST, 24)
    x, _, z = balance.barycentre(pose)[0]
    assert balance.balance_on_support(pose, contacts)[0] == pytest.approx(np.hypot(x - 0.3, z - 0.4))
    assert balance.balance_on_feet(pose, contacts).mask.all()


def test_a_brief_hop_leaves_the_floor_and_a_long_hover_is_an_uneven_floor():
    heights = np.repeat([0, 0.1, 0, 0.1], [24, 8, 24, 48])
    contacts = balance.floor_contacts(standing() + np.outer(heights, [0, 1, 0])[:, None], AT_REST, 24)
    assert np.flatnonzero(~contacts.any(axis=1)).tolist() == list(range(24, 32))


def test_a_swinging_foot_bears_no_weight_but_a_slide_on_both_does():
    left_leg_moves = np.array([[name.startswith("left") for name in INDEX], [True] * 26])
    contacts = balance.floor_contacts(standing().repeat(2, axis=0), 2.0 * left_leg_moves, 24)
    assert contacts[:, [INDEX["left_toe"], INDEX["right_toe"]]].tolist() == [[False, True], [True, True]]


def test_a_lifted_dancer_has_no_balance():
    pose = standing() + np.array([0, 0.3, 0])
    assert balance.balance_on_support(pose, balance.floor_contacts(pose, AT_REST, 24)).mask.all()
