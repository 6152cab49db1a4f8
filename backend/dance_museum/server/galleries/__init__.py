"""The tree, maps, lineage and film, as stored and served."""
