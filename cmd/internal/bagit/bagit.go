// Package bagit writes the package in which a claimset is submitted: a BagIt bag
// (RFC 8493), as a folder or a zip file, within the limits that a submission has.
package bagit

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
)

// The limits of a submission.
const (
	MaxFiles     = 200
	MaxFileSize  = 50 << 20
	MaxTotalSize = 200 << 20
)

// A Bag holds the payload files, by their paths below data/.
type Bag struct {
	files canon.Map[[]byte]
	size  int
}

// Files returns the paths of the payload, in the order in which they were added.
func (b *Bag) Files() []string { return b.files.Keys() }

// Size returns the size of the payload, in bytes.
func (b *Bag) Size() int { return b.size }

// refusedTypes are archives, programs and web pages.
var refusedTypes = strings.Fields(".zip .tar .tgz .bz2 .xz .zst .7z .rar .jar .exe .dll .so .dylib .bin .html .htm")

// CheckPath says why a submission cannot hold a file of this path, or returns nil.
func CheckPath(file string) error {
	for part := range strings.SplitSeq(file, "/") {
		if part == "" || part == "." || part == ".." {
			return errors.New("its path must lead down from the claimset's folder")
		}
		if strings.Trim(part, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_") != "" {
			return errors.New("a name in a package has only ASCII letters, digits, dots, hyphens and underscores")
		}
	}
	if slices.Contains(refusedTypes, path.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz"))) {
		return errors.New("a package holds no archives, programs or web pages")
	}
	return nil
}

// Add puts a file in the bag, unless it is there already.
func (b *Bag) Add(file string, content []byte) error {
	if _, held := b.files.Lookup(file); held {
		return nil
	}
	switch err := CheckPath(file); {
	case err != nil:
		return err
	case bytes.HasPrefix(content, []byte("\x7fELF")):
		return errors.New("a package holds no programs")
	case len(content) > MaxFileSize:
		return fmt.Errorf("a file in a package has at most %d MiB", MaxFileSize>>20)
	case len(b.files) == MaxFiles || b.size+len(content) > MaxTotalSize:
		return fmt.Errorf("a package holds at most %d files and %d MiB", MaxFiles, MaxTotalSize>>20)
	}
	b.files.Set(file, content)
	b.size += len(content)
	return nil
}

// entries returns every file of the bag, the tag files first.
func (b *Bag) entries() canon.Map[[]byte] {
	var manifest []byte
	var payload canon.Map[[]byte]
	for _, file := range b.files {
		manifest = fmt.Appendf(manifest, "%s  data/%s\n", canon.Sum(file.Value).Hex(), file.Key)
		payload.Set("data/"+file.Key, file.Value)
	}
	return append(canon.Map[[]byte]{
		{Key: "bagit.txt", Value: []byte("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")},
		{Key: "manifest-sha256.txt", Value: manifest},
	}, payload...)
}

// Write saves the bag as a zip file if name ends in .zip, and otherwise as a
// folder. The same payload gives the same bytes.
func (b *Bag) Write(name string) error {
	if !strings.EqualFold(filepath.Ext(name), ".zip") {
		for _, file := range b.entries() {
			if err := lab.Replace(filepath.Join(name, filepath.FromSlash(file.Key)), file.Value); err != nil {
				return err
			}
		}
		return nil
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, file := range b.entries() {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: file.Key, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = w.Write(file.Value)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return lab.Replace(name, zipped.Bytes())
}
