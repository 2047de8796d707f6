package publish

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// warnOfTraces says where the copy may still show what it withholds. It finds
// only the same words; whether a paraphrase gives them away is for a person to judge.
func (c *Copy) warnOfTraces() error {
	phrases := map[event.ID][]string{}
	for _, id := range c.WithheldEvents {
		phrases[id] = phrasesOf(c.events[id].Raw)
		c.warnOfKin(id)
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
		text, err := lab.ReadText(c.lab, file)
		if err != nil {
			return err
		}
		look(file, text)
	}
	return nil
}

// warnOfKin names the events that say much the same as a withheld one.
func (c *Copy) warnOfKin(id event.ID) {
	r := c.logs.View(c.logs.Holding(id))
	shown := func(events []*event.Event) []event.ID { return slices.DeleteFunc(event.IDs(events), c.withholds) }
	if versions := shown(r.Chain(id)); len(versions) > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is withheld, but not its other versions: %s", id, event.Join(versions, ", ")))
	}
	if results := shown(r.Results(id)); len(results) > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is withheld, but not its %d result(s), from %s on", id, len(results), results[0]))
	}
}

// phrasesOf returns the texts in a body that are more than a word of the
// vocabulary, an ID or a hash.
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
