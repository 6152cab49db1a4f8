import gzip

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dance_museum.figure.sculpture import sculpt, site_copy
from dance_museum.motion.body import INDEX, JOINTS, OFFSETS, Body
from tests.support.site_decoder import FRONTEND

REST = Body(OFFSETS[:1], np.tile([0.0, 0, 0, 1], (1, len(JOINTS), 1))).positions[0]


def at_rest(figure):
    points = np.column_stack([figure.vertices, np.ones(len(figure.vertices))])
    local = np.einsum("vjab,vb->vja", figure.inverse_bind[figure.joints], points)[..., :3]
    return np.einsum("vj,vja->va", figure.weights, local + REST[figure.joints])


def test_the_skin_is_one_closed_surface_with_a_persons_volume():
    figure = sculpt()
    edges = figure.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).T
    crossed = sparse.csr_array((np.ones(edges.shape[1]), tuple(edges)))
    assert (crossed != crossed.T).nnz == 0
    assert connected_components(crossed)[0] == 1
    litres = 1000 * np.linalg.det(figure.vertices[figure.triangles]).sum() / 6
    assert 50 < litres < 75


def test_the_skin_ends_where_the_standard_body_does():
    x, y, z = at_rest(sculpt()).T
    reach, height, toes = REST[INDEX["left_hand_tip"], 0], REST[INDEX["head_top"], 1], REST[INDEX["left_toe_tip"], 2]
    np.testing.assert_allclose([-x.min(), x.max(), y.max(), z.max()], [reach, reach, height, toes], atol=0.012)
    assert abs(y.min()) < 0.005


def test_no_limb_pulls_on_the_other_side():
    figure = sculpt()
    on_the_right = np.array([joint.startswith("right") for joint in JOINTS])[figure.joints]
    assert not (figure.weights * on_the_right)[figure.vertices[:, 0] > 0.1].any()


def test_the_site_has_the_current_figure():
    def counts(packed):
        return np.bincount(np.frombuffer(packed, np.uint8), minlength=256)

    # Another processor may round a few values the other way.
    kept = gzip.decompress((FRONTEND / "src/player/theatre/figure.bin").read_bytes())
    assert np.abs(counts(kept) - counts(site_copy())).sum() < 500, "write it again: see figure/sculpture.py"
