import gzip

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dance_museum.figure.sculpture import sculpt
from dance_museum.figure.skin import FILE, Skin, fingered_skin, skin
from dance_museum.motion.body import JOINTS
from dance_museum.motion.hands.armature import FINGERED

REST = FINGERED.posed(np.tile([0.0, 0, 0, 1], (FINGERED.joints, 1)))[1]
INDEX = {name: index for index, name in enumerate(FINGERED.names)}


def at_rest(figure):
    points = np.column_stack([figure.vertices, np.ones(len(figure.vertices))])
    local = np.einsum("vjab,vb->vja", figure.inverse_bind()[figure.joints], points)[..., :3]
    return np.einsum("vj,vja->va", figure.weights, local + REST[figure.joints])


def test_the_skin_is_one_closed_surface_with_a_persons_volume():
    figure = skin()
    edges = figure.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).T
    crossed = sparse.csr_array((np.ones(edges.shape[1]), tuple(edges)))
    assert (crossed != crossed.T).nnz == 0
    assert connected_components(crossed)[0] == 1
    litres = 1000 * np.linalg.det(figure.vertices[figure.triangles]).sum() / 6
    assert 50 < litres < 75


def test_the_skin_ends_where_the_standard_body_does():
    x, y, z = at_rest(fingered_skin()).T
    reach, height, toes = REST[INDEX["left_hand_tip"], 0], REST[INDEX["head_top"], 1], REST[INDEX["left_toe_tip"], 2]
    np.testing.assert_allclose([-x.min(), x.max(), y.max(), z.max()], [reach, reach, height, toes], atol=0.012)
    assert abs(y.min()) < 0.005


def test_no_limb_pulls_on_the_other_side():
    figure = skin()
    on_the_right = np.array([joint.startswith("right") for joint in JOINTS])[figure.joints]
    assert not (figure.weights * on_the_right)[figure.vertices[:, 0] > 0.1].any()


def test_no_finger_pulls_on_another_beyond_its_first_bone():
    figure = fingered_skin()
    digits = np.array([name.rpartition("_")[0] for name in FINGERED.names])[figure.joints]
    outer = np.array([name.endswith(("_2", "_3")) for name in FINGERED.names])[figure.joints[:, 0]]
    assert len(set(digits[outer, 0])) == 10
    other = (digits != digits[:, :1]) & (figure.joints >= len(JOINTS))
    assert (figure.weights * other)[outer].max() < 0.1


def test_the_kept_figure_is_the_current_one_and_reads_back():
    def counts(data):
        return np.bincount(np.frombuffer(gzip.decompress(data), np.uint8), minlength=256)

    made = sculpt()
    # Another processor may round a few values the other way.
    assert np.abs(counts(FILE.read_bytes()) - counts(made.to_bytes())).sum() < 500, "see figure/sculpture.py"
    read = Skin.from_bytes(made.to_bytes())
    for name, values in vars(made).items():
        np.testing.assert_allclose(getattr(read, name), values, atol=2e-4 if name == "vertices" else 0.02, err_msg=name)
