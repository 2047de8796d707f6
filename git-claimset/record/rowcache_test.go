package record

import (
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/event"
)

func TestRowCacheDropsTheOldestRuns(t *testing.T) {
	row := event.Observation{Named: event.Named{Variable: strings.Repeat("x", maxCachedRows/100)}}
	var cache rowCache
	var tables [3]table
	var read []int
	for _, i := range []int{0, 1, 0, 2, 1, 2, 0} { // two of them fit
		values, err := cache.get(&tables[i], func() ([]event.Observation, error) {
			read = append(read, i)
			return slices.Repeat([]event.Observation{row}, 40+i), nil
		})
		if len(values) != 40+i || err != nil {
			t.Fatalf("table %d has %d rows, %v", i, len(values), err)
		}
	}
	if want := []int{0, 1, 2, 0}; !slices.Equal(read, want) {
		t.Errorf("the tables were read in the order %v, want %v", read, want)
	}
}
