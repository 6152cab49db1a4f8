import { type ComponentType, lazy } from "react";

/** Each page is its module's default export, and reads its path's parameters with `useParams`. */
export const routes: [path: string, page: ComponentType][] = [
  ["/", lazy(() => import("../pages/Entrance"))],
  ["/collection", lazy(() => import("../pages/collection/Collection"))],
  ["/dances/:id", lazy(() => import("../pages/Dance"))],
  ["/performers/:id", lazy(() => import("../pages/Performer"))],
  ["/recordings/:id", lazy(() => import("../pages/recording/Recording"))],
  ["/embed/:id", lazy(() => import("../pages/recording/Embed"))],
  ["/tree", lazy(() => import("../tree/Tree"))],
  ["/recordings/:id/neighbours", lazy(() => import("../neighbours/Neighbours"))],
  ["/timeline", lazy(() => import("../timeline/Timeline"))],
  ["/search", lazy(() => import("../search/Search"))],
  ["/compare", lazy(() => import("../compare/Compare"))],
  ["/motifs", lazy(() => import("../motifs/Motifs"))],
  ["/motifs/:name", lazy(() => import("../motifs/Motif"))],
  ["/api/docs", lazy(() => import("../exchange/Reference"))],
  ["/curate/*?", lazy(() => import("../curate/Workshop"))],
];

/** The galleries in the header. */
export const galleries = [
  { path: "/collection", name: "Collection", promise: "Every recording, by dance, place, period and performer." },
  { path: "/tree", name: "Tree", promise: "The whole collection, branching by how the dances move." },
  { path: "/timeline", name: "Timeline", promise: "Resemblances followed through time and across borders." },
  { path: "/motifs", name: "Motifs", promise: "The small movements that the dances are made of." },
  { path: "/search", name: "Search", promise: "Search by movement: bring a capture, and find its relatives." },
];
