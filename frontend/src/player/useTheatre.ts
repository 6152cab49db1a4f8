import { useEffect, useState } from "react";
import sculptureUrl from "../../../backend/dance_museum/figure/figure.bin?url";
import { ask } from "../api/client";
import type { Theatre } from "./theatre/Theatre";

/** Theatres are kept between dances, because opening one compiles shaders and browsers allow only a few. */
const MOST_IDLE = 3;
const idle: Theatre[] = [];

async function fetchSculpture(): Promise<ArrayBuffer> {
  const { body } = await ask(sculptureUrl);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

let parts: Promise<[typeof import("./theatre/Theatre"), ArrayBuffer]> | undefined;

/** Starts fetching three.js and the figure, for a page that is about to show a dancer. */
export function prepareTheatre() {
  parts ??= Promise.all([import("./theatre/Theatre"), fetchSculpture()]);
  parts.catch(() => {
    parts = undefined;
  });
  return parts;
}

/** Asked first, since three.js reports a missing context on the console. */
let hasWebGl: boolean | undefined;

function probeWebGl(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** A theatre for as long as the component lives, or the reason why there can be none. */
export function useTheatre(): { theatre?: Theatre; error?: Error } {
  const [state, setState] = useState<{ theatre?: Theatre; error?: Error }>({});
  useEffect(() => {
    let theatre: Theatre | undefined;
    let wanted = true;
    const open = async () => {
      const loading = prepareTheatre();
      hasWebGl ??= probeWebGl();
      if (!hasWebGl) throw new Error("This browser has no WebGL, so the dance is shown as a still.");
      const [{ Theatre }, sculpture] = await loading;
      if (!wanted) return;
      theatre = idle.pop() ?? new Theatre(sculpture);
      setState({ theatre });
    };
    open().catch((error) => setState({ error }));
    return () => {
      wanted = false;
      if (theatre) idle.push(theatre);
      if (idle.length > MOST_IDLE) idle.shift()?.close();
    };
  }, []);
  return state;
}
