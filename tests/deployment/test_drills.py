"""The quick fault drills, on a small import. benchmarks/drills.py runs them all."""

import pytest

from benchmarks import drills


@pytest.mark.parametrize(
    ("fault", "production"),
    [(drills.redis_restarted_empty, True), (drills.postgresql_restarted, True), (drills.site_killed_mid_upload, False)],
)
def test_nothing_is_lost_and_work_resumes(fault, production):
    drills.rehearse(fault, production, files=16)
