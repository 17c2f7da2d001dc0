#!/usr/bin/env bash
# Remakes the picture of docs/repair.md from the synthetic demo. Needs ImageMagick.
#
#   docs/images/repair/remake.sh target/release/skelplay
set -euo pipefail

skelplay=$(realpath "$1")
pictures=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 "$pictures/../../flawed_take.py"
"$skelplay" convert flawed.csv -o clean.csv --clean

tiles=()
for take in flawed clean; do
    for moment in '40 a spike' '64 a lost elbow' '109 swapped legs' '155 a long forearm'; do
        frame=${moment%% *}
        "$skelplay" render "$take.csv" -o "$take-$frame.png" --frame "$frame" --size 270x330 --track \
            --yaw -50 --pitch 10 --hide hud,timeline,axes,pads
        [[ $take == flawed ]] && label="Frame $frame: ${moment#* }" || label="Frame $frame, cleaned"
        tiles+=(-label "$label" "$take-$frame.png")
    done
done
montage -font DejaVu-Sans -pointsize 15 -fill '#dddddd' -background '#1c1c1c' "${tiles[@]}" -tile 4x2 -geometry +3+5 png:- |
    convert - +dither -colors 255 -strip "png8:$pictures/before-after.png"
