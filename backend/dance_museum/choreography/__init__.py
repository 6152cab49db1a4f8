"""A seeded choreographer of synthetic dance studies."""
