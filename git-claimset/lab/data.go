package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/dataset"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
)

const (
	// manifestsDir holds the manifests of data folders, each named by its hash. The
	// lab's State has those that were computed here, and the lab has blinded ones.
	manifestsDir = "manifests"
	// maxSharedFiles keeps a blinded manifest under 9 MB.
	maxSharedFiles = 250_000
)

func manifestPath(hash canon.Hash) string {
	return manifestsDir + "/" + hash.Hex() + ".txt"
}

// FileStamp returns a string that differs after any write to a file, or "" if the
// system cannot tell.
func FileStamp(path string) string { return fsutil.Stamp(path) }

// HashData returns the hash of a file, or of a folder's manifest: the output of
// sha256sum for all its files, in order of path. With useCache it does not read a
// file again whose inode, size and times are unchanged.
func (l *Lab) HashData(path string, useCache bool) (canon.Hash, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case info.IsDir():
		return l.hashFolder(path, useCache)
	case !info.Mode().IsRegular():
		return "", errors.New(path + " is not a file or a folder")
	default:
		return l.hashFile(path, info.Size(), useCache)
	}
}

func (l *Lab) writesCaches() bool { return !l.DryRun && !l.ReadOnly }

func (l *Lab) hashFile(path string, size int64, useCache bool) (canon.Hash, error) {
	// A smaller file is quicker to hash than to look up.
	const minCachedSize = 1 << 20
	stamp := fsutil.CacheStamp(path)
	if size == 0 { // as the files of /proc claim to be, some of which never end
		return canon.EmptyHash, nil
	} else if stamp == "" || size < minCachedSize {
		return HashPath(path)
	}
	file := l.StatePath(CacheDir, "hashes")
	cache := memo.Read[dataset.Cache](file)
	if known := cache[path]; useCache && known.Stamp == stamp {
		return known.Hash, nil
	}
	hash, err := HashPath(path)
	if err == nil && l.writesCaches() {
		if cache == nil {
			cache = dataset.Cache{}
		}
		cache[path] = dataset.Cached{Stamp: stamp, Hash: hash}
		_ = memo.Write(file, cache) // failing only costs time
	}
	return hash, err
}

// folderCache returns the file with the cached hashes of a folder, given by its absolute path.
func (l *Lab) folderCache(path string) string {
	return l.StatePath(CacheDir, manifestPath(canon.Sum([]byte(path))))
}

func (l *Lab) hashFolder(path string, useCache bool) (canon.Hash, error) {
	var known dataset.Cache
	file := l.folderCache(path)
	if useCache {
		known = memo.Read[dataset.Cache](file)
	}
	manifest, cache, err := dataset.Read(path, known)
	if err != nil {
		return "", err
	}
	text := manifest.Bytes()
	hash := canon.Sum(text)
	if !l.writesCaches() {
		return hash, nil
	}
	if known == nil || !maps.Equal(cache, known) {
		_ = memo.Write(file, cache) // failing only costs time
	}
	if _, err := os.Stat(l.StatePath(manifestPath(hash))); err == nil {
		return hash, nil
	}
	return hash, Replace(l.StatePath(manifestPath(hash)), text)
}

// ownManifest returns the manifest with this hash, or nil unless it was computed here.
func (l *Lab) ownManifest(hash canon.Hash) dataset.Manifest {
	if text, err := fs.ReadFile(os.DirFS(l.State), manifestPath(hash)); err == nil && canon.Sum(text) == hash {
		return dataset.Parse(string(text))
	}
	return nil
}

// DataDifference names the files in which a data folder that was hashed here differs
// from an earlier version, as " (…)" for the end of a sentence. It returns "" if
// that is not known.
func (l *Lab) DataDifference(was, now canon.Hash) string {
	var differences []string
	if before, after := l.ownManifest(was), l.ownManifest(now); before != nil && after != nil {
		differences = before.Differences(after)
	} else if blinded, err := ReadText(l.FS(), manifestPath(was)); err == nil && after != nil {
		differences = dataset.Parse(blinded).BlindDifferences(after)
	}
	if len(differences) == 0 {
		return ""
	}
	return " (" + strings.Join(prose.Abridge(differences), ", ") + ")"
}

// shareManifests adds to a change the blinded manifests of the data folders that its
// plans and runs name, so that any clone can tell which file differs.
func (l *Lab) shareManifests(tx *Tx) {
	var hashes []canon.Hash
	for _, e := range tx.Events {
		if e.Type == event.TypeRun || e.Type == event.TypePlan {
			hashes = append(hashes, dataHashes(e.Body())...)
		}
	}
	slices.Sort(hashes)
	for _, hash := range slices.Compact(hashes) {
		if _, err := fs.Stat(l.FS(), manifestPath(hash)); err == nil {
			continue
		}
		if m := l.ownManifest(hash); m != nil && len(m) <= maxSharedFiles {
			tx.Put(manifestPath(hash), m.Blinded().Bytes())
		}
	}
}

func dataHashes(body event.Body) (hashes []canon.Hash) {
	var files []event.File
	switch b := body.(type) {
	case *event.Run:
		files = b.Data
	case *event.Plan:
		files = b.Holdout
		for _, data := range b.Data {
			hashes = append(hashes, data.Hash)
		}
	}
	for _, file := range files {
		hashes = append(hashes, file.Hash)
	}
	return hashes
}
