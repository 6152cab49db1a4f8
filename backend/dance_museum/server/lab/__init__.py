"""The movement lab: qualities measured by workers, annotations, and the qualities learned from them."""
