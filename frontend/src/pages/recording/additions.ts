import { type ComponentType, lazy } from "react";
import type { AdditionProps } from "./slots";

/** What other subjects add to a recording's page, each as `lazy(() => import(...))`. */
export const additions: Record<"underPlayer" | "besideRecord", ComponentType<AdditionProps>[]> = {
  underPlayer: [lazy(() => import("../../lab/Lab"))],
  besideRecord: [lazy(() => import("../../exchange/CiteAndEmbed"))],
};
