package lab_test

import (
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/labtest"
)

// Identical notes were written at NT1 and NT2, and another clone's took NT1. The
// first then has the hash that the second had, and must not be followed further.
func TestReplayedTellsIdenticalEventsApart(t *testing.T) {
	forged := labtest.Begin("0.21")
	for _, id := range []event.ID{"NT1", "NT2", "NT3"} {
		forged.Add(event.Header{ID: id}, `{}`)
	}
	notes := forged.Main.Events[len(forged.Main.Events)-3:]
	for _, second := range []struct {
		replay string
		want   event.ID
	}{{"same", "NT2"}, {"later", "NT3"}} {
		l := lab.At(t.TempDir())
		if err := l.SaveReplayResults([]lab.ReplayResult{
			{Was: string(notes[0].Hash()), Line: notes[1].Line, Replay: "same"},
			{Was: string(notes[1].Hash()), Line: notes[2].Line, Replay: second.replay},
		}); err != nil {
			t.Fatal(err)
		}
		if now := l.Replayed(notes[0].Hash()); now == nil || now.ID != second.want {
			t.Errorf("with NT2 renumbered in the %s replay, NT1 became %v, want %s", second.replay, now, second.want)
		}
	}
}
