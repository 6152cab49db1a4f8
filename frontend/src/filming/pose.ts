import { useQuery } from "@tanstack/react-query";
import { ask, type Schemas } from "../api/client";

/** The picture's width and height, and full certainty, in the units of the points. */
export const UNIT = 10_000;
const SURE = UNIT / 2;

export type Pose = Schemas["FoundPose"] & { values: Int16Array };

/** What is drawn of one person: the bones that the pose model saw, those that it guessed, and the top of them all. */
export interface Drawing {
  seen: string;
  guessed: string;
  top?: [x: number, y: number];
}

/** A person, from 0, at a second from the pose's beginning. */
export function drawing(pose: Pose, person: number, time: number): Drawing {
  const frame = Math.max(0, Math.min(Math.round(time * pose.frame_rate), pose.frames - 1));
  const first = (person * pose.frames + frame) * pose.points * 3;
  const point = (index: number) => pose.values.subarray(first + 3 * index, first + 3 * index + 3);
  const found: Drawing = { seen: "", guessed: "" };
  for (const [from, to] of pose.bones.map((bone) => bone.map(point))) {
    if (!from.some(Boolean) || !to.some(Boolean)) continue;
    found[Math.min(from[2], to[2]) >= SURE ? "seen" : "guessed"] += `M${from[0]} ${from[1]}L${to[0]} ${to[1]}`;
    for (const [x, y] of [from, to]) if (!found.top || y < found.top[1]) found.top = [x, y];
  }
  return found;
}

export function usePose({ pose, pose_url }: Schemas["ShownFilm"]): Pose | undefined {
  return useQuery({
    queryKey: ["motion", pose_url],
    queryFn: async () =>
      ({ ...pose, values: new Int16Array(await (await ask(pose_url as string)).arrayBuffer()) }) as Pose,
    enabled: Boolean(pose_url),
    staleTime: Infinity,
    structuralSharing: false,
  }).data;
}
