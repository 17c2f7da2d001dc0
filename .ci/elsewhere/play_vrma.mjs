// Plays a VRM animation on an avatar as three-vrm does, and prints where each bone is in each frame.
import { readFileSync } from "node:fs";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const loader = new GLTFLoader()
  .register((parser) => new VRMLoaderPlugin(parser))
  .register((parser) => new VRMAnimationLoaderPlugin(parser));
const load = (path) => loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const [avatar, animation] = await Promise.all(process.argv.slice(2).map(load));
const { vrm } = avatar.userData;
const clip = createVRMAnimationClip(animation.userData.vrmAnimations[0], vrm);
const mixer = new AnimationMixer(vrm.scene);
Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();

const joints = {};
for (const time of clip.tracks[0].times) {
  mixer.setTime(time);
  vrm.humanoid.update();
  for (const { node } of Object.values(vrm.humanoid.humanBones)) {
    (joints[node.name] ??= []).push(node.getWorldPosition(new Vector3()).toArray());
  }
}
console.log(JSON.stringify(joints));
