package rules

import "claimset/git-claimset/event"

func (c *Case) artefact(b *event.Artefact) {
	OneOf(c, "kind", b.Kind, event.ArtefactKinds)
	c.Need("path_or_uri", b.PathOrURI)
	if !c.Writing {
		return
	}
	c.Need("description", b.Description)
	if b.Hash != "" && !b.Hash.Valid() {
		c.Break(Schema, "a hash is sha256: and 64 hexadecimal digits, not %q", b.Hash)
	}
}

func (c *Case) source(b *event.Source) {
	OneOf(c, "method", b.Method, event.SourceMethods)
	OneOf(c, "visibility", b.Visibility, []string{event.Private, event.Public})
	OneOf(c, "rights.holder", b.Rights.Holder, []string{event.HeldByStudy, event.HeldByThirdParty})
	c.Need("format", b.Format)
	if b.Method == "fetched" {
		c.Need("uri", b.URI)
	}
	if !b.RetrievedAt.ValidOrDate() || c.Writing && b.PublishedAt != "" && !b.PublishedAt.ValidOrDate() {
		c.Break(Schema, "a source's times are dates such as 2026-10-15, or UTC times such as 2026-10-15T10:00:00Z")
	}
	c.files(L24, b.Files)
	originals := 0
	for _, f := range b.Files {
		if f.Role == event.RoleOriginal {
			originals++
		}
	}
	if originals != 1 {
		c.Break(Schema, "a source has exactly one original file")
	}
	if b.Rights.Holder == event.HeldByThirdParty && b.Visibility == event.Public && event.Blank(b.Rights.Licence+b.Rights.Terms) {
		c.Break(L26, "what others wrote is published only under its own licence or terms").
			Try("give --licence or --terms, use --own if it is the study's, or keep it --private")
	}
}
