#!/bin/sh
# usage: measure.sh FILE, which holds the seed of the table
# Commits 30 versions of a table of random readings, five rows changing each
# time, and measures git's pack of that history with and without deltas.
set -eu
seed=$(cat "$1")
history=$(mktemp -d)
trap 'rm -rf "$history"' EXIT
git init --quiet --bare "$history"

# table VERSION prints 200 rows; the first 5 × VERSION have been measured again.
table() {
	row=0 x=$seed
	while [ $((row += 1)) -le 200 ]; do
		x=$((x * 48271 % 2147483647))
		echo "$row,$((row <= 5 * $1 ? x % 99991 : x % 99989))"
	done
}

version=0
while [ $((version += 1)) -le 30 ]; do
	printf 'commit refs/heads/main\ncommitter Sensor <> %d +0000\ndata 0\n' "$version"
	printf 'M 644 inline readings.csv\ndata <<END\n%s\nEND\n' "$(table "$version")"
done | git -C "$history" fast-import --quiet

pack_size() {
	echo main | git -C "$history" pack-objects --quiet --revs --stdout --no-reuse-delta "$@" | wc -c
}
whole=$(($(pack_size --window=0)))
deltas=$(($(pack_size --window=10)))

echo "without deltas: $whole bytes; with deltas: $deltas bytes"
cat >"$CLAIMSET_RESULTS" <<END
[{"variable": "pack size without deltas", "value": $whole, "unit": "By"},
 {"variable": "pack size with deltas", "value": $deltas, "unit": "By"}]
END
