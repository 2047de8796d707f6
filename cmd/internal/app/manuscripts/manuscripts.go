// Package manuscripts holds the use cases that put a record's numbers in a paper, and check them there.
package manuscripts

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/manuscript"
	"claimset/cmd/internal/manuscript/check"
	"claimset/cmd/internal/manuscript/document"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Rule labels what these use cases refuse.
const Rule rules.Rule = "manuscript"

// Generate follows a recipe, and saves the text as output unless that is empty.
// The recipe's file of names is a path from the working directory.
func Generate(s *app.Session, recipe manuscript.Recipe, output string) ([]byte, error) {
	r, err := verifiedRecord(s)
	if err != nil {
		return nil, err
	}
	recipe.Study = r.Study()
	dir := filepath.Dir(output)
	if recipe.Names != "" {
		if recipe.Names, err = relative(dir, recipe.Names); err != nil {
			return nil, err
		}
	}
	g, err := recipe.Generate(r, dir)
	if err != nil {
		return nil, rules.Refuse(Rule, "%v", err)
	}
	warnOfFaults(s, r, g)
	if g.AveragedOver != "" {
		s.Say(lab.Info, "each cell is a mean over %s", g.AveragedOver)
	}
	if n := len(g.Levels); n > 1 {
		s.Say(lab.Warning, "the intervals are at different levels, from %s to %s: say so in the paper", decision.Percent(g.Levels[0]), decision.Percent(g.Levels[n-1]))
	} else if n == 1 {
		s.Say(lab.Info, "the intervals are at %s", decision.Percent(g.Levels[0]))
	}
	text := recipe.Wrap(g.Body)
	return text, save(s, output, func(old []byte) ([]byte, error) {
		if len(old) == 0 || recipe.Format == manuscript.CSV {
			return text, nil
		}
		return manuscript.Replace(old, text)
	})
}

// FirstNames returns a file of names for the study's verdicts, and saves it as
// output unless that is empty.
func FirstNames(s *app.Session, output string) ([]byte, error) {
	r, err := verifiedRecord(s)
	if err != nil {
		return nil, err
	}
	text := manuscript.FirstNames(r)
	return text, save(s, output, func(old []byte) ([]byte, error) {
		if len(old) > 0 {
			return nil, errors.New("it may hold your names")
		}
		return text, nil
	})
}

// verifiedRecord returns the record, which must verify: a paper should not take numbers from a forged log.
func verifiedRecord(s *app.Session) (*record.Record, error) {
	place, err := s.OpenForCheck()
	if err != nil {
		return nil, err
	}
	verified, err := place.Verify(refs.VerifyOptions{NoFiles: true})
	if err != nil {
		return nil, err
	}
	if err := verified.Refusal(); err != nil {
		return nil, err
	}
	return verified.Record, nil
}

func relative(dir, file string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err == nil {
		file, err = filepath.Rel(dir, file)
	}
	return filepath.ToSlash(file), err
}

func warnOfFaults(s *app.Session, r *record.Record, g *manuscript.Generated) {
	faults := manuscript.Faults(r)
	warn := func(what string, runs []event.ID) {
		for _, run := range runs {
			if faults[run] != "" {
				s.Say(lab.Warning, "%s comes from %s, %s", what, run, faults[run])
			}
		}
	}
	warn("the table", g.Runs)
	for _, name := range slices.Sorted(maps.Keys(g.Names)) {
		warn(name, g.Names[name].Runs)
	}
}

// save replaces a file's content by what update makes of it.
func save(s *app.Session, file string, update func(old []byte) ([]byte, error)) error {
	if file == "" {
		return nil
	}
	if _, inLab := refs.Within(s.Place().Dir, file); inLab {
		return rules.Refuse(rules.Layout, "%s is inside the lab, which holds only the record", file).Try("name another file with -o")
	}
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := update(old)
	if err != nil {
		return rules.Refuse(Rule, "%s exists, and %v", file, err).Try("name another file with -o")
	}
	if s.DryRun {
		return nil
	}
	return lab.Replace(file, text)
}

// Check compares the files of a manuscript with the record. If paper is not empty,
// only the tests of that paper's questions must be reported.
func Check(s *app.Session, files []string, paper string, elsewhere []string) (check.Report, error) {
	d, err := document.Read(files...)
	if err != nil {
		return check.Report{}, err
	}
	r, err := verifiedRecord(s)
	if err != nil {
		return check.Report{}, err
	}
	o := check.Options{Main: files[0], Elsewhere: elsewhere}
	for _, e := range r.Current(event.TypePaper) {
		if p := event.As[event.Paper](e); p != nil && p.Name == paper {
			o.Paper = p
		}
	}
	if paper != "" && o.Paper == nil {
		return check.Report{}, rules.Refuse(Rule, "the study has no paper %s", paper).Try("git claimset list --type paper")
	}
	return check.Manuscript(r, d, o), nil
}
