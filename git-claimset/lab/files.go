package lab

import (
	"io/fs"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/record"
)

// This file exports the parts of the internal packages labfs and fsutil that a
// Keeper, or any other code outside git-claimset/, needs.

type (
	// Texts holds the content of a lab's append-only files, by path. Its methods
	// Logs, Usable and Heads parse them.
	Texts = labfs.Texts
	// Config is lab/config.json, which says where the record is anchored (§7.1).
	Config = labfs.Config
	// A BranchConfig describes a study branch. Its Remote is nil in desk mode.
	BranchConfig = labfs.BranchConfig
	// An AnchorConfig describes the anchor branch of a record without a study branch.
	AnchorConfig = labfs.AnchorConfig
)

// ReadText returns a file's content as a string, without an extra copy.
func ReadText(lab fs.FS, file string) (string, error) { return labfs.ReadText(lab, file) }

// ReadTexts reads all the append-only files of a lab.
func ReadTexts(lab fs.FS) (Texts, error) { return labfs.ReadTexts(lab) }

// ReadConfig reads a lab's configuration. A lab without one gives the zero Config.
func ReadConfig(lab fs.FS) (Config, error) { return labfs.ReadConfig(lab) }

// ReadJSON reads a small JSON file. One that does not exist gives the zero T.
func ReadJSON[T any](dir fs.FS, file string) (T, error) { return labfs.ReadJSON[T](dir, file) }

// RowsIn returns a reader for the results that runs keep in a lab's files.
func RowsIn(files fs.FS) record.RowReader { return labfs.RowsIn(files) }

// Nonce returns a random name that is unique in practice.
func Nonce() string { return fsutil.Nonce() }

// Host returns this machine's name, fit for use in a file name.
func Host() string { return fsutil.Host() }

// TempPrefix begins the names of Replace's temporary files.
const TempPrefix = fsutil.TempPrefix

// Replace writes a file atomically, creating its folder if necessary.
func Replace(path string, data []byte) error { return fsutil.Replace(path, data) }

// ReplaceDurably is like Replace, but also syncs the file to disk.
func ReplaceDurably(path string, parts ...string) error { return fsutil.ReplaceDurably(path, parts...) }

// AppendTo adds text to the end of a file and syncs it to disk.
func AppendTo(path, text string) error { return fsutil.AppendTo(path, text) }

// Rename moves a file or folder, and does nothing if from does not exist.
func Rename(from, to string) error { return fsutil.Rename(from, to) }

// HashFile returns the hash and size of a file.
func HashFile(dir fs.FS, file string) (canon.Hash, int64, error) { return fsutil.HashFile(dir, file) }

// HashPath returns the hash of a file on disk.
func HashPath(path string) (canon.Hash, error) { return fsutil.HashPath(path) }

// Litter lists the names of files that file browsers leave behind.
var Litter = fsutil.Litter

// IsLitter reports whether a file of this name was left by a file browser.
func IsLitter(name string) bool { return fsutil.IsLitter(name) }
