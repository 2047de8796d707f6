package sources

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
	"claimset/git-claimset/source"
)

// Quote finds words in the latest version of a source.
func Quote(s *app.Session, id event.ID, words string) (*source.Excerpt, error) {
	r, err := s.LoadHolding(id)
	if err != nil {
		return nil, err
	}
	e, err := source.Latest(r, id)
	if err != nil {
		return nil, err
	}
	excerpt, err := source.Cite(s.Place().FS(), e, words)
	if err != nil {
		return nil, err
	}
	if excerpt.Occurrences > 1 {
		s.Say(lab.Warning, "%s has these words %d times, and this is the first", e.ID, excerpt.Occurrences)
	}
	return excerpt, nil
}

// Code applies codes to an excerpt of a source, or to all of it if excerpt is nil.
func Code(s *app.Session, b qualitative.Coding, excerpt *string) (*lab.Change, error) {
	return s.Write(func(tx *lab.Tx, d lab.Draft) error {
		view := tx.ViewOf(d.By)
		if old := record.Body[qualitative.Coding](view, d.Supersedes); b.Withdrawn && old != nil && !view.Same(old.Source, b.Source) {
			return rules.Refuse(rules.L12, "%s is a coding of %s, not of %s", d.Supersedes, old.Source, b.Source)
		}
		body, err := b.Complete(s.Place().FS(), view, excerpt)
		if err != nil {
			return err
		}
		return app.AppendAll(tx, d, body)
	})
}

// CountJob turns a job into one that runs the built-in counter. It computes the
// counts that are asked for, or else those of the job's plan.
func CountJob(s *app.Session, job runner.Job, asked canon.Map[qualitative.Count]) (runner.Job, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return job, err
	}
	s.Fetch() // what other coders have pushed counts too
	counter := qualitative.Counter{Program: []string{"git", "claimset", "counter"}, Version: s.Version, Lab: place.FS(), Asked: asked}
	return counter.Job(job), nil
}
