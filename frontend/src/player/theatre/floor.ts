import {
  Camera,
  CircleGeometry,
  Mesh,
  PlaneGeometry,
  Scene,
  ShaderMaterial,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { Subject } from "../camera";
import { channels, GROUND, POOL } from "./colours";

const SHADOW_PIXELS = 192;

const blurVertex = /* glsl */ `
  varying vec2 at;
  void main() { at = uv; gl_Position = vec4(position, 1.); }`;

const blurFragment = /* glsl */ `
  uniform sampler2D sharp;
  varying vec2 at;

  void main() {
    float sum = 0.;
    for (float x = -1.5; x < 2.; x++) for (float y = -1.5; y < 2.; y++) {
      sum += (2.5 - abs(x)) * (2.5 - abs(y)) * textureLod(sharp, at + vec2(x, y) * 1.7 / ${SHADOW_PIXELS}., 0.).r;
    }
    gl_FragColor = vec4(sum / 36.);
  }`;

const floorVertex = /* glsl */ `
  varying vec2 place, fromCentre;

  void main() {
    vec4 world = modelMatrix * vec4(position, 1.);
    place = world.xz;
    fromCentre = position.xz;
    gl_Position = projectionMatrix * viewMatrix * world;
  }`;

// The boards stay put while the pool of light follows, which is how the eye can tell that the dancer travels.
const floorFragment = /* glsl */ `
  uniform sampler2D shadow;
  uniform vec3 patchOfFloor, ground, pool;
  varying vec2 place, fromCentre;

  float noise(vec2 at) { return fract(52.98 * fract(dot(at, vec2(.0671, .00584)))); }

  void main() {
    float across = (place.x * .8 + place.y * .6) / .19;
    float along = (place.y * .8 - place.x * .6) / 1.7 + floor(across) * .382;
    float blur = fwidth(across);
    float seam = smoothstep(.485 - blur, .5, abs(fract(across) - .5)) / (1. + 9. * blur);
    float board = noise(vec2(floor(across) * 37., floor(along) * 113.)) - .5;
    float wood = 1. + .1 * board / (1. + 6. * blur) - .3 * seam;
    float light = max(1. - dot(fromCentre, fromCentre), 0.);
    vec2 onPatch = (place - patchOfFloor.xy) / patchOfFloor.z * .5 + .5;
    float shade = min(1.25 * textureLod(shadow, onPatch, 0.).r, 1.);
    vec3 lit = mix(ground, pool * wood, light * light * light);
    gl_FragColor = vec4(mix(lit, ground * .75, shade * min(2. * light, 1.)) + (noise(gl_FragCoord.xy) - .5) * light / 128., 1.);
  }`;

/** A pool of light on boards, and the soft shadows that fall in it. */
export class Floor {
  /** The figures' shadows are added here. */
  readonly casters = new Scene();
  /** What a shadow needs to know: the square that shadows are drawn in (x, z, half its side), and how they slant. */
  readonly uniforms = { patchOfFloor: { value: [0, 0, 1] }, slant: { value: [0, 0] } };

  private readonly sharp = new WebGLRenderTarget(SHADOW_PIXELS, SHADOW_PIXELS, { depthBuffer: false });
  private readonly soft = this.sharp.clone();
  private readonly flat = new Camera();
  private readonly blur = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      vertexShader: blurVertex,
      fragmentShader: blurFragment,
      uniforms: { sharp: { value: this.sharp.texture } },
    }),
  );

  readonly boards = new Mesh(
    new CircleGeometry(1, 24).rotateX(-Math.PI / 2),
    new ShaderMaterial({
      vertexShader: floorVertex,
      fragmentShader: floorFragment,
      depthWrite: false,
      uniforms: {
        ...this.uniforms,
        shadow: { value: this.soft.texture },
        ground: { value: channels(GROUND) },
        pool: { value: channels(POOL) },
      },
    }),
  );

  /**
   * Lights the floor under the dancers, from the left of a camera that stands `turn` radians round from +Z. The pool
   * fades out within `halfWidth`, so that the picture has no visible edge.
   */
  light(renderer: WebGLRenderer, { centre, spread }: Subject, turn: number, halfWidth: number) {
    const slant = [0.5 * Math.sin(turn + 2.1), 0.5 * Math.cos(turn + 2.1)];
    this.uniforms.slant.value = slant;
    this.uniforms.patchOfFloor.value = [centre[0] + slant[0], centre[2] + slant[1], 2.3 + spread];
    this.boards.position.set(centre[0], 0, centre[2]);
    this.boards.scale.setScalar(Math.min(2.8 + spread + Math.max(0, spread - 1), 1.22 * halfWidth));

    renderer.setClearColor(0);
    renderer.setRenderTarget(this.sharp);
    renderer.render(this.casters, this.flat);
    renderer.setRenderTarget(this.soft);
    renderer.render(this.blur, this.flat);
    renderer.setRenderTarget(null);
  }
}
