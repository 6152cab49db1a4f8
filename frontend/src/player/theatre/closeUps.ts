import { PerspectiveCamera, Scene, type WebGLRenderer } from "three";
import { FIELD_OF_VIEW, HAND_DISTANCE, type Orbit, towardsEye } from "../camera";
import { type Dancer, SIDES } from "../motion";
import { add, scaled, type Vector } from "../vectors";
import { Figure, type Sculpture } from "./figure";

/** A square of the canvas, in its pixels from the bottom left corner. */
export interface Inset {
  x: number;
  y: number;
  size: number;
}

/** A dancer's hands, each alone in an inset, and seen from where the visitor sees the dancer. */
export class CloseUps {
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, 4);
  private readonly hands: { figure: Figure; scene: Scene }[];

  constructor(sculpture: Sculpture) {
    this.hands = sculpture.hands.map((geometry) => {
      const figure = new Figure({ ...sculpture, geometry }, {});
      figure.uniforms.handOnly.value = 1;
      return { figure, scene: new Scene().add(figure.skin) };
    });
  }

  /** `insets` are the left hand's and the right hand's. One stays empty while its hand was not recorded. */
  draw(renderer: WebGLRenderer, insets: Inset[], dancer: Dancer, time: number, orbit: Orbit, colour: Vector) {
    const pose = dancer.pose(time);
    const place = (name: string) => pose.positions[dancer.motion.skeleton.names.indexOf(name)];
    renderer.setScissorTest(true);
    for (const [side, { x, y, size }] of insets.entries()) {
      const { figure, scene } = this.hands[side];
      figure.strike(pose, dancer.bends(time), colour, 0);
      figure.skin.visible = dancer.showsHand(time, side);
      const middle = add(scaled(place(`${SIDES[side]}_wrist`), 0.58), place(`${SIDES[side]}_hand_tip`), 0.42);
      this.camera.position.set(...add(middle, towardsEye(orbit), HAND_DISTANCE * pose.scale));
      this.camera.lookAt(...middle);
      renderer.setViewport(x, y, size, size);
      renderer.setScissor(x, y, size, size);
      renderer.render(scene, this.camera);
    }
    renderer.setScissorTest(false);
    renderer.setViewport(0, 0, renderer.domElement.width, renderer.domElement.height);
  }
}
