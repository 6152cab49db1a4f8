import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from dance_museum.choreography import dance
from dance_museum.figure.gltf import animated_glb
from dance_museum.figure.rendering import mesh, skinned
from dance_museum.motion import JOINTS, POINTS, Body


def tumbling():
    """Every joint anywhere, with quaternions of either sign."""
    random = np.random.default_rng(0)
    rotations = random.normal(size=(20, len(JOINTS), 4))
    return Body(random.normal(size=(20, 3)), rotations / np.linalg.norm(rotations, axis=-1, keepdims=True), 30)


def play(tmp_path, glb, times):
    path = tmp_path / "dance.glb"
    path.write_bytes(glb)
    command = ["node", Path(__file__).with_name("play_glb.mjs"), path, *map(str, times)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=60).stdout)


@pytest.mark.parametrize(
    "body", [dance("polka", 1, 10), dance("waltz", 1, 0), tumbling()], ids=["dance", "one frame", "tumbling"]
)
def test_the_validator_passes_it_and_three_plays_it_back_to_the_same_positions(body, tmp_path):
    frames = np.linspace(0, body.frames - 1, 4).astype(int)
    played = play(tmp_path, animated_glb(body, "A study", ""), frames / body.frame_rate)

    assert played["issues"]["messages"] == []
    nodes = [[pose["nodes"][name] for name in POINTS] for pose in played["poses"]]
    np.testing.assert_allclose(nodes, body.positions[frames], atol=1e-4)
    for pose, vertices in zip(played["poses"], skinned(mesh(grain=1e-6), body, frames)[0], strict=True):
        assert KDTree(vertices.T).query(pose["skin"])[0].max() < 1e-4


def test_title_and_copyright_stay_text(tmp_path):
    title, copyright = 'Καλαματιανός "1"\\\n💃', "© </script> دبكة"
    played = play(tmp_path, animated_glb(dance("dabke", 0, 1), title, copyright), [])
    assert (played["title"], played["copyright"], played["issues"]["messages"]) == (title, copyright, [])


def test_a_clip_without_frames_is_refused():
    with pytest.raises(ValueError, match="at least one frame"):
        animated_glb(dance("dabke", 0, 1).clip(5, 6), "A study", "")


def test_what_the_site_imports_and_computes_needs_no_large_library():
    code = """
import sys
from dance_museum.choreography import dance
from dance_museum.figure import gltf, poster
from dance_museum.qualities import laban, learning, synchrony
gltf.animated_glb(dance("dabke", 0, 1), "", "")
print({"scipy.interpolate", "scipy.signal", "scipy.stats", "sklearn", "torch"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_validator_notices_a_damaged_file(tmp_path):
    glb = animated_glb(dance("dabke", 0, 1), "A study", "")
    assert play(tmp_path, glb[:-16] + np.full(4, 2, "<f4").tobytes(), [])["issues"]["numErrors"] > 0
