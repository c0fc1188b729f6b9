#!/usr/bin/env bash
# Writes the lock files from pyproject.toml. Needs uv; pass --upgrade for newer versions.
set -euo pipefail
cd "$(dirname "$0")/.."

compile() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
        --generate-hashes --no-header --no-annotate "$@"
}

compile --extra cloud --group test --group lint --output-file requirements/develop.txt "$@"
compile --constraint requirements/develop.txt --output-file requirements/run.txt "$@"
compile --constraint requirements/develop.txt --extra cloud --output-file requirements/cloud.txt "$@"
