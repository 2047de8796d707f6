package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

func TestRealRecords(t *testing.T) {
	corpus := os.Getenv("CLAIMSET_CORPUS")
	if corpus == "" {
		t.Skip("CLAIMSET_CORPUS names no folder of real records")
	}
	check := func(name string, noFiles bool) *verify.Report {
		report, err := verify.Lab(os.DirFS(filepath.Join(corpus, name, "lab")), verify.Options{NoFiles: noFiles})
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	if report := check("v0.21-parameter-recovery", false); !report.OK || report.Events != 23 {
		t.Errorf("v0.21: %d events, %v", report.Events, report.Errors)
	}
	if report := check("v0.22-market-scan", true); !report.OK {
		t.Errorf("v0.22: %v", report.Errors)
	}
	old := check("v0.15-feature-requests", true)
	if !old.OK || old.Events != 157 {
		t.Fatalf("v0.15: %d events, %v", old.Events, old.Errors)
	}
	for plan, want := range map[event.ID]event.Standing{"PL3": event.Supported, "PL2": event.NotSupported} {
		test := old.Record.Test(plan)
		if got, flags := test.Verdicts()[0].Outcome, test.Flags(nil); got != want || !slices.Equal(flags, []record.Flag{record.HoldoutUsed}) {
			t.Errorf("v0.15: %s gives %s, flagged %v", plan, got, flags)
		}
	}
}

// This package's tests import no extension, as another program need not.
func TestExtensionsNeedNoImport(t *testing.T) {
	l := wholeStudy()
	l.Add(event.Header{ID: "EX2"}, `{"name":"review"}`)
	if report := mustVerify(t, l); !report.OK {
		t.Errorf("a record that declares both extensions is refused: %v", report.Errors)
	}
}

// wholeStudy has an event of nearly every type, with corrections and a merge.
func wholeStudy() *labtest.Lab {
	l := labtest.Begin("0.21")
	add := func(id event.ID, patch string) { l.Add(event.Header{ID: id}, patch) }
	add("EX1", `{}`)
	add("TM1", `{}`)
	add("TM2", `{"kind":"concept","ext":{"qualitative":{"code":{"include":"speed"}}}}`)
	l.Source(event.Header{ID: "SR1"}, `{}`)
	add("CD1", `{"source":"SR1","codes":["TM2"]}`)
	l.Add(event.Header{ID: "H2", Supersedes: "H1"}, `{"statement":"[[TM1:Gain]] rises.","about":{"subject":"TM1","relation":"rises"}}`)
	add("PL1", `{"requires_approval":true,"setup":{"lens":["TM1"]}}`)
	l.Add(event.Header{ID: "AP1", By: "AC2"}, `{"on_behalf_of":"AC1","words":"Yes."}`)
	l.Anchor()
	l.Run(event.Header{ID: "RN1"}, `{"plan_version":"PL1"}`, `[{"variable":"gain","value":2}]`)
	for _, id := range []event.ID{"ST1", "DV1", "AS1", "DC1", "AR1", "PA1", "MV1", "AC2.NT1", "AC2.CK1"} {
		add(id, `{}`)
	}
	l.Merge(event.Header{ID: "MG1"}, "AC2")
	return l
}

func mustVerify(t *testing.T, l *labtest.Lab) *verify.Report {
	t.Helper()
	report, err := verify.Lab(l.FS(), verify.Options{Study: labtest.Study})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestWithholdingNeverBreaksARecord(t *testing.T) {
	events := slices.DeleteFunc(wholeStudy().Main.Events, func(e *event.Event) bool { return e.Type == event.TypeMerge })
	for i, first := range events {
		for _, second := range events[i:] {
			l := wholeStudy()
			l.Withhold("", first.ID)
			l.Withhold("", second.ID)
			if report := mustVerify(t, l); !report.OK {
				t.Errorf("withholding %s and %s: %v", first.ID, second.ID, report.Errors)
			}
		}
	}
}

func TestEveryAlteredByteIsNoticed(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Anchor() // nothing else vouches for the last header
	folder := l.FS()
	log := folder[record.MainLogPath].Data
	for i := range log {
		log[i] ^= 1
		if report, err := verify.Lab(folder, verify.Options{}); err != nil || report.OK {
			t.Errorf("a change at the end of %q passes: %v", log[max(i-40, 0):i+1], err)
		}
		log[i] ^= 1
	}
}

// FuzzLab checks that no body crashes the verifier, which judges what others push.
func FuzzLab(f *testing.F) {
	events := wholeStudy().Main.Events
	for i, e := range events {
		f.Add(uint(i), string(e.Raw), string(e.Supersedes))
		f.Add(uint(i), strings.NewReplacer(`1"`, `9"`, `"PL1"`, `"RN1"`, `"RN1"`, `"PL1"`).Replace(string(e.Raw)), "H1")
	}
	f.Fuzz(func(t *testing.T, place uint, patch, supersedes string) {
		if v, err := canon.Parse(patch); err != nil || v.Kind() != canon.KindObject {
			return
		}
		l := wholeStudy()
		l.Edit("", events[place%uint(len(events))].ID, patch, func(h *event.Header) { h.Supersedes = event.ID(supersedes) })
		l.Receipts = nil
		if report := mustVerify(t, l); report.OK != (len(report.Errors) == 0) {
			t.Errorf("ok is %v with the errors %v", report.OK, report.Errors)
		}
	})
}
