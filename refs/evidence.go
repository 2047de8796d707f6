package refs

import (
	"path/filepath"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// Graph returns the evidence graph of r, with what this checkout knows of its files.
func (p *Place) Graph(r *record.Record) *graph.Graph {
	return graph.New(r, &evidenceFiles{p, p.Hashes(), map[[2]string]string{}})
}

// DataPath returns the path under which a run records a data file. Relative paths
// are made relative to the top of the code's checkout.
func (p *Place) DataPath(file string) string {
	if p.Code == nil || p.Code.Top == "" {
		return file
	}
	// The file or its folder may be a link to a larger disk, and keeps the link's name.
	here, inside := Within(p.Code.Top, ".")
	if !inside || filepath.IsAbs(file) {
		return file
	}
	return filepath.ToSlash(filepath.Join(here, file))
}

// evidenceFiles implements graph.Files.
type evidenceFiles struct {
	place  *Place
	hashes *lab.Hashes
	blobs  map[[2]string]string
}

func (f *evidenceFiles) DataHash(file string) canon.Hash {
	if file = filepath.FromSlash(file); !filepath.IsAbs(file) && f.place.Code != nil {
		file = filepath.Join(f.place.Code.Top, file)
	}
	return f.hashes.Of(file)
}

func (f *evidenceFiles) KeptHash(file string) canon.Hash { return f.hashes.Of(f.place.Path(file)) }

func (f *evidenceFiles) Blob(commit, file string) string {
	key, code := [2]string{commit, file}, f.place.Code
	if blob, known := f.blobs[key]; known || code == nil || !git.OID(commit).Valid() {
		return blob
	}
	f.blobs[key] = ""
	if entry, err := code.EntryAt(git.OID(commit), file); err == nil && entry.Mode != git.Dir {
		f.blobs[key] = string(entry.ID)
	}
	return f.blobs[key]
}
