// Package dataset gives a folder one hash: that of its manifest, which lists the
// hash and path of every file in the format of sha256sum, sorted by path.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/prose"
)

// A Manifest holds the hash of each file of a folder, by its path there.
type Manifest map[string]canon.Hash

const hashPrefix = "sha256:"

var (
	escaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
)

// Bytes returns the text whose hash is the folder's.
func (m Manifest) Bytes() (text []byte) {
	for _, file := range slices.Sorted(maps.Keys(m)) {
		name := escaper.Replace(file)
		if name != file {
			text = append(text, '\\')
		}
		text = fmt.Appendf(text, "%s  %s\n", m[file].Hex(), name)
	}
	return text
}

// Parse is the inverse of Bytes.
func Parse(text string) Manifest {
	m := Manifest{}
	for line := range strings.Lines(text) {
		digest, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
		m[unescaper.Replace(name)] = canon.Hash(hashPrefix + strings.TrimPrefix(digest, `\`))
	}
	return m
}

// Differences says how each file of now differs from the one in m, in order of path.
func (m Manifest) Differences(now Manifest) (differences []string) {
	all := maps.Clone(m)
	maps.Copy(all, now)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		switch was, is := m[file], now[file]; {
		case was == "":
			differences = append(differences, fmt.Sprintf("%q is new", file))
		case is == "":
			differences = append(differences, fmt.Sprintf("%q is missing", file))
		case was != is:
			differences = append(differences, fmt.Sprintf("%q has changed", file))
		}
	}
	return differences
}

// Blinded returns a manifest that shows neither the names nor the hashes of the
// files, which may identify people. Whoever has a file can still find it there.
func (m Manifest) Blinded() Manifest {
	blinded := make(Manifest, len(m))
	for file, hash := range m {
		blinded[blind(file)] = canon.Hash(hashPrefix + blind(file+string(hash)))
	}
	return blinded
}

func blind(text string) string { return canon.Sum([]byte(text)).Hex()[:16] }

// BlindDifferences is Differences for a blinded m. It can only count the missing files.
func (m Manifest) BlindDifferences(now Manifest) []string {
	named, blinded := Manifest{}, now.Blinded()
	for file := range now {
		if was := m[blind(file)]; was == blinded[blind(file)] {
			named[file] = now[file]
		} else if was != "" {
			named[file] = was
		}
	}
	differences := named.Differences(now)
	if missing := len(m) - len(named); missing > 0 {
		differences = append(differences, prose.Count(missing, "file")+" missing")
	}
	return differences
}

// A Cache remembers hashes by path, with the stamp that each file had.
type Cache map[string]Cached

// A Cached hash holds for as long as its file has the same stamp.
type Cached struct {
	Stamp string
	Hash  canon.Hash
}

// Read hashes the files under dir, several at once. It does not read a file that
// has not changed since it entered known, and returns the cache to use next time.
func Read(dir string, known Cache) (Manifest, Cache, error) {
	files, err := list(dir, ".", nil)
	if err != nil {
		return nil, nil, err
	} else if len(files) == 0 {
		return nil, nil, fmt.Errorf("the folder %s holds no files", dir)
	}
	found, errs := make([]Cached, len(files)), make([]error, len(files))
	task := progress.Start("hashing "+dir, len(files))
	defer task.End()
	var (
		next      atomic.Int64
		workers   sync.WaitGroup
		reporting sync.Mutex
	)
	// More workers than processors, since on a network file system they mostly wait.
	for range min(len(files), 4*runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files); i = int(next.Add(1)) - 1 {
				found[i], errs[i] = hashFile(filepath.Join(dir, files[i]), known[files[i]])
				reporting.Lock()
				task.Add(1)
				reporting.Unlock()
			}
		})
	}
	workers.Wait()
	m, cache := make(Manifest, len(files)), make(Cache, len(files))
	for i, file := range files {
		if m[file] = found[i].Hash; found[i].Stamp != "" {
			cache[file] = found[i]
		}
	}
	return m, cache, cmp.Or(errs...)
}

func hashFile(path string, known Cached) (Cached, error) {
	stamp := fsutil.CacheStamp(path)
	if stamp != "" && stamp == known.Stamp {
		return known, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return Cached{}, err
	}
	defer f.Close()
	hash, _, err := canon.SumReader(f)
	return Cached{stamp, hash}, err
}

// list returns the regular files under a subfolder of top. It follows symbolic
// links, which data sets are often made of, and leaves out .git and what file
// browsers add. Parents are the folders that lead to this one.
func list(top, sub string, parents []os.FileInfo) (files []string, err error) {
	dir := filepath.Join(top, sub)
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(parents, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil, errors.New(dir + " is a link to a folder that holds it")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		file, mode := path.Join(sub, entry.Name()), entry.Type()
		if mode&os.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(top, file))
			if err != nil {
				return nil, err
			}
			mode = target.Mode()
		}
		switch {
		case entry.Name() == ".git" || fsutil.IsLitter(entry.Name()):
		case mode.IsRegular():
			files = append(files, file)
		case mode.IsDir():
			inside, err := list(top, file, append(parents, info))
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		}
	}
	return files, nil
}
