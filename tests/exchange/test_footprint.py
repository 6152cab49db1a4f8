import subprocess
import sys


def test_the_site_starts_without_the_libraries_that_few_requests_need():
    program = """
import sys
from dance_museum.server.app import create_app
create_app()
print(*{"openpyxl", "sklearn", "bagit", "alembic"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
