import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_a_built_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        wheel.extractall(site)
    assert (site / "verified/export/library/Game.v").exists()
    assert not list(site.rglob("*.vo"))
    script = (
        "import verified.cli as cli; print(cli.__file__); cli.main(['classify', '--lambda', '0.9'])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}
    ).decode()
    assert printed.startswith(str(site)) and "Alice wins at turn 6" in printed
