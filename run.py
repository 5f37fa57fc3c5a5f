"""Run the command, or the tests, from a fresh clone: it installs what it needs into `.venv`.

python run.py regionalize ...    the `geosom-gis` command
python run.py test               the tests
python run.py lint               ruff, mypy and import-linter
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def install(extra: str) -> None:
    """Install the package with an extra, unless that was done for this pyproject.toml."""
    stamp, wanted = ENVIRONMENT / f"installed-{extra}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    sys.stderr.write("Installing into .venv ...\n")
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-e", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install geosom_gis; it needs Python 3.11 or later.")
    stamp.write_bytes(wanted)


def main(words: list[str]) -> int:
    """Run a task in the project's folder, or else the command in the current one."""
    task = words[0] if words and words[0] in TASKS else ""
    install(task)
    if not task:
        return subprocess.call([PROGRAMS / "geosom-gis", *words])
    for program, *options in TASKS[task]:
        if status := subprocess.call([PROGRAMS / program, *options, *words[1:]], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
