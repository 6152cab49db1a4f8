export type Vector = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
export const add = (a: Vector, b: Vector, times = 1): Vector => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];
export const scaled = (vector: Vector, times: number) => add([0, 0, 0], vector, times);
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const mean = (vectors: Vector[]) =>
  vectors.reduce((sum, vector) => add(sum, vector, 1 / vectors.length), [0, 0, 0]);

export const aboutUp = (angle: number): Quaternion => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

/** The rotation that applies `b` and then `a`. */
export function multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion): Quaternion {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function rotate([x, y, z, w]: Quaternion, vector: Vector): Vector {
  const twice = scaled(cross([x, y, z], vector), 2);
  return add(add(vector, twice, w), cross([x, y, z], twice));
}
