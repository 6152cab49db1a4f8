import json
import subprocess

from dance_museum.motion import JOINTS
from dance_museum.server.curation.importing.delivery import is_litter

LITTER = [".DS_Store", "a/._take.bvh", "__MACOSX/a.bvh", "a\\~$list.xlsx", "a/Thumbs.db", "Desktop.ini", "..a/b.bvh"]
WANTED = ["take.bvh", "./take.bvh", "../a/take.bvh", "..\\take.bvh", "a.b/c~$.bvh", "My Thumbs.db", "Thumbs.db.bvh"]


def test_the_browser_and_the_server_agree_on_litter(museum):
    vocabulary = museum.curator.get("/curation/vocabulary").json()
    paths, pattern = json.dumps(LITTER + WANTED), json.dumps(vocabulary["litter"])
    script = f"console.log(JSON.stringify({paths}.filter((path) => new RegExp({pattern}).test(path))))"
    assert json.loads(subprocess.check_output(["node", "-e", script])) == LITTER
    assert list(filter(is_litter, LITTER + WANTED)) == LITTER
    assert (vocabulary["joints"], vocabulary["capture_endings"]) == (list(JOINTS), [".bvh"])
    assert museum.client().get("/curation/vocabulary").status_code == 401
