"""Training the motion encoder. This is the only module that imports torch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dance_museum.similarity.encoder import INPUT_CHANNELS, LAYERS, Encoder, PoseScale
from dance_museum.similarity.pairs import AdjacentOrWarpedPairs, DistantPairs, Moments
from dance_museum.similarity.projection import Projection
from dance_museum.similarity.words import POSE_CHANNELS, SHAPE_CHANNELS, WORD_FRAMES, mirror_poses, word_count

_WIDTHS = (128, 128, 256)
_HEAD = 64
_BATCH = 256
_LEARNING_RATE = 4e-3
_TEMPERATURE = 0.1
_MARGIN = 0.2
_STEPS_PER_ROOT_WORD = 12

# How a word is varied, as spreads: of log tempo, of each channel's log amplitude, and of a lasting change of posture.
_TEMPO = 0.35
_AMPLITUDE = 0.2
_POSTURE = 0.2
_DROPPED_CHANNELS = 0.05


class _Network(nn.Module):
    """Each convolution is a matrix product over unfolded frames, which a CPU does faster than torch's Conv1d."""

    def __init__(self) -> None:
        super().__init__()
        sizes = zip(LAYERS, (INPUT_CHANNELS, *_WIDTHS), _WIDTHS, strict=False)
        self.linears = [nn.Linear(kernel * inputs, outputs, bias=False) for (kernel, _), inputs, outputs in sizes]
        self.norms = [nn.BatchNorm1d(width) for width in _WIDTHS]
        self.layers = nn.ModuleList([*self.linears, *self.norms])
        self.head = nn.Linear(_WIDTHS[-1], _HEAD, bias=False)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        for (kernel, stride), linear, norm in zip(LAYERS, self.linears, self.norms, strict=True):
            patches = words.unfold(1, kernel, stride).transpose(2, 3).flatten(2).flatten(0, 1)
            words = functional.relu(norm(linear(patches))).unflatten(0, (len(words), -1))
        return self.head(words[:, 0])

    def exported(self, scale: PoseScale) -> tuple[Encoder, Projection]:
        fused = [
            nn.utils.fuse_linear_bn_eval(linear.eval(), norm.eval())
            for linear, norm in zip(self.linears, self.norms, strict=True)
        ]
        weights = tuple(linear.weight.detach().numpy().T.copy() for linear in fused)
        biases = tuple(linear.bias.detach().numpy().copy() for linear in fused)
        head = Projection(np.zeros(_WIDTHS[-1], np.float32), self.head.weight.detach().numpy().T.copy())
        return Encoder(scale, weights, biases), head


class _Cutter:
    """Cuts words out of the collection, each mirrored or not and at its own tempo, amplitude and posture."""

    def __init__(self, recordings: list[np.ndarray], scale: PoseScale, random: np.random.Generator) -> None:
        self.lengths = np.array([len(poses) for poses in recordings])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.frames = torch.from_numpy(scale(np.concatenate(recordings)))
        self.mirror = torch.from_numpy(mirror_poses(np.eye(POSE_CHANNELS, dtype=np.float32)))
        self.change = torch.from_numpy(scale.change)
        self.random = random

    def __call__(self, moments: Moments) -> torch.Tensor:
        count, last = len(moments.frames), self.lengths[moments.recordings, None] - 1.001
        tempo = np.exp(self.random.uniform(-_TEMPO, _TEMPO, (count, 1)))
        reach = tempo * WORD_FRAMES / 2
        times = np.clip(moments.frames[:, None], reach, last - reach) + reach * np.linspace(-1, 1, WORD_FRAMES + 1)
        share, before = np.modf(np.clip(times, 0, last) + self.starts[moments.recordings, None])
        rows = torch.from_numpy(before).long().flatten()
        words = self.frames.index_select(0, rows)
        words.lerp_(self.frames.index_select(0, rows + 1), torch.from_numpy(share).float().view(-1, 1))
        words = words.view(count, WORD_FRAMES + 1, POSE_CHANNELS)

        mirrored = torch.randperm(count)[: count // 2]
        words[mirrored] = words[mirrored] @ self.mirror
        words[..., SHAPE_CHANNELS:] *= torch.from_numpy(tempo).float()[..., None]
        mean = words.mean(dim=1, keepdim=True)
        words.sub_(mean).mul_(torch.exp(_AMPLITUDE * torch.randn_like(mean)))
        words.add_(mean + _POSTURE * torch.randn_like(mean))
        inputs = torch.cat([words[:, 1:], words[..., :SHAPE_CHANNELS].diff(dim=1) / self.change], dim=2)
        return inputs.mul_(functional.dropout(torch.ones(count, 1, INPUT_CHANNELS), _DROPPED_CHANNELS))


def _contrastive_loss(first: torch.Tensor, second: torch.Tensor, same_recording: torch.Tensor) -> torch.Tensor:
    """InfoNCE in both directions. Other words of an anchor's own recording are not held against it."""
    scores = (first @ second.T / _TEMPERATURE).masked_fill(same_recording.fill_diagonal_(False), -1e4)
    targets = torch.arange(len(scores))
    return functional.cross_entropy(scores, targets) + functional.cross_entropy(scores.T, targets)


def train_encoder(
    recordings: list[np.ndarray],
    scale: PoseScale,
    pairs: DistantPairs | AdjacentOrWarpedPairs,
    random: np.random.Generator,
    progress: Callable[[float], None],
) -> tuple[Encoder, Projection]:
    """An encoder trained on each recording's (frames, 52) poses, and the head that its loss was measured through."""
    words = sum(word_count(len(poses)) for poses in recordings)
    batch = min(_BATCH, 16 * len(recordings))
    steps = max(20, round(_STEPS_PER_ROOT_WORD * np.sqrt(words * batch / _BATCH)))
    fast_halves = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    cut = _Cutter(recordings, scale, random)
    with torch.random.fork_rng():
        torch.manual_seed(random.integers(2**32))
        network = _Network()
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1)
        for step in range(steps):
            anchors, positives = pairs.draw(batch, random)
            inputs = cut(
                Moments(np.r_[anchors.recordings, positives.recordings], np.r_[anchors.frames, positives.frames])
            )
            with torch.autocast("cpu", torch.bfloat16, enabled=fast_halves):
                outputs = network(inputs)
            first, second = functional.normalize(outputs.float()).split(batch)
            if isinstance(pairs, DistantPairs):
                same_recording = torch.from_numpy(anchors.recordings[:, None] == positives.recordings)
                loss = _contrastive_loss(first, second, same_recording)
            else:
                loss = functional.triplet_margin_loss(first, second, second.roll(1, dims=0), margin=_MARGIN)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            progress(step / steps)
    return network.exported(scale)
