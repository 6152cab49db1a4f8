"""Training the encoders of motion and style words. This is the only module that imports torch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dance_museum.similarity.encoder import Encoder, Layer, PoseScale
from dance_museum.similarity.laban import MIRROR_ORDER
from dance_museum.similarity.pairs import AdjacentOrWarpedPairs, DistantPairs, Moments
from dance_museum.similarity.projection import Projection
from dance_museum.similarity.words import (
    POSE_CHANNELS,
    SHAPE_CHANNELS,
    WORD_FRAMES,
    WORD_STRIDE,
    mirror_poses,
    word_count,
)

# Kernel, stride and width of each layer. Those for motion see one word's 16 frames, and advance by a word's 4.
_MOTION_LAYERS = ((4, 2, 128), (3, 2, 128), (3, 1, 256))
_STYLE_LAYERS = ((1, 1, 256), (1, 1, 256))
_MOTION_INPUTS = POSE_CHANNELS + SHAPE_CHANNELS
_HEAD = 64
_BATCH = 256
_LEARNING_RATE = 4e-3
_TEMPERATURE = 0.1
_MARGIN = 0.2
# Steps grow more slowly than the words do: 400 for 4,000 words, 3,200 for 75,000.
_STEP_GROWTH = 0.72
_FEWEST_STEPS = 20

# How a word is varied, as spreads: of log tempo, of each channel's log amplitude, and of a lasting change of posture.
_TEMPO = 0.35
_AMPLITUDE = 0.2
_POSTURE = 0.2
_DROPPED_CHANNELS = 0.05
_STYLE_NOISE = 0.1

Pairs = DistantPairs | AdjacentOrWarpedPairs


class _Network(nn.Module):
    """Each convolution is a matrix product over unfolded frames, which a CPU does faster than torch's Conv1d."""

    def __init__(self, inputs: int, shapes: tuple[tuple[int, int, int], ...]) -> None:
        super().__init__()
        self.stages = []
        for kernel, stride, width in shapes:
            self.stages.append((kernel, stride, nn.Linear(kernel * inputs, width, bias=False), nn.BatchNorm1d(width)))
            inputs = width
        self.trained = nn.ModuleList(part for stage in self.stages for part in stage[2:])
        self.head = nn.Linear(inputs, _HEAD, bias=False)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        for kernel, stride, linear, norm in self.stages:
            patches = words.unfold(1, kernel, stride).transpose(2, 3).flatten(2).flatten(0, 1)
            words = functional.relu(norm(linear(patches))).unflatten(0, (len(words), -1))
        return self.head(words[:, 0])

    def exported(self) -> tuple[tuple[Layer, ...], Projection]:
        layers = []
        for kernel, stride, linear, norm in self.stages:
            fused = nn.utils.fuse_linear_bn_eval(linear.eval(), norm.eval())
            layers.append(Layer(kernel, stride, fused.weight.detach().numpy().T.copy(), fused.bias.detach().numpy()))
        axes = self.head.weight.detach().numpy().T.copy()
        return tuple(layers), Projection(np.zeros(len(axes), np.float32), axes)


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
        return inputs.mul_(functional.dropout(torch.ones(count, 1, _MOTION_INPUTS), _DROPPED_CHANNELS))


def _contrastive_loss(first: torch.Tensor, second: torch.Tensor, same_recording: torch.Tensor) -> torch.Tensor:
    """InfoNCE in both directions. Other words of an anchor's own recording are not held against it."""
    scores = (first @ second.T / _TEMPERATURE).masked_fill(same_recording.fill_diagonal_(False), -1e4)
    targets = torch.arange(len(scores))
    return functional.cross_entropy(scores, targets) + functional.cross_entropy(scores.T, targets)


def _trained(
    build: Callable[[], _Network],
    cut: Callable[[Moments], torch.Tensor],
    pairs: Pairs,
    random: np.random.Generator,
    progress: Callable[[float], None],
) -> tuple[tuple[Layer, ...], Projection]:
    batch = min(_BATCH, 16 * len(pairs.lengths))
    words = sum(map(word_count, pairs.lengths))
    steps = max(_FEWEST_STEPS, round((words * batch / _BATCH) ** _STEP_GROWTH))
    fast_halves = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.random.fork_rng():
        torch.manual_seed(random.integers(2**32))
        network = build()
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1)
        for step in range(steps):
            anchors, positives = pairs.draw(batch, random)
            recordings = np.concatenate([anchors.recordings, positives.recordings])
            moments = Moments(recordings, np.concatenate([anchors.frames, positives.frames]))
            inputs = cut(pairs.timeline.locate(moments))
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
    return network.exported()


def train_motion_encoder(
    recordings: list[np.ndarray],
    scale: PoseScale,
    pairs: Pairs,
    random: np.random.Generator,
    progress: Callable[[float], None],
) -> tuple[Encoder, Projection]:
    """An encoder trained on each stretch's (frames, 52) poses, and the head that its loss was measured through."""
    cut = _Cutter(recordings, scale, random)
    layers, head = _trained(lambda: _Network(_MOTION_INPUTS, _MOTION_LAYERS), cut, pairs, random, progress)
    return Encoder(scale, layers), head


def train_style_encoder(
    recordings: list[np.ndarray], pairs: Pairs, random: np.random.Generator, progress: Callable[[float], None]
) -> tuple[Layer, ...]:
    """Layers trained on each stretch's standardised style words, (words, 114)."""
    words, counts = np.concatenate(recordings), np.array([len(own) for own in recordings])
    starts = np.cumsum(counts) - counts

    def cut(moments: Moments) -> torch.Tensor:
        nearest = np.clip((moments.frames - WORD_FRAMES / 2) / WORD_STRIDE, 0, counts[moments.recordings] - 1)
        chosen = words[starts[moments.recordings] + nearest.round().astype(int)]
        mirrored = random.random(len(chosen)) < 0.5
        chosen[mirrored] = chosen[mirrored][:, MIRROR_ORDER]
        return torch.from_numpy(chosen[:, None]) + _STYLE_NOISE * torch.randn(len(chosen), 1, chosen.shape[1])

    return _trained(lambda: _Network(words.shape[1], _STYLE_LAYERS), cut, pairs, random, progress)[0]
