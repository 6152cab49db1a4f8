"""Motion and style words, motifs, signatures and the distances between recordings."""
