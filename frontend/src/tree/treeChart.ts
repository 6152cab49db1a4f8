import { scaleLinear } from "d3-scale";
import { count } from "../design/format";
import { type Branching, leadingCodes, type Slots } from "./branching";
import { inSight, type Size } from "./chart/camera";
import { type Chart, type Direction, Picture, pair } from "./chart/picture";
import { type Colouring, lookAt, MIXED, prevailingColour } from "./exhibits";
import { depthByLevel, type Frame, medallionRadius, radial, rectangular } from "./shapes";

/** An edge is dashed when a smaller share of its quartets than this agree with it. */
export const WEAK_SUPPORT = 0.7;
/** A branch narrower than this many pixels is drawn as one line. */
const FINEST = 4;

export interface TreeOptions {
  layout: "radial" | "rectangular" | "dendrogram";
  /** Write each fork's quartet support beside it. */
  support?: boolean;
  /** For a file that stands alone: no posters, and studies and estimates marked in words. */
  printed?: boolean;
}

interface Scene extends TreeOptions {
  tree: Branching;
  colouring: Colouring;
  slots: Slots;
  frame: Frame;
  picture: Picture;
  chosen: (number | undefined)[];
  /** The medallions' radius, or 0 where tips are dots. */
  medallion: number;
  depthOf(node: number): number;
  colourOf(node: number): string;
  isPure(node: number): boolean;
}

export function treeChart(
  tree: Branching,
  slots: Slots,
  colouring: Colouring,
  options: TreeOptions,
  size: Size,
): Chart {
  const tips = slots.tips.length;
  const shape = (options.layout === "radial" ? radial : rectangular)(tips, size, options.printed);
  const { leading, pure } = leadingCodes(tree, colouring.codes);
  const { heights } = tree.view;
  const highest = heights.reduce((most, height) => Math.max(most, height), 0) || 1;
  const named = tree.named();
  return {
    size,
    unit: shape.unit,
    mostZoom: shape.mostZoom,
    entrance: options.layout === "radial" ? tree.keyOf(slots.tips[tips >> 2]) : undefined,
    aim(key) {
      const node = tree.nodeOf(key);
      return node === undefined ? node : shape.aim(slots.starts[node] + slots.spans[node] / 2, slots.spans[node]);
    },
    step: (key, direction) => tree.keyOf(stepFrom(tree, slots, tree.nodeOf(key), direction)),
    draw(camera, keys) {
      const frame = shape.seenFrom(camera);
      const medallion = options.printed ? 0 : medallionRadius(frame.pitch);
      const reach = Math.max(0, frame.reach - medallion);
      const byLevel = depthByLevel(reach, slots.levels[0]);
      const measured = options.layout === "dendrogram";
      const scene: Scene = {
        ...options,
        tree,
        colouring,
        slots,
        frame,
        medallion,
        picture: new Picture(size),
        chosen: keys.map((key) => tree.nodeOf(key)),
        depthOf(node) {
          const level = slots.levels[node];
          return level && medallion + (measured ? (reach * heights[node]) / highest : byLevel(level));
        },
        colourOf: (node) => colouring.categories[leading[node]].colour,
        isPure: (node) => pure[node] === 1,
      };
      if (measured && slots.levels[0]) drawRuler(scene, highest, reach);
      const forks = drawBranches(scene);
      drawNames(scene, named);
      drawForks(scene, forks);
      drawChosen(scene);
      return scene.picture;
    },
  };
}

/** Up and down go from tip to tip; left goes towards the root, and right away from it. */
function stepFrom(tree: Branching, slots: Slots, node: number | undefined, direction: Direction): number {
  if (node === undefined) return slots.tips[0];
  if (direction === "left") return Math.max(0, tree.parents[node]);
  if (direction === "right") return slots.levels[node] ? node + 1 : node;
  const slot = slots.starts[node] + (direction === "up" ? -1 : slots.spans[node]);
  return slots.tips.at(slot % slots.tips.length) as number;
}

function edgePath({ tree, slots: { middles }, frame, depthOf }: Scene, node: number, depth = depthOf(node)): string {
  const parent = tree.parents[node];
  const from = depthOf(parent);
  const turn = frame.across(middles[parent], middles[node], from);
  return `M${pair(frame.at(middles[parent], from))}${turn}L${pair(frame.at(middles[node], depth))}`;
}

/** Draws what is in sight and wide enough to see, so the work is bounded by the window. Returns the open forks. */
function drawBranches(scene: Scene): number[] {
  const { tree, slots, frame, picture } = scene;
  const width = frame.pitch < 3 ? 1 : frame.pitch < 20 ? 1.4 : 2;
  const forks = [];
  let lastDrawn = Number.NEGATIVE_INFINITY;
  for (let node = 0; node < tree.parents.length; ) {
    const [start, span] = [slots.starts[node], slots.spans[node]];
    const seen = frame.sees(start, start + span);
    const last = span === 1 || span * frame.pitch < FINEST;
    const hidden = seen && last && (slots.middles[node] - lastDrawn) * frame.pitch < 1 && !slots.folded.has(node);
    if (node && !hidden) {
      const colour = scene.isPure(node) || last ? scene.colourOf(node) : MIXED;
      const weak = !last && (tree.view.support[node] ?? 1) < WEAK_SUPPORT;
      const path = edgePath(scene, node, last ? 0 : undefined);
      picture.trace({ kind: "branch", colour, width, dash: weak ? "2 5" : undefined }, path);
    }
    if (seen && last && !hidden) {
      drawTip(scene, node);
      lastDrawn = slots.middles[node];
    }
    if (seen && !last) forks.push(node++);
    else node = tree.ends[node];
  }
  return forks;
}

function drawTip(scene: Scene, node: number) {
  const { tree, slots, frame, picture, medallion } = scene;
  const exhibits = tree.view.recordings;
  const [slot, row, colour] = [slots.middles[node], tree.rows[node], scene.colourOf(node)];
  const at = frame.at(slot, 0);
  if (!inSight(at, picture.size, 60)) return;
  const folded = slots.folded.has(node);
  const radius = medallion || Math.min(5, Math.max(2, Math.round(frame.pitch * 0.9) / 2));
  // A bundle too fine to part stands for its first tip.
  const key = tree.keyOf(slots.tips[slots.starts[node]]);
  const look = lookAt(exhibits, row);
  const mark = exhibits.synthetic[row] ? " (synthetic)" : " (estimated)";
  let text = exhibits.titles[row] + (scene.printed && look.hollow ? mark : "");
  if (folded) {
    const [half, length] = [Math.min(Math.max(frame.pitch * 0.42, 4), 11) / frame.pitch, Math.max(radius, 9)];
    const corners = [frame.at(slot, length), frame.at(slot - half, -length), frame.at(slot + half, -length)];
    picture.trace({ kind: "wedge", colour, fill: colour, width: 1 }, `M${corners.map(pair).join("L")}Z`);
    text = `${tree.view.names[node] ?? "Branch"} (${tree.sizeOf(node).toLocaleString("en")})`;
  } else if (medallion) {
    picture.medallions.push({ key, ...at, radius, colour, ...look });
  } else {
    picture.dot(at, radius, colour, look.hollow);
  }
  picture.spots.push({ key, ...at, radius });
  if (frame.titled) {
    picture.reserve(at, radius);
    const title = frame.title(text, slot, Math.max(radius, folded ? 9 : 0) + 7);
    picture.labels.push({ ...title, strong: scene.chosen.includes(node) });
  } else if (folded) {
    picture.offer(frame.name(text, slot, slot, medallion + 16));
  }
}

/** From afar, names stand beyond the tips. Once titles need that room, they move to their forks. */
function drawNames(scene: Scene, named: number[]) {
  const { tree, slots, frame, picture } = scene;
  const banded: number[] = [];
  for (const node of named) {
    const [start, span, text] = [slots.starts[node], slots.spans[node], tree.view.names[node]];
    if (span < 2 || span * frame.pitch < 12 || !frame.sees(start, start + span)) continue;
    if (frame.titled) {
      // Near the root of a circle there is no room for words.
      if (scene.layout === "radial" && frame.reach - scene.depthOf(node) < 160) continue;
      const fork = frame.at(slots.middles[node], scene.depthOf(node));
      const inward = frame.at(slots.middles[node], scene.depthOf(node) + 10);
      const anchor = inward.x > fork.x + 3 ? "start" : inward.x < fork.x - 3 ? "end" : "middle";
      picture.offer({ kind: "name", text, x: inward.x, y: inward.y + (inward.y > fork.y ? 6 : -10), anchor });
    } else if (!banded.some((fork) => tree.holds(fork, node)) && !isVague(scene, node, named)) {
      banded.push(node);
      const [from, to] = [start + 2.5 / frame.pitch, start + span - 2.5 / frame.pitch];
      const colour = prevailingColour(scene.colouring, tree.rows[node], tree.sizeOf(node));
      const depth = -scene.medallion - 11;
      picture.trace(
        { kind: "band", colour, width: 2.5 },
        `M${pair(frame.at(from, depth))}${frame.across(from, to, depth)}`,
      );
      const label = frame.name(text, ...frame.nearPart(from, to), 6 - depth);
      // A sliver of a dance that is already named would crowd out a dance that is not.
      const repeated = span * frame.pitch < 45 && picture.labels.some((other) => other.text === text);
      if (label.along) picture.labels.push(label);
      else if (!repeated) picture.offer(label);
    }
  }
}

/** Whether the named branches inside one, as far as they are wide enough to label, cover most of it. */
function isVague({ tree, slots, frame }: Scene, fork: number, named: number[]): boolean {
  if (tree.isOneDance(fork)) return false;
  const inner = named.filter(
    (node) => node !== fork && tree.holds(fork, node) && slots.spans[node] * frame.pitch >= 12,
  );
  return tree.leavesIn(inner) > tree.sizeOf(fork) / 2;
}

function drawForks(scene: Scene, forks: number[]) {
  const { tree, slots, frame, picture } = scene;
  for (const node of forks) {
    const at = frame.at(slots.middles[node], scene.depthOf(node));
    if (slots.spans[node] * frame.pitch < 24 || !inSight(at, picture.size)) continue;
    picture.trace(
      { kind: "fork", colour: scene.isPure(node) ? scene.colourOf(node) : MIXED, width: 5 },
      `M${pair(at)}h0`,
    );
    picture.spots.push({ key: tree.keyOf(node), ...at, radius: 2.5 });
    const support = tree.view.support[node];
    if (scene.support && support !== null) {
      picture.offerBeside({ ...at, radius: 2 }, { kind: "figure", text: `${Math.round(support * 100)}%` });
    }
  }
}

function drawChosen(scene: Scene) {
  const { tree, slots, frame, picture, chosen } = scene;
  const [first, second] = chosen;
  if (first === undefined) return;
  const ink = { kind: "path", colour: second === undefined ? "var(--accent)" : "var(--ink)", width: 3 };
  for (const node of tree.edgesBetween(first, second ?? 0)) picture.trace(ink, edgePath(scene, node));
  for (const node of chosen) {
    if (node === undefined) continue;
    const radius = slots.levels[node] ? 3 : scene.medallion || 5;
    picture.encircle(frame.at(slots.middles[node], scene.depthOf(node)), radius + 4);
  }
  if (slots.levels[first]) {
    const [from, to] = [slots.starts[first], slots.starts[first] + slots.spans[first]];
    const [inner, outer] = [scene.depthOf(first), -scene.medallion - 7];
    const side = (one: number, other: number, depth: number) =>
      pair(frame.at(one, depth)) + frame.across(one, other, depth);
    const wash = { kind: "wedge", colour: "none", fill: "var(--accent)", width: 0, opacity: 0.09 };
    picture.trace(wash, `M${side(from, to, outer)}L${side(to, from, inner)}Z`);
  }
}

function drawRuler({ frame, picture, medallion }: Scene, highest: number, reach: number) {
  const scale = scaleLinear([0, highest], [medallion, medallion + reach]);
  const wanted = Math.max(2, reach / 80);
  for (const tick of scale.ticks(wanted)) {
    const { x } = frame.at(0, scale(tick));
    picture.trace({ kind: "ruler", colour: "var(--line)", width: 1 }, `M${pair({ x, y: 22 })}V${picture.size.height}`);
    picture.offer({ kind: "figure", text: scale.tickFormat(wanted)(tick), x, y: 12, anchor: "middle" });
  }
  picture.offer({ kind: "figure", text: "Distance", x: frame.at(0, -24).x, y: 12, anchor: "start" });
}

export function describeBranch(tree: Branching, fork: number): string {
  const support = tree.view.support[fork];
  const agreement = support === null ? "" : ` · ${Math.round(support * 100)}% quartet support`;
  return count(tree.sizeOf(fork), "performance") + agreement;
}
