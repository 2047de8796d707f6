package publish

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// warnOfLeaks adds a warning for each place where the copy may still show withheld
// content. It finds only exact repeats, not paraphrases.
func (c *Copy) warnOfLeaks() error {
	c.warnOfDuplicateResults()
	phrases := map[event.ID][]string{}
	for _, id := range c.WithheldEvents {
		phrases[id] = phrasesOf(c.events[id].Raw)
		c.warnOfRelatedEvents(id)
	}
	look := func(place, text string) {
		for _, id := range c.WithheldEvents {
			if slices.ContainsFunc(phrases[id], func(phrase string) bool { return strings.Contains(text, phrase) }) {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s repeats words of the withheld %s", place, id))
			}
		}
	}
	if len(c.WithheldEvents) == 0 {
		return nil
	}
	for _, e := range c.ordered() {
		if !c.withholds(e.ID) {
			look(string(e.ID), strings.Join(phrasesOf(e.Raw), "\n"))
		}
	}
	for _, file := range c.copied {
		data, err := fs.ReadFile(c.lab, file)
		if err != nil {
			return err
		}
		if data, err = results.Expand(file, data); err != nil {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s was not searched for what is withheld: %v", file, err))
		}
		look(file, bulk.Text(data))
	}
	return nil
}

// warnOfRelatedEvents warns if the other versions or the results of a withheld event
// stay visible.
func (c *Copy) warnOfRelatedEvents(id event.ID) {
	r := c.logs.View(c.logs.Holding(id))
	shown := func(events []*event.Event) []event.ID { return slices.DeleteFunc(event.IDs(events), c.withholds) }
	if versions := shown(r.Chain(id)); len(versions) > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is withheld, but not its other versions: %s", id, event.Join(versions, ", ")))
	}
	// Results stored as rows are withheld with their run's files.
	if left := shown(r.Results(id)); len(left) > 0 && c.events[left[0]] != nil {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is withheld, but not its %s, from %s on", id, prose.Count(len(left), "result"), left[0]))
	}
}

// warnOfDuplicateResults warns if only one of a run's two results files is withheld:
// the rows, or the file that they were read from.
func (c *Copy) warnOfDuplicateResults() {
	for _, e := range c.ordered() {
		if e.Type != event.TypeRun {
			continue
		}
		run := event.As[event.Run](e)
		if run == nil || run.Results == nil || run.Stored(results.FileName) == nil {
			continue
		}
		dir := record.RunDir(e.ID) + "/"
		rows, reported := dir+run.Results.Path, dir+run.Stored(results.FileName).Path
		for _, pair := range [][2]string{{rows, reported}, {reported, rows}} {
			if slices.Contains(c.WithheldFiles, pair[0]) && slices.Contains(c.copied, pair[1]) {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s is withheld, but not %s, which holds the same results", pair[0], pair[1]))
			}
		}
	}
}

// phrasesOf returns the strings in a body that look like free text or an email
// address, and not like a keyword, an ID or a hash.
func phrasesOf(v canon.Value) []string {
	var phrases []string
	switch text, isText := v.Text(); {
	case isText && len(text) >= 8 && strings.ContainsAny(text, " @"):
		phrases = append(phrases, text)
	case v.Kind() == canon.KindObject:
		for _, member := range v.Members() {
			phrases = append(phrases, phrasesOf(member)...)
		}
	case !isText:
		for item := range v.Items() {
			phrases = append(phrases, phrasesOf(item)...)
		}
	}
	return phrases
}
