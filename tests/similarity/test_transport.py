import numpy as np
import pytest
from scipy.optimize import linprog

from dance_museum.similarity import transport as solving
from dance_museum.similarity.explanation import moments, shared_motifs
from dance_museum.similarity.motifs import Vocabulary
from dance_museum.similarity.projection import smallest, smallest_apart
from dance_museum.similarity.transport import Term, nearest_by_emd, transport


def vocabulary(motifs, shared_by=1):
    return Vocabulary(np.float32(motifs), np.ones(len(motifs), np.float32), shared_by)


def signatures(random, count, motifs):
    return random.dirichlet(np.full(motifs, 0.1), count).astype(np.float32)


def test_on_a_line_emd_is_the_area_between_running_sums():
    first, second = signatures(np.random.default_rng(0), 2, 30)
    ground = vocabulary(np.arange(30)[:, None]).ground
    assert transport(first, second, ground).distance == pytest.approx(abs(np.cumsum(first - second)).sum(), rel=1e-5)
    assert transport(first, first, ground).distance == 0


def test_emd_equals_the_linear_programme():
    random = np.random.default_rng(1)
    ground, (first, second) = vocabulary(random.normal(size=(12, 4))).ground, random.dirichlet(np.ones(12), 2)
    sums = np.vstack([np.kron(np.eye(12), np.ones(12)), np.kron(np.ones(12), np.eye(12))])
    optimum = linprog(ground.ravel(), A_eq=sums, b_eq=np.r_[first, second]).fun
    assert transport(first, second, ground).distance == pytest.approx(optimum)


@pytest.mark.filterwarnings("ignore:numItermax")
def test_a_solver_that_gives_up_is_an_error(monkeypatch):
    random = np.random.default_rng(2)
    monkeypatch.setattr(solving, "_ITERATIONS", 2)
    with pytest.raises(ArithmeticError):
        transport(*signatures(random, 2, 40), vocabulary(random.normal(size=(40, 4))).ground)


@pytest.mark.parametrize("seed", range(5))
def test_the_pruned_search_equals_brute_force_and_solves_less(seed, monkeypatch):
    random = np.random.default_rng(seed)
    terms, exact = [], 0
    for weight in random.dirichlet([1, 1]):
        others, known = signatures(random, 200, 25), vocabulary(random.normal(size=(25, 16)))
        terms.append(Term(weight, others[-1], others @ known.motifs, others.__getitem__, known))
        exact += weight * np.array([transport(others[-1], other, known.ground).distance for other in others])
    monkeypatch.setattr(solving, "_FIRST_SHORTLIST", 4)
    solved = []
    monkeypatch.setattr(solving, "transport", lambda *problem: solved.append(1) or transport(*problem))
    found, distances = nearest_by_emd(terms, 10)
    assert found.tolist() == np.argsort(exact)[:10].tolist()
    np.testing.assert_allclose(distances, exact[found])
    assert len(solved) < 200
    assert nearest_by_emd(terms, 1000)[0].tolist() == np.argsort(exact).tolist()
    groups = random.integers(30, size=200)
    firsts = sorted((np.where(groups == group, exact, np.inf).argmin() for group in set(groups)), key=exact.item)
    for count in (10, 1000):
        assert nearest_by_emd(terms, count, groups)[0].tolist() == firsts[:count]
        assert smallest_apart(exact, groups, count).tolist() == firsts[:count]


@pytest.mark.parametrize("count", [1, 7, 50, 80])
def test_the_smallest_come_as_in_a_stable_sort(count):
    values = np.random.default_rng(count).integers(9, size=50).astype(np.float32)
    assert smallest(values, count).tolist() == np.argsort(values, kind="stable")[:count].tolist()


def test_a_signature_weighs_rare_motifs_up():
    here, there = np.zeros((4, 2), np.float32), np.full((4, 2), 5, np.float32)
    learnt = Vocabulary.of([here, here, np.vstack([here, there])], 100, 1, np.random.default_rng(0))
    signature = learnt.signature(np.vstack([here, there]))
    assert len(learnt) == 2
    assert signature[learnt.nearest(there)[0]] == pytest.approx((1 + np.log(2)) / (2 + np.log(2)))


def test_shared_motifs_are_the_same_or_near_variants():
    places = vocabulary(np.r_[0, 0.1, np.arange(1, 6) * 10][:, None])
    emd, shared = shared_motifs(np.array([0.3, 0, 0.5, 0.2, 0, 0, 0]), np.array([0, 0.3, 0.5, 0, 0, 0, 0.2]), places)
    assert emd == pytest.approx(0.3 * 0.1 + 0.2 * 30)
    assert [(part.first, part.second, round(part.weight, 6)) for part in shared] == [(2, 2, 0.5), (0, 1, 0.3)]


def test_moments_bridge_short_pauses_and_come_longest_first():
    motifs = np.array([7, 0, 0, 0, 0, 0, 7, 7, 0, 7])
    assert moments(motifs, 7, 5) == [pytest.approx((1, 52 / 24)), pytest.approx((0, 16 / 24))]
    assert moments(motifs, 3, 5) == []
