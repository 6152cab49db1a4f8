import { BufferAttribute, BufferGeometry, DoubleSide, DynamicDrawUsage, Mesh, ShaderMaterial } from "three";
import type { Mark } from "../marks";
import { add, cross, scaled, type Vector } from "../vectors";
import { channels } from "./colours";

const MOST_CORNERS = 24_000;

const unit = (vector: Vector) => scaled(vector, 1 / (Math.hypot(...vector) || 1));

function circle(centre: Vector, across: Vector, up: Vector, radius: number): Vector[] {
  return Array.from({ length: 24 }, (_, index) => {
    const angle = (index / 12) * Math.PI;
    return add(add(centre, across, radius * Math.cos(angle)), up, radius * Math.sin(angle));
  });
}

/** Flat shapes in colour, redrawn each frame into one buffer. */
export class Ink {
  private readonly places = new BufferAttribute(new Float32Array(MOST_CORNERS * 3), 3).setUsage(DynamicDrawUsage);
  private readonly paints = new BufferAttribute(new Float32Array(MOST_CORNERS * 4), 4).setUsage(DynamicDrawUsage);
  private corners = 0;

  readonly mesh = new Mesh(
    new BufferGeometry().setAttribute("position", this.places).setAttribute("paint", this.paints),
    new ShaderMaterial({
      vertexShader: `attribute vec4 paint; varying vec4 shown;
        void main() { shown = paint; gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.); }`,
      fragmentShader: "varying vec4 shown; void main() { gl_FragColor = shown; }",
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    }),
  );

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = 3;
  }

  draw(marks: Mark[], eye: Vector) {
    this.corners = 0;
    for (const mark of marks) {
      const paint = [...channels(mark.colour), mark.opacity ?? 1];
      if (mark.kind === "area") {
        const outline = mark.points.map(([x, z]): Vector => [x, 0, z]);
        this.fill(outline, paint);
      } else if (mark.kind === "disc") {
        this.fill(circle([mark.at[0], 0, mark.at[1]], [1, 0, 0], [0, 0, 1], mark.radius), paint);
      } else if (mark.kind === "dot") {
        // Halfway to the eye and half the size, it looks the same but is in front of the body.
        const sight = add(eye, mark.at, -1);
        const across = unit(cross(sight, [0, 1, 0]));
        this.fill(circle(add(mark.at, sight, 0.5), across, unit(cross(sight, across)), mark.radius / 2), paint);
      } else if (mark.kind === "line") {
        this.ribbon(mark, paint, eye);
      }
    }
    this.mesh.visible = this.corners > 0;
    this.mesh.geometry.setDrawRange(0, this.corners);
    for (const attribute of this.corners ? [this.places, this.paints] : []) {
      attribute.addUpdateRange(0, this.corners * attribute.itemSize);
      attribute.needsUpdate = true;
    }
  }

  private corner(place: Vector, paint: number[]) {
    if (this.corners === MOST_CORNERS) return;
    this.places.set(place, this.corners * 3);
    this.paints.set(paint, this.corners++ * 4);
  }

  private fill(outline: Vector[], paint: number[]) {
    for (let index = 2; index < outline.length; index++) {
      for (const corner of [0, index - 1, index]) this.corner(outline[corner], paint);
    }
  }

  /** A strip that faces the eye. A tapered one grows from nothing at its first point. */
  private ribbon({ points, width, taper }: Mark & { kind: "line" }, [r, g, b, opacity]: number[], eye: Vector) {
    const edges = points.flatMap((point, index) => {
      const heading = add(points[index + 1] ?? point, points[index - 1] ?? point, -1);
      const sideways = unit(cross(heading, add(eye, point, -1)));
      const share = taper ? index / (points.length - 1) : 1;
      const paint = [r, g, b, opacity * share];
      return [-0.5, 0.5].map((side) => ({ place: add(point, sideways, side * width * Math.sqrt(share)), paint }));
    });
    for (let index = 2; index < edges.length; index++) {
      for (const { place, paint } of edges.slice(index - 2, index + 1)) this.corner(place, paint);
    }
  }
}
