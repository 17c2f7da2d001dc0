#!/usr/bin/env bash
# Remakes the picture of docs/checks.md from the synthetic demo. Needs Chromium and ImageMagick.
#
#   docs/images/repair/report.sh target/release/skelplay
set -euo pipefail

skelplay=$(realpath "$1")
docs=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/takes"
cd "$scratch/takes"

python3 "$docs/flawed_take.py"
"$skelplay" convert --demo -o walk.csv
"$skelplay" convert --demo -o walk-copy.csv
"$skelplay" convert --demo -o walk-60.csv --resample 60
cd ..
"$skelplay" check takes --report report.html
# Chromium does not start as root with its sandbox on.
as_root=()
[ "$(id -u)" != 0 ] || as_root=(--no-sandbox)
chromium --headless "${as_root[@]}" --disable-background-networking --hide-scrollbars --window-size=1200,1200 \
    --screenshot=page.png "file://$scratch/report.html"
convert page.png -trim -bordercolor '#0a0a0a' -border 24 +dither -colors 255 -strip "png8:$docs/images/report.png"
