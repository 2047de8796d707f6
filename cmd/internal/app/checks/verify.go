// Package checks holds the use cases that judge a record. None of them commits or pushes.
package checks

import (
	"crypto/x509"
	"os"
	"slices"
	"sync"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/gate"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
	"claimset/git-claimset/results"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
	"claimset/git-claimset/verify"
	"claimset/refs"
)

// Verify checks the lab's chain, rules and files, and then the gates.
func Verify(s *app.Session, o refs.VerifyOptions, gates []gate.Name) (report.Verification, error) {
	var none report.Verification
	place, err := s.OpenForCheck()
	if err != nil {
		return none, err
	}
	found, err := place.Verify(o)
	if err != nil {
		return none, err
	}
	if err := warnOfUnfinished(place.Lab, found); err != nil {
		return none, err
	}
	if place.Code != nil {
		found.NoteKeys(place.Code.Config(verify.AllowedSignersSetting))
	}
	concerns := sync.OnceValue(func() report.ConcernList { return report.AllConcerns(place.ConcernInput(found.Logs, found.Record)) })
	if found.OK && !slices.Contains(gates, gate.Concerns) {
		found.Warnings = append(found.Warnings, report.ConcernWarnings(found.Record, concerns())...)
	}
	if len(gates) > 0 {
		study := gate.Study{Record: found.Record, Receipts: found.Logs.Receipts, Code: place.Code, Graph: place.Graph(found.Record), Concerns: concerns}
		found.Fail(study.Check(gates)...)
	}
	result := report.Verified(found)
	if result.OK {
		return result, nil
	}
	texts, err := lab.ReadTexts(place.FS())
	if err != nil {
		return none, err
	}
	result.Compare(texts, place.Original)
	return result, nil
}

// warnOfUnfinished reports the runs that a killed command left behind. Recording
// them is left to the next command that writes.
func warnOfUnfinished(l *lab.Lab, found *verify.Report) error {
	interrupted, err := runner.Interrupted(l)
	for _, run := range interrupted {
		found.Warn(rules.L3, "%s", run.Warning())
	}
	return err
}

// ReadRoots reads the certificates that the user trusts to vouch for timestamp authorities.
func ReadRoots(file string) (*x509.CertPool, error) {
	var text string
	data, err := os.ReadFile(file)
	if err == nil {
		text, err = results.Text(data)
	}
	if err != nil {
		return nil, rules.Refuse(rules.Anchor, "--tsa-roots: %v", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(text)) {
		return nil, rules.Refuse(rules.Anchor, "--tsa-roots: %s holds no certificate in PEM form", file).
			Try("openssl x509 -inform der -in FILE converts one from DER")
	}
	return roots, nil
}
