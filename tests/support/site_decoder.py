"""Runs the site's own decoder of motion streams under Node."""

import base64
import json
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

FRONTEND = Path(__file__).parents[2] / "frontend"

_POSES = """
import { readFileSync } from "node:fs";
const decode = (text) => decodeMotion(new Uint8Array(Buffer.from(text, "base64")).buffer);
const cast = JSON.parse(readFileSync(0)).map(decode);
console.log(JSON.stringify(cast.map((motion) => {
  const dancer = new Dancer(motion, cast[0]);
  return Array.from({ length: motion.frames }, (_, frame) => dancer.pose(frame / motion.frameRate).positions);
})));
"""


@cache
def _decoder():
    bundle = [FRONTEND / "node_modules/.bin/rolldown", "src/player/motion.ts", "--log-level=silent"]
    return subprocess.run(bundle, cwd=FRONTEND, capture_output=True, text=True, check=True).stdout


def shown_positions(*streams):
    """For each dancer of a performance, where the player puts every point in every frame: (frames, 26, 3)."""
    streams = json.dumps([base64.b64encode(stream).decode() for stream in streams])
    node = ["node", "--input-type=module", "--eval", _decoder() + _POSES]
    result = subprocess.run(node, input=streams, capture_output=True, text=True)
    if result.returncode:
        raise ValueError(result.stderr)
    return [np.array(positions) for positions in json.loads(result.stdout)]
