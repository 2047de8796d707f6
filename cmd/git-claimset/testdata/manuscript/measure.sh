#!/bin/sh
cp "measured/$1.csv" "$1.out.csv"
echo "a plot of $1" >"$CLAIMSET_RUN_DIR/$1.pdf"
[ "$1" != leaked ]
