#!/bin/sh
# Rewrites the committed reports from the claims files in proofs/.
set -e
cd "$(dirname "$0")/.."
for name in paper published; do
    rm -rf "reports/$name-files"
    "${VERIFIED:-.venv/bin/verified}" audit "proofs/$name.claims.toml" --report "reports/$name.md"
done
