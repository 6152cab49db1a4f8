import { type ComponentType, lazy } from "react";
import pages from "../../../backend/dance_museum/server/web/page_paths.json";

/** Each page is its module's default export, and reads its path's parameters with `useParams`. */
const modules: Record<keyof typeof pages, ComponentType> = {
  entrance: lazy(() => import("../pages/Entrance")),
  collection: lazy(() => import("../pages/collection/Collection")),
  tree: lazy(() => import("../tree/Tree")),
  timeline: lazy(() => import("../timeline/Timeline")),
  motifs: lazy(() => import("../motifs/Motifs")),
  search: lazy(() => import("../search/Search")),
  reference: lazy(() => import("../exchange/Reference")),
  dance: lazy(() => import("../pages/Dance")),
  performer: lazy(() => import("../pages/Performer")),
  recording: lazy(() => import("../pages/recording/Recording")),
  neighbours: lazy(() => import("../neighbours/Neighbours")),
  embed: lazy(() => import("../pages/recording/Embed")),
  compare: lazy(() => import("../compare/Compare")),
  motif: lazy(() => import("../motifs/Motif")),
  workshop: lazy(() => import("../curate/Workshop")),
};

export const routes = Object.entries(pages).map(
  ([name, { path }]) => [path, modules[name as keyof typeof pages]] as const,
);
