"""A seeded choreographer: synthetic studies of basic steps, for the demo collection, tests and benchmarks."""

from dance_museum.choreography.descriptions import DANCES, Description
from dance_museum.choreography.studies import Study, dance, dance_bvh, demo_studies

__all__ = ["DANCES", "Description", "Study", "dance", "dance_bvh", "demo_studies"]
