#!/bin/sh
# PrairieLearn runs this as /grade/tests/run.sh, in an image built from eiplgrader's Dockerfile.
cd "$(dirname "$0")" || exit 1
mkdir -p ../results

# Whatever goes wrong from here on, these results stand, and the student loses no attempt.
cat fault.json > ../results/results.json
timeout --kill-after=5 {{ seconds }} python3 -I -m eiplgrader.formats.platforms prairielearn "${PWD%/*}"
exit 0
