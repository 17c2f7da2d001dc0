#!/usr/bin/env bash
# Remakes the pictures of docs/viewer.md from the synthetic demo, in the real window.
# Needs xdotool and ImageMagick, and a font with Chinese.
#
#   xvfb-run -a -s '-noreset -screen 0 1280x1024x24' docs/images/viewer/remake.sh target/release/skelplay
set -euo pipefail

skelplay=$(realpath "$1")
pictures=$(dirname "$(realpath "$0")")
data=$pictures/../../../data
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"

# variant NAME PROGRAM: the demo, changed by an awk program. Joint j has its x in column 2 + 3j.
variant() {
    awk -F, -v OFS=, "{ frame = NR - 3 } $2 { print }" "$data/demo-synthetic.csv" >"$1"
}

# open FLAG...: starts the player and waits until it has drawn.
open() {
    "$skelplay" --size 810x540 "$@" <&0 &
    player=$!
    window=$(xdotool search --sync --onlyvisible --name skelplay)
    xdotool windowfocus --sync "$window"
    sleep 2
}

# save NAME: keeps what the window shows, and closes it.
save() {
    sleep 1
    import -silent -window "$window" png:- | convert - +dither -colors 255 -strip "png8:$pictures/$1.png"
    kill "$player"
    wait "$player" || true
}

# still NAME FLAG...: a picture that needs no key.
still() {
    open --paused "${@:2}"
    save "$1"
}

# The right knee jumps once, and the left hand is lost for a while.
variant faulty-synthetic.csv '
    frame == 130 { $53 += 0.3; $54 += 0.2 }
    frame >= 220 && frame < 250 { for (i = 20; i < 26; i++) $i = "" }'
# A second sensor: it starts late, stands at a right angle, and is noisy.
variant second-synthetic.csv '
    frame >= 0 && frame < 20 { next }
    frame >= 0 { for (i = 2; i < NF; i += 3) { x = $i; $i = $(i + 2) + 0.03 * rand(); $(i + 2) = 1 - x + 0.03 * rand() } }'
# Two people, one the other turned half way round.
variant pair-synthetic.csv '
    NR == 2 { n = NF; for (i = 2; i <= n; i++) { $(i + n - 1) = "小明:" $i; $i = "Ada:" $i } }
    frame >= 0 { n = NF; for (i = 2; i <= n; i++) $(i + n - 1) = (i % 3 == 0 ? $i : -$i) }'

still window --frame 20
still parallel --view side --parallel --frame 130
still fov --fov 100 --show fov
still motion --frame 140 --yaw 70 --show trails,ghosts --track
still names --show names --theme light
still inspector --frame 150 --inspect KneeLeft --track
still room --room "$data/studio.room" --pitch 24 --show minimap
still bodies pair-synthetic.csv --frame 100
still overlay "$data/demo-synthetic.csv" second-synthetic.csv --align --frame 150 --inspect HandLeft --track

open --paused --frame 90
xdotool key bracketleft shift+Right shift+Right shift+Right shift+Right bracketright shift+Left Down
save transport

open --paused faulty-synthetic.csv
xdotool key n
save findings

open --paused --room "$data/studio.room" --fov 80 --pitch 5 --show minimap
xdotool key k grave
xdotool keydown s sleep 1 keyup s
save fly

open - < <(head -n 230 "$data/demo-synthetic.csv" && sleep 8)
save live

open --paused
xdotool key h
save help
