import { BufferAttribute, BufferGeometry, CustomBlending, MaxEquation, Mesh, ShaderMaterial } from "three";
import { type Fingers, type Pose, withFingers } from "../motion";
import { unpack } from "../packing";
import { add, multiply, type Quaternion, rotate, scaled, type Vector } from "../vectors";

/** The skin that backend/dance_museum/figure/sculpture.py models, and the stance in which it was modelled. */
export interface Sculpture {
  geometry: BufferGeometry;
  rough: BufferGeometry;
  /** The left and the right hand alone, each with a part of its forearm. */
  hands: BufferGeometry[];
  stance: { positions: number[]; rotations: number[]; fingers: Fingers };
}

/** Metres from the midline, in the stance, between which a forearm fades in when its hand is shown alone. */
const CUFF = [0.515, 0.565];

export function readSculpture(buffer: ArrayBuffer): Sculpture {
  const { header, take } = unpack<Sculpture["stance"] & Record<"vertices" | "triangles" | "shadowTriangles", number>>(
    buffer,
  );
  const parts = Array.from({ length: 4 }, () => new BufferGeometry());
  const [geometry, rough, ...hands] = parts;
  const attributes = [
    ["position", 3, 1 / 4000],
    ["normal", 3, 1 / 100],
    ["openness", 1, 1 / 50],
    ["joints", 4, 1],
    ["weights", 4, 1 / 100],
  ] as const;
  for (const [name, size, step] of attributes) {
    const attribute = new BufferAttribute(take(header.vertices, size, step), size);
    for (const part of parts) part.setAttribute(name, attribute);
  }
  const corners = Uint16Array.from(take(header.triangles, 3));
  geometry.setIndex(new BufferAttribute(corners, 1));
  rough.setIndex(new BufferAttribute(Uint16Array.from(take(header.shadowTriangles, 3)), 1));
  for (const [side, sign] of [1, -1].entries()) {
    const outward = (corner: number) => sign * geometry.attributes.position.getX(corners[corner - (corner % 3)]);
    const own = corners.filter((_, corner) => outward(corner) > CUFF[0] - 0.02);
    hands[side].setIndex(new BufferAttribute(own, 1));
  }
  return { geometry, rough, hands, stance: header };
}

export const MOST_GLOWS = 4;

// Dual quaternion skinning (Kavan et al. 2008): unlike blended matrices, it keeps a twisted limb's volume.
const skinning = (joints: number) => /* glsl */ `
  attribute vec4 joints, weights;
  uniform vec4 turns[${joints}], shifts[${joints}];
  uniform float size;

  vec3 turned(vec4 turn, vec3 v) { return v + 2. * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

  vec3 skinned(out vec4 turn) {
    ivec4 j = ivec4(joints);
    mat4 own = mat4(turns[j.x], turns[j.y], turns[j.z], turns[j.w]);
    vec4 shares = weights * (step(0., own[0] * own) * 2. - 1.);
    turn = own * shares;
    vec4 shift = mat4(shifts[j.x], shifts[j.y], shifts[j.z], shifts[j.w]) * shares / length(turn);
    turn = normalize(turn);
    vec3 moved = 2. * (turn.w * shift.xyz - shift.w * turn.xyz + cross(turn.xyz, shift.xyz));
    return (modelMatrix * vec4(size * (turned(turn, position) + moved), 1.)).xyz;
  }`;

const skinVertex = /* glsl */ `
  attribute float openness;
  uniform vec3 colour, glowColours[${MOST_GLOWS}];
  uniform vec4 glows[${MOST_GLOWS}];
  uniform float handOnly;
  varying vec3 facing, tint;
  varying float shelter, solid;

  void main() {
    vec4 turn;
    vec3 place = skinned(turn);
    facing = mat3(viewMatrix) * turned(turn, normal);
    shelter = mix(.45, 1., openness) * mix(.7, 1., smoothstep(-.1, 1.2, place.y));
    solid = mix(1., smoothstep(${CUFF[0]}, ${CUFF[1]}, abs(position.x)), handOnly);
    tint = colour;
    for (int i = 0; i < ${MOST_GLOWS}; i++) {
      tint = mix(tint, glowColours[i], glows[i].w * (1. - smoothstep(.09, .24, distance(place, glows[i].xyz))));
    }
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
  }`;

// The lamps travel with the camera, so the figure is well modelled from every side.
const skinFragment = /* glsl */ `
  uniform float ghost;
  varying vec3 facing, tint;
  varying float shelter, solid;

  void main() {
    vec3 n = normalize(facing);
    float edge = 1. - max(n.z, 0.);
    float key = max((dot(n, vec3(-.56, .62, .55)) + .22) / 1.22, 0.);
    float rim = edge * edge * max(dot(n, vec3(.85, .42, -.3)), 0.);
    float sheen = pow(max(dot(n, vec3(-.318, .352, .88)), 0.), 28.);
    vec3 light = vec3(1.08, 1.03, .96) * key * key * (1.5 - .55 * key)
      + mix(vec3(.13, .085, .06), vec3(.12, .12, .135), n.y * .5 + .5);
    vec3 lit = (tint * tint * light + vec3(.5, .56, .66) * rim + .07 * sheen) * shelter;
    gl_FragColor = vec4(sqrt(lit), ghost > 0. ? ghost * (.4 + edge) : solid);
  }`;

const shadowVertex = /* glsl */ `
  uniform vec3 patchOfFloor;
  uniform vec2 slant;
  varying float height;

  void main() {
    vec4 turn;
    vec3 place = skinned(turn);
    height = max(place.y, 0.);
    gl_Position = vec4((place.xz + slant * height - patchOfFloor.xy) / patchOfFloor.z, 0., 1.);
  }`;

const shadowFragment = /* glsl */ `
  varying float height;
  void main() { gl_FragColor = vec4(.5 * exp(-.55 * height) + .5 * exp(-7. * height)); }`;

/** One posed copy of the sculpture, with its shadow. */
export class Figure {
  readonly skin: Mesh<BufferGeometry, ShaderMaterial>;
  readonly shadow: Mesh<BufferGeometry, ShaderMaterial>;
  readonly uniforms;

  constructor(
    private readonly sculpture: Sculpture,
    floorUniforms: ShaderMaterial["uniforms"],
  ) {
    const joints = sculpture.stance.positions.length / 3;
    this.uniforms = {
      turns: { value: new Float32Array(joints * 4) },
      shifts: { value: new Float32Array(joints * 4) },
      size: { value: 1 },
      colour: { value: [1, 1, 1] },
      ghost: { value: 0 },
      handOnly: { value: 0 },
      glows: { value: new Float32Array(MOST_GLOWS * 4) },
      glowColours: { value: new Float32Array(MOST_GLOWS * 3) },
    };
    const mesh = (geometry: BufferGeometry, vertex: string, fragmentShader: string, options = {}) => {
      const uniforms = { ...this.uniforms, ...floorUniforms };
      const material = new ShaderMaterial({ vertexShader: skinning(joints) + vertex, fragmentShader, uniforms });
      return Object.assign(new Mesh(geometry, Object.assign(material, options)), { frustumCulled: false });
    };
    // Figure and ghost are both blended, so that one compiled program serves them.
    this.skin = mesh(sculpture.geometry, skinVertex, skinFragment, { transparent: true });
    this.shadow = mesh(sculpture.rough, shadowVertex, shadowFragment, {
      blending: CustomBlending,
      blendEquation: MaxEquation,
      depthTest: false,
    });
  }

  /** Without `bends` the hands are relaxed. `ghost` is the opacity of an earlier pose; 0 is the dancer. */
  strike(body: Pose, bends: Quaternion[] | undefined, colour: Vector, ghost: number) {
    const { positions, rotations, fingers } = this.sculpture.stance;
    const pose = withFingers(body, fingers, bends);
    const [root] = pose.positions;
    pose.rotations.forEach((rotation, joint) => {
      const [x, y, z, w] = rotations.slice(joint * 4, joint * 4 + 4);
      const turn = multiply(rotation, [-x, -y, -z, w]);
      const place = scaled(add(pose.positions[joint], root, -1), 1 / pose.scale);
      const shift = add(place, rotate(turn, positions.slice(joint * 3, joint * 3 + 3) as Vector), -1);
      this.uniforms.turns.value.set(turn, joint * 4);
      this.uniforms.shifts.value.set(multiply([...scaled(shift, 0.5), 0] as Quaternion, turn), joint * 4);
    });
    this.uniforms.size.value = pose.scale;
    this.uniforms.colour.value = colour;
    this.uniforms.ghost.value = ghost;
    this.uniforms.glows.value.fill(0);
    this.skin.position.set(...root);
    this.shadow.position.set(...root);
    this.skin.material.depthWrite = !ghost;
    this.skin.renderOrder = ghost ? 2 : 1;
    this.skin.visible = true;
    this.shadow.visible = !ghost;
  }

  glow(slot: number, at: Vector, colour: Vector, strength: number) {
    this.uniforms.glows.value.set([...at, strength], slot * 4);
    this.uniforms.glowColours.value.set(colour, slot * 3);
  }
}
