#!/usr/bin/env bash
# Runs the roster and timetable examples on the public instances in MICROBAT_DATA, and prints the median
# of each beside the best known. Usage: benches/plans.sh [SECONDS] [SEEDS]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-10} seeds=${2:-3}
cargo build --quiet --release --example roster --example timetable

echo '| instance | best known | median | least | most | feasible | million evaluations a second |'
echo '|---|---|---|---|---|---|---|'
grep -E '^(rostering|timetabling)/' "$MICROBAT_DATA/best-known.tsv" | while IFS=$'\t' read -r file _ best _; do
    case $file in rostering/*) example=roster ;; *) example=timetable ;; esac
    for seed in $(seq "$seeds"); do
        # An example exits with 1 if its plan is not feasible, which the table reports.
        "${CARGO_TARGET_DIR:-target}/release/examples/$example" "$MICROBAT_DATA/$file" \
            --time-limit "$seconds" --seed "$seed" |
            awk '$1 == "evaluations" { made = $2 + 0 } $1 == "recounted:" { print $5 + 0, $7, made }' || true
    done | sort -n | awk -v name="$(basename "$file")" -v best="$best" -v seconds="$seconds" '
        { cost[NR] = $1; feasible += $2 == 0; made += $3 }
        END {
            printf "| %s | %d | %d | %d | %d | %d of %d | %.1f |\n", name, best,
                cost[int((NR + 1) / 2)], cost[1], cost[NR], feasible, NR, made / NR / seconds / 1e6
        }'
done
