"""Trees, maps, lineage and transitions of a collection."""
