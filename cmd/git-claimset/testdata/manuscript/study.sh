#!/bin/sh
# Records the study that paper/ reports. Its measurements are made up, and are
# copied from measured/ in place of running anything.
set -e
c() { git claimset "$@" >/dev/null; }
# measure FILE [OPTION...] records a run that gives the results in measured/FILE.csv.
measure() {
	file=$1
	shift
	c run --results-from "$file.out.csv" "$@" -- sh measure.sh "$file"
}
plan() { c plan --framework deterministic --design 'Five seeds for each setting' --analysis 'As the rule says' "$@"; }
noninferior() {
	plan --hypotheses H1 --supported 'lower > -0.01' --not-supported 'lower <= -0.01' \
		--quantity 'lower={"variable":"difference in accuracy","conditions":{"dataset":"sst2"},"field":"interval.lower"}'
}

c question 'What does quantisation cost a text classifier on a CPU?'
c hypothesis 'Eight-bit weights lose less than one point of accuracy on SST-2.' --question Q1
c hypothesis 'Eight-bit weights at least double the throughput.' --question Q1
c hypothesis 'Eight-bit weights save a third of the energy for each request.' --question Q1

measure rates --label lr --param warmup=0.06 --param weight_decay=0.01 --param dropout=0.1
measure leaked || true

noninferior
measure grid_wrong_split --plan PL1 --label seed --compare variant=int8:fp32 --unit seed
c verdict PL1 --record
c deviate --plan PL1 --run RN3 --text 'Read the unlabelled split' --reason 'A wrong path'
noninferior
measure grid --plan PL2 --label seed --compare variant=int8:fp32 --unit seed
c verdict PL2 --record
c void PL1 --repeated-by PL2 --defect DV1 --why 'The script read the wrong split'

plan --hypotheses H2 --supported 'q >= 2 * f' --not-supported 'q < 2 * f' \
	--quantity 'q={"variable":"throughput","conditions":{"variant":"int8","batch":16}}' \
	--quantity 'f={"variable":"throughput","conditions":{"variant":"fp32","batch":16}}'
measure batches --plan PL3 --label batch
c verdict PL3 --record

plan --hypotheses H3 --supported 'q <= f * 2 / 3' --not-supported 'q > f * 2 / 3' \
	--quantity 'q={"variable":"energy_j","conditions":{"variant":"int8"}}' \
	--quantity 'f={"variable":"energy_j","conditions":{"variant":"fp32"}}'
measure energy --plan PL4
c verdict PL4 --record

measure calibration_old
c retract RN7 --why 'The bins were not weighted'
measure calibration
measure lengths
