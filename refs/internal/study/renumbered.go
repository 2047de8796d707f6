package study

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// A replay rewrites references, but not IDs in prose, commands or paths: "H1" may
// be a protein, and a command must stay as it was run. A note explains them instead.

// explainRenumbering adds a note to the record if renumbered events are still
// named by their old IDs. If the IDs had been published, it lists all of them.
func (s *Study) explainRenumbering(r *Replay, published bool) {
	renamed := map[event.ID]event.ID{}
	for _, renaming := range r.Renamed {
		renamed[renaming.Old] = renaming.New
	}
	var sentences []string
	var refersTo []event.ID
	earlier := map[event.ID]event.ID{}
	for _, e := range r.events {
		now := event.Rename(e.ID, renamed)
		for _, old := range mentionedIDs(e, earlier) {
			sentences = append(sentences, fmt.Sprintf("%s names %s in its text, command or paths, and means what is now %s", now, old, event.Rename(old, renamed)))
			refersTo = append(refersTo, now)
		}
		if now != e.ID {
			earlier[e.ID] = now
		}
	}
	r.Remarks = append(r.Remarks, sentences...)
	for _, renaming := range r.Renamed {
		if published && renaming.Old.Type() != event.TypeResult {
			sentences = append(sentences, fmt.Sprintf("%s was first pushed as %s", renaming.New, renaming.Old))
		}
	}
	if len(sentences) == 0 {
		return
	}
	_, err := s.Lab.Write(func(tx *lab.Tx) error {
		by := event.Rename(r.events[len(r.events)-1].By, renamed)
		view := tx.ViewOf(by)
		visible := slices.DeleteFunc(slices.Compact(slices.Clone(refersTo)), func(id event.ID) bool { return view.Get(id) == nil })
		text := "Events were renumbered when they were put after another clone's. " + strings.Join(sentences, ". ") + "."
		_, err := tx.Append(lab.Draft{By: by, Body: &event.Note{Text: text, RefersTo: visible}})
		return err
	})
	if err != nil {
		s.Lab.Say(lab.Warning, "the note about the old IDs could not be written: %v", err)
	}
}

// idPattern matches a JSON escape, or a word that looks like an ID with an
// optional log prefix.
var idPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?:u....|.)|(?:[A-Za-z0-9]+\.)?([A-Z]+[0-9]+)[A-Za-z0-9]*|[A-Za-z0-9]+`)
})

// mentionedIDs returns the keys of renamed that e names outside its references.
func mentionedIDs(e *event.Event, renamed map[event.ID]event.ID) (found []event.ID) {
	if len(renamed) == 0 {
		return nil
	}
	body := event.Decode(e.Type, e.Raw)
	body.Refs(func(event.Ref) event.ID { return "" })
	if run, ok := body.(*event.Run); ok && run.Reproduces() != "" {
		run.Parameters.Set(event.ParamReproduces, canon.Text(""))
	}
	for _, match := range idPattern().FindAllStringSubmatch(string(canon.Marshal(body)), -1) {
		id := event.ID(match[0])
		if renamed[id] == "" && strings.HasSuffix(match[0], match[1]) {
			id = event.ID(match[1]) // what came before the dot was not a log's name
		}
		if renamed[id] != "" && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	return found
}
