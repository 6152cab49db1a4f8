import type { Schemas } from "../api/client";

/** A binary tree in preorder, as the server sends it. A branch is the run of nodes from its own to its end. */
export class Branching {
  readonly parents: number[];
  readonly ends: Int32Array;
  /** How many leaves come before each node, which for a leaf is its row among the recordings. */
  readonly rows: Int32Array;
  private readonly dances: Set<string>;
  private readonly leaves = new Map<string, number>();

  constructor(readonly view: Schemas["TreeView"]) {
    const { parents } = view;
    this.parents = parents;
    this.dances = new Set(view.recordings.dance.choices.map(({ label }) => label));
    this.ends = Int32Array.from(parents, (_, node) => node + 1);
    for (let node = parents.length - 1; node > 0; node--) {
      this.ends[parents[node]] = Math.max(this.ends[parents[node]], this.ends[node]);
    }
    this.rows = new Int32Array(parents.length);
    for (let node = 0, row = 0; node < parents.length; node++) {
      this.rows[node] = row;
      if (this.isLeaf(node)) this.leaves.set(view.recordings.ids[row++], node);
    }
  }

  isLeaf = (node: number) => this.ends[node] === node + 1;
  sizeOf = (node: number) => (this.ends[node] - node + 1) / 2;
  childrenOf = (fork: number) => [fork + 1, this.ends[fork + 1]];
  holds = (branch: number, node: number) => branch <= node && node < this.ends[branch];

  /** A leaf's id, or a fork's first and last leaves' ids, so that an address outlives a rebuilding of the tree. */
  keyOf(node: number): string {
    const { ids } = this.view.recordings;
    const row = this.rows[node];
    return this.isLeaf(node) ? ids[row] : `${ids[row]}.${ids[row + this.sizeOf(node) - 1]}`;
  }

  nodeOf(key: string): number | undefined {
    const [first, last = first] = key.split(".");
    const [one, other] = [this.leaves.get(first), this.leaves.get(last)];
    return one === undefined || other === undefined ? undefined : this.commonFork(one, other);
  }

  commonFork(one: number, other: number): number {
    let fork = one;
    while (!this.holds(fork, other)) fork = this.parents[fork];
    return fork;
  }

  /** The nodes whose edges lead from one node to another. Their number is the degrees of separation. */
  edgesBetween(one: number, other: number): number[] {
    const fork = this.commonFork(one, other);
    return [one, other].flatMap((start) => {
      const climbed = [];
      for (let node = start; node !== fork; node = this.parents[node]) climbed.push(node);
      return climbed;
    });
  }

  /** The name of the smallest named branch that holds a node. */
  nameAround(node: number): string | undefined {
    for (let fork = node; fork >= 0; fork = this.parents[fork])
      if (fork in this.view.names) return this.view.names[fork];
  }

  /** How many leaves lie in any of these branches. */
  leavesIn(forks: number[]): number {
    let [leaves, end] = [0, 0];
    for (const fork of forks.toSorted((one, other) => one - other)) {
      if (fork >= end) [leaves, end] = [leaves + this.sizeOf(fork), this.ends[fork]];
    }
    return leaves;
  }

  isOneDance(fork: number): boolean {
    return this.dances.has(this.view.names[fork]);
  }

  /** The named branches, the largest first. */
  named(): number[] {
    return Object.keys(this.view.names)
      .map(Number)
      .sort((one, other) => this.sizeOf(other) - this.sizeOf(one));
  }
}

/** The tips (leaves and folded branches) in a row, each one slot wide. Nodes inside a folded branch have no span. */
export interface Slots {
  tips: number[];
  folded: Set<number>;
  starts: Int32Array;
  spans: Int32Array;
  /** In slots: a tip is in the middle of its own, and a fork halfway between its children. */
  middles: Float64Array;
  /** The most edges from each node down to a tip. */
  levels: Int32Array;
}

/** A branch is not folded if that would hide one of the nodes in `shown`. */
export function slotsOf(tree: Branching, closed: number[] = [], shown: number[] = []): Slots {
  const hides = (fork: number) => shown.some((node) => node !== fork && tree.holds(fork, node));
  const folded = new Set(closed.filter((fork) => !tree.isLeaf(fork) && !hides(fork)));
  const count = tree.parents.length;
  const [starts, spans, levels] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
  const middles = new Float64Array(count);
  const [tips, forks]: number[][] = [[], []];
  for (let node = 0; node < count; ) {
    starts[node] = tips.length;
    if (tree.isLeaf(node) || folded.has(node)) {
      spans[node] = 1;
      middles[node] = tips.push(node) - 0.5;
      node = tree.ends[node];
    } else {
      forks.push(node++);
    }
  }
  for (const fork of forks.reverse()) {
    const [first, second] = tree.childrenOf(fork);
    spans[fork] = spans[first] + spans[second];
    middles[fork] = (middles[first] + middles[second]) / 2;
    levels[fork] = 1 + Math.max(levels[first], levels[second]);
  }
  return { tips, folded, starts, spans, middles, levels };
}

/** For each node: whether all of its leaves have one code, and the code that leads among them (Boyer and Moore). */
export function leadingCodes(tree: Branching, codes: number[]) {
  const count = tree.parents.length;
  const [leading, lead, pure] = [new Int32Array(count), new Int32Array(count), new Uint8Array(count)];
  for (let node = count - 1; node >= 0; node--) {
    if (tree.isLeaf(node)) {
      leading[node] = codes[tree.rows[node]];
      lead[node] = 1;
    } else {
      const [first, second] = tree.childrenOf(node);
      leading[node] = leading[lead[first] >= lead[second] ? first : second];
      lead[node] = Math.abs(lead[first] + (leading[first] === leading[second] ? 1 : -1) * lead[second]);
    }
    pure[node] = Number(lead[node] === tree.sizeOf(node));
  }
  return { leading, pure };
}
