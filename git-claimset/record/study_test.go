package record_test

import (
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

func TestStatusesFollowAGrowingRecord(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(event.Header{ID: "H2"}, `{}`)
	r := record.Of(l.Main.Events)
	for _, c := range []struct {
		id, corrects   event.ID
		patch          string
		wantH1, wantH2 string
	}{
		{"ST1", "", `{}`, "ST1", ""},
		{"H3", "H1", `{}`, "ST1", ""},
		{"ST2", "", `{"target": "H3"}`, "ST1 ST2", ""},
		{"ST3", "ST1", `{}`, "ST3 ST2", ""},
		{"ST4", "ST2", `{"target": "H2"}`, "ST3", "ST4"},
		{"ST5", "", `{}`, "ST3 ST5", "ST4"},
	} {
		r.Add(l.Add(event.Header{ID: c.id, Supersedes: c.corrects}, c.patch))
		for h, want := range map[event.ID]string{"H1": c.wantH1, "H2": c.wantH2} {
			if got := event.Join(event.IDs(r.Statuses(h)), " "); got != want {
				t.Errorf("after %s, %s has the statuses %q, want %q", c.id, h, got, want)
			}
		}
	}
}
