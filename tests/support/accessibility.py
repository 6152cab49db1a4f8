from pathlib import Path

_AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


def serious_faults(page):
    """What axe finds serious or critical on the page as it stands."""
    page.evaluate(_AXE.read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    return [(violation["id"], violation["nodes"][0]["html"]) for violation in serious]
