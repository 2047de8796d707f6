package papers

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/bagit"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/publish"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Packaged describes a submission's package.
type Packaged struct {
	Output string   `json:"output"`
	Files  []string `json:"files"`
	Bytes  int      `json:"bytes"`
}

// A localFile is an artefact of a claimset, as far as its package needs it.
type localFile struct {
	ID      string     `json:"id"`
	Kind    string     `json:"kind"`
	URI     string     `json:"uri"`
	Version canon.Hash `json:"version"`
}

// Package writes a claimset, with each file that it names by a relative path, as
// the package output (claimset rules 70 and 77).
func Package(s *app.Session, file, output string) (*Packaged, error) {
	place, err := openStudyOf(s, file)
	if err != nil {
		return nil, err
	}
	if err := publish.CheckVacant(output); err != nil {
		return nil, err
	}
	if _, inLab := refs.Within(place.Dir, output); inLab {
		return nil, rules.Refuse(rules.Layout, "%s is inside the lab, which holds only the record", output).Try("name another place with -o")
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	completed, result, err := compare(s, Options{NoFiles: true}, file, content)
	if err != nil {
		return nil, err
	}
	var named struct {
		Artefacts []localFile `json:"artefacts"`
	}
	if err := canon.Read(content, &named); err != nil {
		return nil, rules.Refuse(export.Rule, "%s is not a claimset: %v", file, err)
	}

	var bag bagit.Bag
	if err := bag.Add(export.Stem(filepath.Base(file))+export.Suffix, content); err != nil {
		return nil, rules.Refuse(export.Rule, "%s cannot be packaged: %v", file, err)
	}
	// A relative path starts at the draft's folder for the draft's own files, at the study's
	// folder for files of the record, and at the top of the code for artefacts.
	dirs := []string{filepath.Dir(file), filepath.Dir(place.Dir)}
	if place.Code != nil {
		dirs = append(dirs, place.Code.Top)
	}
	var refusals []*rules.Violation
	for _, a := range named.Artefacts {
		if u, err := url.Parse(a.URI); a.URI == "" || err == nil && u.IsAbs() {
			continue
		}
		if err := a.addTo(&bag, place, dirs); err != nil {
			refusals = append(refusals, rules.Refuse(export.Rule, "the artefact %s, %s, cannot be packaged: %v", a.ID, a.URI, err).
				Try("correct its uri and version in %s, or give its address as uri", filepath.Base(file)))
		}
	}
	if err := rules.Err(refusals); err != nil {
		return nil, err
	}
	if !result.OK {
		s.Say(lab.Warning, "%s has %s from the record; git claimset export --check lists them", file, prose.Count(len(result.Differences), "difference"))
	}
	if completed.Paper.Licence.IsNull() {
		s.Say(lab.Warning, "the paper has no licence yet, so this package cannot be submitted")
	}
	if !s.DryRun {
		err = bag.Write(output)
	}
	return &Packaged{output, bag.Files(), bag.Size()}, err
}

// addTo adds the artefact's file, from the first of dirs that has the version that it names.
func (a localFile) addTo(bag *bagit.Bag, place *refs.Place, dirs []string) error {
	if err := bagit.CheckPath(a.URI); err != nil {
		return err
	}
	if strings.HasSuffix(a.URI, export.Suffix) {
		return errors.New("a package holds exactly one claimset")
	}
	failure := errors.New("there is no such file")
	for _, dir := range dirs {
		path := filepath.Join(dir, filepath.FromSlash(a.URI))
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		switch _, private := refs.Within(place.Path(record.PrivateDir), path); {
		case private:
			return errors.New("it is private")
		case !info.Mode().IsRegular():
			return errors.New("it is a folder or a link")
		case info.Size() > bagit.MaxFileSize:
			return fmt.Errorf("it is over the limit of %d MiB", bagit.MaxFileSize>>20)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if a.Kind == "lab_record" {
			content = logAsOf(content, a.Version)
		}
		if canon.Sum(content) == a.Version {
			return bag.Add(a.URI, content)
		}
		failure = fmt.Errorf("its hash is %s, and its version is %s", canon.Sum(content), cmp.Or(a.Version, "missing"))
	}
	return failure
}

// logAsOf returns the start of a log that has the given hash, or else all of it.
// A log only grows, so the version that was exported is still there.
func logAsOf(log []byte, version canon.Hash) []byte {
	sum, length := sha256.New(), 0
	for line := range bytes.Lines(log) {
		sum.Write(line)
		if length += len(line); "sha256:"+hex.EncodeToString(sum.Sum(nil)) == string(version) {
			break
		}
	}
	return log[:length]
}
