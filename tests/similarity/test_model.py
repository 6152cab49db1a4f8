import csv
from dataclasses import replace

import numpy as np
import pytest

from dance_museum.choreography import dance
from dance_museum.motion import Corrections, read_dancers
from dance_museum.similarity import ranking, sampling, takes, training
from dance_museum.similarity.kinship import Kinship
from dance_museum.similarity.model import Model, joined_fingerprints
from dance_museum.similarity.projection import unit_rows
from dance_museum.similarity.training import train
from dance_museum.similarity.words import TooShortError, poses, word_count

DANCES = ("waltz", "salsa", "charleston")
BODIES = [dance(key, seed, 4) for key in DANCES for seed in range(2)]


@pytest.fixture(scope="module", params=["museum", "paper"])
def model(request):
    return train(BODIES, request.param)


def signed(model, bodies):
    return np.array([joined_fingerprints(model.sign(body)) for body in bodies])


@pytest.mark.parametrize("style_weight", [0, 0.5, 1])
def test_a_new_performer_is_nearest_to_their_own_dance(model, style_weight):
    strangers = signed(model, [dance(key, 5, 6) for key in DANCES])
    distances = ranking.distances(model, strangers, signed(model, BODIES), style_weight)
    assert (distances.argmin(axis=1) // 2).tolist() == [0, 1, 2]


def test_the_weight_mixes_the_two_aspects(model):
    recordings = signed(model, BODIES)
    motion, style, mixed = (ranking.distances(model, recordings, recordings, weight) for weight in (0, 1, 0.3))
    np.testing.assert_allclose(mixed, 0.7 * motion + 0.3 * style, atol=1e-5)
    np.testing.assert_allclose(mixed, mixed.T, atol=1e-5)
    np.testing.assert_allclose(mixed.diagonal(), 0, atol=1e-5)
    assert abs(motion - style).max() > 0.05


def test_a_mirror_image_is_the_same_dance(model):
    plain, mirrored = signed(model, [BODIES[2], BODIES[2].mirrored()])
    assert ranking.distances(model, plain[None], mirrored[None]) < 1e-3


def test_a_saved_model_signs_as_before(model):
    loaded = Model.from_bytes(model.to_bytes())
    assert loaded.recipe == model.recipe
    np.testing.assert_allclose(signed(loaded, BODIES[:2]), signed(model, BODIES[:2]), atol=1e-6)


def test_the_seed_decides_the_model():
    first, again, other = (train(BODIES[:1], seed=seed).to_bytes() for seed in (3, 3, 4))
    assert first == again != other


@pytest.mark.parametrize("preset", ["museum", "paper"])
def test_one_motionless_word_is_enough_to_train_on(preset):
    still = replace(BODIES[0], root=BODIES[0].root[[0] * 16], rotations=BODIES[0].rotations[[0] * 16])
    model = train([still, BODIES[0].clip(0, 0.5)], preset)
    recordings = signed(model, [still, BODIES[3]])
    assert np.isfinite(ranking.distances(model, recordings, recordings)).all()
    with pytest.raises(TooShortError):
        train([BODIES[0].clip(0, 0.5)], preset)


def test_training_reads_only_a_sample_of_a_large_collection(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_PERFORMANCES", 4)
    monkeypatch.setattr(sampling, "MOST_WORDS", 20)
    monkeypatch.setattr(training, "_FILMED_WORDS", 0)
    frames, shares = [], []
    monkeypatch.setattr(training, "poses", lambda body: frames.append(body.frames) or poses(body))
    train(BODIES * 1000, progress=shares.append)
    assert [word_count(count) for count in frames] == [5] * 4
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1


def test_a_large_collection_learns_from_kin_and_encodes_style_too(monkeypatch):
    monkeypatch.setattr(training, "_RECORDINGS_PER_KIN", len(BODIES))
    model = Model.from_bytes(train(BODIES).to_bytes())
    assert model.style_placement.layers
    test_a_mirror_image_is_the_same_dance(model)
    for style_weight in (0, 1):
        test_a_new_performer_is_nearest_to_their_own_dance(model, style_weight)


def test_the_exported_encoder_computes_what_was_trained():
    import torch

    from dance_museum.similarity.encoder import Encoder, PoseScale
    from dance_museum.similarity.network import _MOTION_INPUTS, _MOTION_LAYERS, _Network
    from dance_museum.similarity.words import SHAPE_CHANNELS, mirror_poses

    channels = poses(BODIES[0])
    scale, network = PoseScale.of([[channels]]), _Network(_MOTION_INPUTS, _MOTION_LAYERS)
    both = np.array([scale(channels), mirror_poses(scale(channels))])[:, 7:24]
    third_word = torch.from_numpy(np.dstack([both[:, 1:], np.diff(both[..., :SHAPE_CHANNELS], axis=1) / scale.change]))
    network(third_word)
    expected = network.eval()(third_word).mean(dim=0).detach().numpy()
    layers, head = network.exported()
    encoder = Encoder(scale, layers)
    assert len(encoder(channels)) == word_count(len(channels))
    np.testing.assert_allclose(head(encoder(channels))[2], unit_rows(expected), atol=1e-4)


def test_kinship_joins_the_ends_of_a_chain_that_share_nothing():
    chain = unit_rows(np.triu(np.tril(np.ones((12, 16)), 4)))
    recordings = np.kron(np.eye(3), chain)
    places = Kinship.of(recordings)(recordings)
    assert recordings[0] @ recordings[11] == 0
    assert places[0] @ places[11] > 0.5 > places[0] @ places[12]


def test_real_dances_are_told_apart_on_any_skeleton(real_captures):
    folder = real_captures("cmu")
    with (folder / "catalogue.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    bodies = {
        row["identifier"]: read_dancers(
            (folder / row["file"]).read_bytes(), Corrections(frame_rate=float(row["frame_rate"] or 0) or None)
        )[0].body
        for row in rows
    }
    jumps = ["cmu-jumps.c3d", "cmu-jumps.fbx"]
    bodies |= {name: read_dancers((real_captures("formats") / name).read_bytes())[0].body for name in jumps}
    model = train([body.clip(0, 10) for body in bodies.values()])
    recordings, names = signed(model, bodies.values()), list(bodies)
    order = ranking.distances(model, recordings, recordings).argsort(axis=1)[:, 1:4]
    nearest = {name: [names[other] for other in others] for name, others in zip(names, order, strict=True)}
    assert all(other.split("-")[0] == name.split("-")[0] for name in names[:-2] for other in nearest[name])
    for one, other in (("modern-20", "modern-20-other-rig"), jumps):
        assert (nearest[one][0], nearest[other][0]) == (other, one)
    same_take = [
        name
        for name, others in nearest.items()
        if any(takes.align(poses(bodies[name]), poses(bodies[other])).same_take for other in others)
    ]
    assert same_take == ["modern-20", "modern-20-other-rig", *jumps]
