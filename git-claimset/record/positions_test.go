package record

import (
	"math/rand/v2"
	"testing"

	"claimset/git-claimset/event"
)

// Forged logs have gaps, repeats and IDs that are none, and each must still be found.
func TestPositionsAgreeWithAMap(t *testing.T) {
	ids := []event.ID{"", "1", "INIT", "RS", "RS0", "RS1", "RS01", "RS2", "RS3", "RS4", "RS10", "RS1.1", "RN1", "RN2", "AC2.RN1", "RS1000000001", "RS99999999999999999999"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		got, want := newPositions(), map[event.ID]int{}
		for position, i := range random.Perm(len(ids)) {
			got.add(ids[i], position)
			want[ids[i]] = position
			for _, id := range ids {
				at, found := got.of(id)
				if wantAt, added := want[id]; at != wantAt || found != added {
					t.Fatalf("%q is at %d, %v among %v", id, at, found, want)
				}
			}
		}
	}
}
