package event

import (
	"cmp"

	"claimset/git-claimset/canon"
)

// Artefact registers a file that is not a run's output (§5.14).
type Artefact struct {
	Kind        string     `json:"kind"`
	PathOrURI   string     `json:"path_or_uri"`
	Hash        canon.Hash `json:"hash,omitempty"`
	Licence     string     `json:"licence,omitempty"`
	Description string     `json:"description"`
	Blocks
}

// Type implements Body.
func (*Artefact) Type() Type { return TypeArtefact }

// Refs implements Body.
func (*Artefact) Refs(Visitor) {}

// Gist implements Body.
func (b *Artefact) Gist() string { return b.PathOrURI + " (" + b.Kind + "): " + b.Description }

// Source is outside material kept as data (§5.20).
type Source struct {
	URI         string `json:"uri,omitempty"`
	Title       string `json:"title,omitempty"`
	Method      string `json:"method"`
	RetrievedAt Time   `json:"retrieved_at"`
	Format      string `json:"format"`
	Files       []File `json:"files"`
	Visibility  string `json:"visibility"`
	Rights      Rights `json:"rights"`
	ArchiveURI  string `json:"archive_uri,omitempty"`
	Author      string `json:"author,omitempty"`
	Venue       string `json:"venue,omitempty"`
	PublishedAt Time   `json:"published_at,omitempty"`
	Description string `json:"description,omitempty"`
	Blocks
}

// Rights says whose a source is, and on what terms it may be shared.
type Rights struct {
	Holder  string `json:"holder"`
	Licence string `json:"licence,omitempty"`
	Terms   string `json:"terms,omitempty"`
}

// The values of a source's visibility, its rights holder and its files' roles.
const (
	Private = "private"
	Public  = "public"

	HeldByStudy      = "study"
	HeldByThirdParty = "third_party"

	RoleOriginal = "original"
	RoleText     = "text"
)

// File returns the source's file with the given role, or nil.
func (b *Source) File(role string) *File {
	for i := range b.Files {
		if b.Files[i].Role == role {
			return &b.Files[i]
		}
	}
	return nil
}

// Type implements Body.
func (*Source) Type() Type { return TypeSource }

// Refs implements Body.
func (*Source) Refs(Visitor) {}

// Gist implements Body.
func (b *Source) Gist() string { return cmp.Or(b.Title, b.URI, b.Format) + " (" + b.Visibility + ")" }
