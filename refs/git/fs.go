package git

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
)

// FS returns the files under a folder of a commit; "." is all of them. Links
// are never followed. It may be used from several goroutines.
func (r *Repo) FS(commit OID, dir string) (fs.FS, error) {
	entry, err := r.EntryAt(commit, dir)
	if entry.Mode != Dir {
		entry.ID = ""
	}
	return &treeFS{repo: r, root: entry.ID}, err
}

type treeFS struct {
	mu   sync.Mutex
	repo *Repo
	root OID
}

func (t *treeFS) Open(name string) (fs.File, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry, err := t.repo.Entry(t.root, name)
	f := &treeFile{entryInfo: entryInfo{entry, t}}
	switch {
	case !fs.ValidPath(name):
		err = fs.ErrInvalid
	case err != nil:
	case entry.Mode == Dir:
		f.entries, err = t.repo.Tree(entry.ID)
	case entry.ID == "" || entry.Mode == Gitlink:
		err = fs.ErrNotExist
	default:
		f.data, err = t.repo.Blob(entry.ID)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	f.Reader = bytes.NewReader(f.data)
	return f, nil
}

// ReadFile implements fs.ReadFileFS, which avoids a copy and a second read for the size.
func (t *treeFS) ReadFile(name string) ([]byte, error) {
	f, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	if file := f.(*treeFile); !file.IsDir() {
		return file.data, nil
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
}

type treeFile struct {
	io.Reader
	entryInfo
	data    []byte
	entries []Entry
}

func (f *treeFile) Stat() (fs.FileInfo, error) { return f.entryInfo, nil }
func (f *treeFile) Close() error               { return nil }

// Bytes returns the content without copying it, which matters for a large log.
func (f *treeFile) Bytes() []byte { return f.data }

func (f *treeFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	listed := make([]fs.DirEntry, n)
	for i, e := range f.entries[:n] {
		listed[i] = fs.FileInfoToDirEntry(entryInfo{e, f.fs})
	}
	f.entries = f.entries[n:]
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listed, nil
}

type entryInfo struct {
	entry Entry
	fs    *treeFS
}

func (i entryInfo) Name() string       { return i.entry.Name }
func (i entryInfo) IsDir() bool        { return i.entry.Mode == Dir }
func (i entryInfo) ModTime() time.Time { return time.Time{} }
func (i entryInfo) Sys() any           { return i.entry }

func (i entryInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	i.fs.mu.Lock()
	defer i.fs.mu.Unlock()
	data, _ := i.fs.repo.Blob(i.entry.ID) // reading it reports the error
	return int64(len(data))
}

func (i entryInfo) Mode() fs.FileMode {
	switch mode := i.entry.Mode; {
	case mode == Dir:
		return fs.ModeDir | 0o755
	case mode == Symlink:
		return fs.ModeSymlink | 0o777
	case mode.IsRegular():
		return fs.FileMode(mode) & fs.ModePerm
	}
	return fs.ModeIrregular
}
