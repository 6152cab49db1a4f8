"""From a film to the dancers in it."""
