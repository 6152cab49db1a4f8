"""Runs the site's own decoder of motion streams under Node."""

import base64
import gzip
import json
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

from dance_museum.figure.skin import FILE
from dance_museum.figure.stream import unpack

FRONTEND = Path(__file__).parents[2] / "frontend"

_POSES = """
import { readFileSync } from "node:fs";
const decode = (text) => decodeMotion(new Uint8Array(Buffer.from(text, "base64")).buffer);
const { streams, fingers } = JSON.parse(readFileSync(0));
const cast = streams.map(decode);
console.log(JSON.stringify(cast.map((motion) => {
  const dancer = new Dancer(motion, cast[0]);
  return Array.from({ length: motion.frames }, (_, frame) => {
    const time = frame / motion.frameRate;
    return (fingers ? withFingers(dancer.pose(time), fingers, dancer.bends(time)) : dancer.pose(time)).positions;
  });
})));
"""


@cache
def _decoder():
    bundle = [FRONTEND / "node_modules/.bin/rolldown", "src/player/motion.ts", "--log-level=silent"]
    return subprocess.run(bundle, cwd=FRONTEND, capture_output=True, text=True, check=True).stdout


def _shown(streams, fingers=None):
    asked = json.dumps({"streams": [base64.b64encode(stream).decode() for stream in streams], "fingers": fingers})
    node = ["node", "--input-type=module", "--eval", _decoder() + _POSES]
    result = subprocess.run(node, input=asked, capture_output=True, text=True)
    if result.returncode:
        raise ValueError(result.stderr)
    return [np.array(positions) for positions in json.loads(result.stdout)]


def shown_positions(*streams):
    """For each dancer of a performance, where the player puts every point in every frame: (frames, 26, 3)."""
    return _shown(streams)


def shown_joints(stream):
    """Where the player puts the figure's joints, the fingers' too: (frames, 51, 3)."""
    figure = json.loads(unpack(gzip.decompress(FILE.read_bytes()))[0])
    return _shown([stream], figure["fingers"])[0]
