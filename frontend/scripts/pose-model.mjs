// Copies the pose model from its makers' package to where dance_museum.video looks. Browsers never load it.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const from = new URL("../node_modules/@mediapipe/pose/", import.meta.url);
const to = new URL("../../backend/dance_museum/video/weights/", import.meta.url);
const { name, version, homepage } = JSON.parse(readFileSync(new URL("package.json", from)));

mkdirSync(to, { recursive: true });
writeFileSync(new URL(".gitignore", to), "*\n");
for (const file of ["pose_solution_packed_assets.data", "pose_landmark_full.tflite", "pose_landmark_heavy.tflite"]) {
  copyFileSync(new URL(file, from), new URL(file, to));
}
// The package names its licence but does not hold the text, which must go with every copy.
copyFileSync(new URL("Apache-2.0.txt", import.meta.url), new URL("LICENSE", to));
writeFileSync(
  new URL("NOTICE", to),
  `These files are unchanged from the npm package ${name} ${version} (${homepage}).\n` +
    "Copyright The MediaPipe Authors. Licensed under the Apache License, Version 2.0, which is in LICENSE.\n",
);
