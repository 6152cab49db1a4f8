"""Trees, maps, lineage and the motion graph of a collection."""
