package cluster

import "testing"

func TestArrayOption(t *testing.T) {
	if got, want := arrayOption([]int{0, 1, 2, 5, 7, 8}, 4), "--array=0-2,5,7-8%4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCancelledInLog(t *testing.T) {
	const notice = "slurmstepd-node: error: *** JOB 12 ON node CANCELLED AT 2026-12-29T01:00:00"
	for reason, want := range map[string]bool{"": true, " DUE TO TIME LIMIT": false, " DUE TO PREEMPTION": false, " DUE TO JOB REQUEUE": false} {
		if got := cancelledInLog([]byte(notice + reason + " ***\n")); got != want {
			t.Errorf("with the reason %q: got %v", reason, got)
		}
	}
}
