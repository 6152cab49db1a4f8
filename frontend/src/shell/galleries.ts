import pages from "../../../backend/dance_museum/server/web/page_paths.json";

/** The galleries in the header. */
export const galleries = [
  { ...pages.collection, name: "Collection", promise: "Every recording, by dance, place, period and performer." },
  { ...pages.tree, name: "Tree", promise: "The whole collection, branching by how the dances move." },
  { ...pages.timeline, name: "Timeline", promise: "Resemblances followed through time and across borders." },
  { ...pages.motifs, name: "Motifs", promise: "The small movements that the dances are made of." },
  { ...pages.search, name: "Search", promise: "Search by movement: bring a capture, and find its relatives." },
];
