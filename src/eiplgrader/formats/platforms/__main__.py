"""What a bundle's entry script runs: `python -m eiplgrader.formats.platforms PLATFORM ROOT`.

The script has already put results in place that blame the grader, so a crash needs no handling.
Both platforms show what is printed here to staff alone.
"""

import json
import sys
from pathlib import Path

from eiplgrader.formats.files import replacing
from eiplgrader.formats.platforms import gradescope, prairielearn


def main(platform: str, root: str) -> None:
    grade = {"gradescope": gradescope.grade, "prairielearn": prairielearn.grade}[platform]
    results, path = grade(Path(root)), Path(root, "results", "results.json")
    # The platform collects the file as another user.
    with replacing(path, mode=0o644) as file:
        json.dump(results, file, indent=2)


if __name__ == "__main__":
    main(*sys.argv[1:])
