"""Fingers: found in any skeleton, and put on one standard hand."""
