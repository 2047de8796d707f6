package export

import (
	"cmp"
	"fmt"
	"path"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/permalink"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
)

func (b *builder) addArtefact(a Artefact) string {
	a.ID, a.Ext = nextID("A", b.Draft.Artefacts), b.declareExtensions(a.Ext)
	b.Draft.Artefacts = append(b.Draft.Artefacts, a)
	return a.ID
}

// addArtefactsAndSources adds the record's artefacts, and then its sources.
func (b *builder) addArtefactsAndSources() {
	for _, e := range b.record.Current(event.TypeArtefact) {
		if _, isKey := record.KeyChangeIn(e); isKey {
			continue // it belongs to the record, not to the paper
		}
		if a := event.As[event.Artefact](e); a != nil {
			b.mapID(e, b.addArtefact(Artefact{
				Kind: a.Kind, URI: b.record.Locate(e, a.PathOrURI), Availability: public, Version: a.Hash, Licence: a.Licence, Description: a.Description, Ext: a.Ext,
			}))
		}
	}
	for _, e := range b.record.Current(event.TypeSource) {
		if s := event.As[event.Source](e); s != nil {
			b.mapID(e, b.addSource(e, s))
		}
	}
}

func (b *builder) addSource(e *event.Event, s *event.Source) string {
	where := "artefacts." + nextID("A", b.Draft.Artefacts)
	original := cmp.Or(s.File(event.RoleOriginal), new(event.File))
	a := Artefact{Kind: "data", Version: original.Hash, Licence: s.Rights.Licence, Description: describeSource(e, s), Ext: s.Ext}
	if s.Visibility == event.Private {
		a.URI, a.Availability = s.URI, Availability{Level: "author_only", Reason: "legal", ContentHash: original.Hash}
		b.todo(where+".availability", "the source is private: confirm the level author_only and the reason legal")
	} else {
		a.URI, a.Availability = path.Join(path.Base(b.options.LabPath), source.Dir(e.ID, s.Visibility), original.Path), public
	}
	if s.Rights.Holder == event.HeldByThirdParty && s.URI != "" {
		a.Reference = nextID("B", b.Draft.References)
		b.Draft.References = append(b.Draft.References, Reference{ID: a.Reference, Target: s.URI, IDType: "url", ArchiveURI: s.ArchiveURI})
		if s.ArchiveURI == "" {
			b.todo("references."+a.Reference+".archive_uri", "give the address of an archived copy")
		}
	}
	return b.addArtefact(a)
}

func describeSource(e *event.Event, s *event.Source) string {
	text := "Source " + string(e.ID)
	if name := cmp.Or(s.Title, s.URI); name != "" {
		text += ": " + name
	}
	text = fmt.Sprintf("%s Captured by the method %s, retrieved %s and recorded %s.", sentence(text), s.Method, s.RetrievedAt.Date(), e.At.Date())
	if s.Description != "" {
		text += " " + sentence(s.Description)
	}
	if s.Rights.Holder == event.HeldByThirdParty {
		text += " Written by others; terms: " + sentence(cmp.Or(s.Rights.Terms, s.Rights.Licence, "not recorded"))
	}
	return text
}

// addLabRecord adds the record itself, and returns its ID.
func (b *builder) addLabRecord() string {
	r := b.record
	a := Artefact{Kind: "lab_record", Availability: public, Version: b.options.LogHash}
	a.Description = "The lab record, begun " + cmp.Or(r.Init().StartedAt, r.Events()[0].At).Date()
	if version := r.Init().LabSpecVersion; version != "" {
		a.Description += " under lab record v" + version
	}
	if a.Description += "; exported by " + b.options.Tool + "."; b.options.Desk {
		a.Description += " It was kept in desk mode, so its times are not anchored."
	}
	for _, e := range r.Events() {
		if e.Withheld() {
			w := event.As[event.Withheld](e)
			a.WithheldEvents = append(a.WithheldEvents, WithheldEvent{e.ID, w.Reason, w.Comment})
		}
	}
	var pinned bool
	a.URI, pinned = permalink.File(*cmp.Or(r.Init().Repository, new("")), b.pushedCommit(), path.Join(b.options.LabPath, record.MainLogPath))
	id := b.addArtefact(a)
	if !pinned {
		b.todo("artefacts."+id+".uri", "give an address of the record that cannot change, such as an archive's")
	}
	return id
}

// pushedCommit returns the first commit that was pushed with the whole log, or "".
// Later commits hold the same log, but each export adds such a commit, so using
// the latest would make two exports of one record differ.
func (b *builder) pushedCommit() string {
	head := record.HeadOf(b.record.Head())
	for _, receipt := range b.receipts {
		if commit := receipt.Push().Commit; receipt.Head == head && commit != "" {
			return commit
		}
	}
	return ""
}
