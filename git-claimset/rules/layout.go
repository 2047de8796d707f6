package rules

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

func (c *Case) init(b *event.Init) {
	if _, err := event.ParseVersion(b.LabSpecVersion); err != nil {
		c.Break(Schema, "lab_spec_version: %v", err)
	}
	c.Need("working_title", b.WorkingTitle)
	c.studyName(b.Study)
	if b.Continues != nil {
		c.continues(b.Continues)
	}
}

// continues checks the link to an earlier record. The address may be any text,
// since the specification gives it no form.
func (c *Case) continues(b *event.Continuation) {
	switch f := record.Of([]*event.Event{c.Event}).Features; {
	case !f.Continues:
		c.Break(Schema, "a record begun under v%s cannot name one that it continues", f.Version)
	case event.Blank(b.Record) || !b.Head.Valid() || !event.ValidName(b.Study) || len(canon.UnknownKeys[event.Continuation](c.Event.Raw.Get("continues"))) > 0:
		c.Break(Schema, "continues is {record, head, study}: the address of the earlier log, the header hash of its last event, and its study's name")
	}
}

func (c *Case) studyName(name string) {
	if name != "" && !event.ValidName(name) {
		c.Break(Schema, "%q cannot name a study: use %s", name, event.NameRule)
	}
}

func (c *Case) relocation(b *event.Relocation) {
	c.Need("from", b.From)
	c.Need("to", b.To)
	c.studyName(b.Study)
}

// KnownVersion refuses a record begun under a later version than this tool
// knows (L29). Events are those of the main log.
func KnownVersion(events []*event.Event) *Violation {
	if v := record.Of(events[:min(len(events), 1)]).Features.Version; v.After(event.LatestVersion) {
		return Refuse(L29, "the record was begun under v%s of the specification, and this tool knows versions up to v%s; the record may well be valid", v, event.LatestVersion).
			At(events[0]).Try("update git claimset")
	}
	return nil
}

// Belongs checks that the record is that of the study whose folder or branch it
// is kept in (L19).
func Belongs(r *record.Record, study string) *Violation {
	switch name := r.Study(); {
	case study == "" || name == study || name == "" && !r.Features.NamedStudy:
		return nil
	case slices.ContainsFunc(r.Current(event.TypeRelocation), (*event.Event).Withheld):
		return nil // it may have renamed the study
	case name == "":
		return Refuse(L19, "the lab is kept as the study %s, but its record names no study", study).Try("git claimset move --study %s", study)
	default:
		return Refuse(L19, "the lab is kept as the study %s, but its record is that of %s", study, name).
			Try("put it back; a lab is renamed only by git claimset move")
	}
}
