// Usage: node play_glb.mjs FILE SECONDS...
// Prints what the Khronos validator finds in a GLB, and where three.js puts its nodes and skin at each time.
import { readFileSync } from "node:fs";
import validator from "../../frontend/node_modules/gltf-validator/index.js";
import { AnimationMixer, LoopOnce, Vector3 } from "../../frontend/node_modules/three/build/three.module.js";
import { GLTFLoader } from "../../frontend/node_modules/three/examples/jsm/loaders/GLTFLoader.js";

const [path, ...times] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(path));
const { issues } = await validator.validateBytes(bytes);
const { scene, animations, asset } = await new GLTFLoader().parseAsync(bytes.buffer, "");
const figure = scene.getObjectByName("figure");
const mixer = new AnimationMixer(scene);
const action = mixer.clipAction(animations[0]).setLoop(LoopOnce);
action.clampWhenFinished = true;

const poses = times.map((time) => {
  action.reset().play();
  mixer.setTime(Number(time));
  scene.updateMatrixWorld(true);
  const nodes = {};
  scene.traverse((node) => {
    nodes[node.name] = node.getWorldPosition(new Vector3()).toArray();
  });
  const length = figure.geometry.attributes.position.count;
  return {
    nodes,
    skin: Array.from({ length }, (_, index) => figure.getVertexPosition(index, new Vector3()).toArray()),
  };
});
console.log(JSON.stringify({ issues, title: animations[0].name, copyright: asset.copyright, poses }));
