import { PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { FIELD_OF_VIEW, followed, frame, type Orbit, type Subject } from "../camera";
import type { Mark, Overlay } from "../marks";
import { type Dancer, onStage } from "../motion";
import { add, clamp, scaled, type Vector } from "../vectors";
import { CloseUps, type Inset } from "./closeUps";
import { channels, GROUND, TRAIL } from "./colours";
import { Figure, MOST_GLOWS, readSculpture, type Sculpture } from "./figure";
import { Floor } from "./floor";
import { Ink } from "./ink";

export interface Picture {
  cast: Dancer[];
  colours: string[];
  time: number;
  orbit: Orbit;
  /** What to keep in view, if the camera is not to follow the dancers. */
  fixedOn?: Subject;
  trails?: boolean;
  ghosts?: boolean;
  overlay?: Overlay;
  /** Where to show the first dancer's left and right hand close up. */
  insets?: Inset[];
  width: number;
  height: number;
}

const GHOST_SECONDS = 0.25;
const GHOSTS = 4;
const TRAIL_SECONDS = 1.25;
const TRAILED = ["left_hand_tip", "right_hand_tip", "left_toe_tip", "right_toe_tip"];

/** A group shares out so many ghosts and seconds of trail, so that drawing it stays quick and its picture clear. */
const ALL_GHOSTS = 24;
const ALL_TRAIL_SECONDS = 20;

function trails(dancer: Dancer, time: number, dancers: number): Mark[] {
  const seconds = Math.min(TRAIL_SECONDS, ALL_TRAIL_SECONDS / dancers);
  const { frameRate, skeleton } = dancer.motion;
  const first = Math.ceil(Math.max(0, dancer.entry, time - seconds) * frameRate);
  const times = Array.from({ length: Math.max(0, Math.ceil(time * frameRate) - first) }, (_, index) => first + index);
  const poses = [...times.map((each) => each / frameRate), time].map((each) => dancer.pose(each).positions);
  return TRAILED.map((name) => {
    const path = poses.map((positions) => positions[skeleton.names.indexOf(name)]);
    const points = dancers > 4 ? path : rounded(rounded(path));
    return { kind: "line", points, width: 0.014, colour: TRAIL, opacity: 0.9, taper: true };
  });
}

/** Chaikin's corner cutting: a quick hand moves far between two frames. */
function rounded(path: Vector[]): Vector[] {
  const cuts = path.slice(1).flatMap((to, index) => [0.25, 0.75].map((t) => add(scaled(path[index], 1 - t), to, t)));
  return [path[0], ...cuts, path[path.length - 1]];
}

/** A canvas that draws dancers. It owns every GPU object, and none of them depends on the dance. */
export class Theatre {
  private readonly renderer = new WebGLRenderer({ antialias: true });
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.2, 400);
  private readonly floor = new Floor();
  private readonly ink = new Ink();
  private readonly scene = new Scene().add(this.floor.boards, this.ink.mesh);
  private readonly figures: Figure[] = [];
  private readonly sculpture: Sculpture;
  private readonly closeUps: CloseUps;
  readonly canvas = this.renderer.domElement;

  constructor(sculpture: ArrayBuffer) {
    this.sculpture = readSculpture(sculpture);
    this.closeUps = new CloseUps(this.sculpture);
  }

  draw({ cast, colours, time, orbit, fixedOn, width, height, ...shown }: Picture) {
    for (const { skin, shadow } of this.figures) skin.visible = shadow.visible = false;
    const colourOf = (dancer: Dancer) => channels(colours[cast.indexOf(dancer)]);
    const present = onStage(cast, time);
    const poses = present.map((dancer) => dancer.pose(time));
    let used = 0;
    for (const [index, dancer] of present.entries()) {
      this.figure(used++).strike(poses[index], dancer.bends(time), colourOf(dancer), 0);
    }
    const ghosts = shown.ghosts ? clamp(ALL_GHOSTS / present.length, 1, GHOSTS) : 0;
    for (let age = 1; age <= ghosts && age * GHOST_SECONDS <= time; age++) {
      const then = time - age * GHOST_SECONDS;
      for (const dancer of onStage(present, then)) {
        this.figure(used++).strike(dancer.pose(then), dancer.bends(then), colourOf(dancer), 0.55 * 0.74 ** age);
      }
    }

    const marks = shown.overlay?.(time, poses[0]) ?? [];
    const glows = marks.filter((mark) => mark.kind === "glow").slice(0, MOST_GLOWS);
    for (const [slot, { joint, colour, opacity = 1 }] of glows.entries()) {
      const place = poses[0].positions[cast[0].motion.skeleton.names.indexOf(joint)];
      if (place) this.figures[0].glow(slot, place, channels(colour), opacity);
    }

    const dancers = followed(cast, time);
    const { eye, target, halfWidth } = frame(fixedOn ?? dancers, orbit, width / height);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.camera.position.set(...eye);
    this.camera.lookAt(...target);
    this.ink.draw(
      [...marks, ...(shown.trails ? present.flatMap((dancer) => trails(dancer, time, present.length)) : [])],
      eye,
    );

    if (this.canvas.width !== width || this.canvas.height !== height) this.renderer.setSize(width, height, false);
    this.floor.light(this.renderer, dancers, orbit.turn, halfWidth);
    this.renderer.setClearColor(GROUND);
    this.renderer.render(this.scene, this.camera);
    if (shown.insets) this.closeUps.draw(this.renderer, shown.insets, cast[0], time, orbit, colourOf(cast[0]));
  }

  close() {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private figure(index: number): Figure {
    if (!this.figures[index]) {
      const figure = new Figure(this.sculpture, this.floor.uniforms);
      this.figures.push(figure);
      this.scene.add(figure.skin);
      this.floor.casters.add(figure.shadow);
    }
    return this.figures[index];
  }
}
