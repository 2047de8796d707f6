package event_test

import (
	"testing"

	"claimset/git-claimset/event"
)

func TestARerunFollowsItsRenamedOriginal(t *testing.T) {
	const rerun = `{"label":"exploratory","parameters":{"reproduces":"RN1"}}`
	for renamed, want := range map[event.ID]event.ID{"RN1": "RN5", "RN2": "RN1"} {
		raw := event.Rewrite(event.TypeRun, rerun, map[event.ID]event.ID{renamed: "RN5"})
		if got := event.Decode(event.TypeRun, raw).(*event.Run).Reproduces(); got != want {
			t.Errorf("with %s renamed: got %s, want %s", renamed, got, want)
		}
	}
}
