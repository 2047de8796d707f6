package main

import (
	"io/fs"
	"testing"

	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

// The figures mean something only if the records are valid, and like real ones.
func TestForgedRecordIsLikeARealOne(t *testing.T) {
	const events = 1000
	files := forge("0.21", events).FS()
	report, err := verify.Lab(files, verify.Options{})
	if err != nil || !report.OK || report.Events != events {
		t.Fatalf("verifying gives %+v, %v", report, err)
	}
	log, err := fs.ReadFile(files, record.MainLogPath)
	if line := len(log) / events; err != nil || line < 500 || line > 600 {
		t.Errorf("a line has %d bytes, %v", line, err)
	}
}
