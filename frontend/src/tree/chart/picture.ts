import { type Camera, inSight, type Point, type Size } from "./camera";

export type Direction = "up" | "down" | "left" | "right";

export const ARROWS: Record<string, Direction> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};
export const HEADINGS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** Something that can be zoomed, and whose parts can be chosen by their keys. It knows nothing of the page. */
export interface Chart {
  size: Size;
  /** Pixels to one of the chart's units, when the whole is in view. */
  unit: number;
  mostZoom: number;
  /** The part to zoom towards when none is chosen, if the middle of the chart is bare. */
  entrance?: string;
  draw(camera: Camera, chosen: string[]): Picture;
  /** The camera from which a part can be read. */
  aim(key: string): Camera | undefined;
  step(key: string, direction: Direction): string | undefined;
}

export interface Ink {
  kind: string;
  colour: string;
  width: number;
  fill?: string;
  dash?: string;
  opacity?: number;
  transform?: string;
}

export interface Label extends Point {
  kind: "title" | "name" | "figure";
  text: string;
  anchor: "start" | "middle" | "end";
  /** Degrees. */
  turn?: number;
  /** A path for the text to follow. */
  along?: string;
  strong?: boolean;
  /** Of its kind's usual size. */
  scale?: number;
}

/** A part that can be pointed at. */
export interface Spot extends Point {
  key: string;
  radius: number;
}

interface Medallion extends Spot {
  colour: string;
  /** The rim is dashed. */
  hollow: boolean;
  /** By default, that of the recording which `key` names. */
  poster?: string;
}

export const FONT_SIZES = { title: 12, name: 15, figure: 10.5 };
const LETTER_WIDTH = 0.54;
const LAYERS = ["land", "ruler", "wedge", "band", "branch", "link", "path", "fork", "dot", "hollow", "chosen"];

export const pair = ({ x, y }: Point) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
export const textWidth = (text: string, kind: Label["kind"]) => text.length * FONT_SIZES[kind] * LETTER_WIDTH;

/** The text cut to a width in pixels, or nothing if too little of it would be left. Takes differ at their ends. */
export function shortened(text: string, kind: Label["kind"], room: number): string {
  const letters = [...text];
  const most = Math.floor(room / textWidth(" ", kind));
  if (letters.length <= most) return text;
  if (most < 5) return "";
  const tail = kind === "title" && most > 12 ? Math.floor(most / 3) : 0;
  const part = (from: number, to?: number) => letters.slice(from, to).join("").trim();
  return `${part(0, most - tail - 1)}…${part(letters.length - tail)}`;
}

/** What is drawn, in pixels. All lines of one ink are one path, so that thousands of them stay cheap. */
export class Picture {
  readonly labels: Label[] = [];
  readonly spots: Spot[] = [];
  readonly medallions: Medallion[] = [];
  private readonly paths = new Map<string, Ink & { path: string }>();
  private readonly taken: [left: number, top: number, right: number, bottom: number][] = [];

  constructor(readonly size: Size) {}

  get strokes() {
    return [...this.paths]
      .map(([key, stroke]) => ({ key, ...stroke }))
      .sort((first, second) => LAYERS.indexOf(first.kind) - LAYERS.indexOf(second.kind));
  }

  trace(ink: Ink, path: string) {
    const key = `${ink.kind} ${ink.colour} ${ink.width} ${ink.fill} ${ink.dash} ${ink.opacity}`;
    const stroke = this.paths.get(key);
    if (stroke) stroke.path += path;
    else this.paths.set(key, { ...ink, path });
  }

  /** The dot of motion that was not captured is hollow. */
  dot(at: Point, radius: number, colour: string, hollow = false) {
    const path = `M${pair(at)}h0`;
    this.trace({ kind: "dot", colour, width: 2 * radius }, path);
    if (hollow) this.trace({ kind: "hollow", colour: "var(--paper)", width: 1.1 * radius }, path);
  }

  encircle(at: Point, radius: number) {
    const half = (across: number) => `a${radius} ${radius} 0 1 0 ${across} 0`;
    const path = `M${pair({ x: at.x - radius, y: at.y })}${half(2 * radius)}${half(-2 * radius)}`;
    this.trace({ kind: "chosen", colour: "var(--accent)", width: 2 }, path);
  }

  /** Keeps later level labels off a square. */
  reserve({ x, y }: Point, radius: number) {
    this.taken.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /** Adds a level label if it is wholly in sight and covers no other. */
  offer(label: Label): boolean {
    const width = textWidth(label.text, label.kind);
    const left = label.x - { start: 0, middle: width / 2, end: width }[label.anchor];
    const [top, right, bottom] = [
      label.y - FONT_SIZES[label.kind] * 0.6,
      left + width,
      label.y + FONT_SIZES[label.kind] * 0.6,
    ];
    const free =
      label.text !== "" &&
      inSight({ x: left, y: top }, this.size) &&
      inSight({ x: right, y: bottom }, this.size) &&
      !this.taken.some((box) => left < box[2] && right > box[0] && top < box[3] && bottom > box[1]);
    if (free) {
      this.taken.push([left, top, right, bottom]);
      this.labels.push(label);
    }
    return free;
  }

  /** Offers a label on each side of a spot in turn. */
  offerBeside({ x, y, radius }: Point & { radius: number }, label: Pick<Label, "kind" | "text" | "strong">): boolean {
    const gap = radius + 4;
    return (
      this.offer({ ...label, x: x + gap, y, anchor: "start" }) ||
      this.offer({ ...label, x: x - gap, y, anchor: "end" }) ||
      this.offer({ ...label, x, y: y + gap + 7, anchor: "middle" }) ||
      this.offer({ ...label, x, y: y - gap - 7, anchor: "middle" })
    );
  }

  /** The spot whose edge is nearest to a point, if one is within reach. */
  spotAt({ x, y }: Point, reach: number): Spot | undefined {
    let found: Spot | undefined;
    let least = reach;
    for (const spot of this.spots) {
      const away = Math.hypot(spot.x - x, spot.y - y) - spot.radius;
      if (away < least) [found, least] = [spot, away];
    }
    return found;
  }
}

/** The nearest of the points that lie in a direction from one of them, preferring those straight ahead. */
export function nextToward(points: Point[], from: number, direction: Direction): number {
  const [east, south] = HEADINGS[direction];
  let [found, least] = [from, Number.POSITIVE_INFINITY];
  points.forEach((point, index) => {
    const [x, y] = [point.x - points[from].x, point.y - points[from].y];
    const ahead = x * east + y * south;
    const cost = ahead + 2 * Math.abs(x * south - y * east);
    // Dots on the very same place are visited in their order.
    const onward = cost === 0 && ahead === 0 ? Math.sign(index - from) === east + south : ahead > 0;
    if (onward && (cost < least || (cost === least && index < from))) [found, least] = [index, cost];
  });
  return found;
}
