package checkout

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// A TempCheckout is a temporary checkout, as it was when a run was made.
type TempCheckout struct {
	// Dir is the folder that the run was started in.
	Dir string
	// Patch holds the changes that were not committed, if there were any.
	Patch  []byte
	Remove func()
}

// ForRun checks out a run's code in a temporary folder, applies its uncommitted
// changes and links its data files. The checkout c may be nil, which is an error.
func ForRun(c *Checkout, l *lab.Lab, id event.ID, run *event.Run) (*TempCheckout, error) {
	commit := git.OID(run.CodeVersion)
	if c == nil || !commit.Valid() {
		return nil, rules.Refuse(rules.Record, "reproducing %s needs its code commit, and the repository that holds it", id)
	}
	if found, err := c.Resolve(string(commit)); err != nil {
		return nil, err
	} else if found == "" {
		return nil, rules.Refuse(rules.Record, "this clone lacks the commit %s that %s ran, which was not kept with the study", commit.Short(), id).
			Try("fetch it from whoever made the run")
	}
	code, remove, err := c.Scratch(commit)
	if err != nil {
		return nil, err
	}
	temp := &TempCheckout{Remove: remove}
	if err := populate(c, l, temp, code, id, run); err != nil {
		remove()
		return nil, err
	}
	return temp, nil
}

func populate(c *Checkout, l *lab.Lab, temp *TempCheckout, code *git.Repo, id event.ID, run *event.Run) error {
	root, err := os.OpenRoot(code.Top) // the paths come from the record
	if err != nil {
		return err
	}
	defer root.Close()
	if patch := run.Output(event.PatchFile); patch != nil {
		temp.Patch, err = fs.ReadFile(l.FS(), record.RunDir(id)+"/"+patch.Path)
		if err != nil || canon.Sum(temp.Patch) != patch.Hash {
			return rules.Refuse(rules.L13, "the uncommitted changes that %s ran with are not in this checkout as they were recorded", id).Try("git claimset verify")
		}
		if err := code.Apply(string(temp.Patch)); err != nil {
			return err
		}
	}
	if err := restoreScripts(l, root, id, run); err != nil {
		return err
	}
	if run.IsDirty() {
		l.Say(lab.Warning, "%s ran from a checkout with uncommitted changes; of files that git did not track, only its declared data and the scripts that it kept can be brought back", id)
	}
	for _, file := range run.Data {
		if err := linkData(c, l, root, file); err != nil {
			return err
		}
	}
	dir := path.Clean(run.Directory())
	temp.Dir = filepath.Join(code.Top, filepath.FromSlash(dir))
	return root.MkdirAll(dir, 0o777)
}

// linkData makes sure that a data file is in the temporary checkout. If the commit
// lacks it, it is linked from the user's own checkout.
func linkData(c *Checkout, l *lab.Lab, root *os.Root, file event.File) error {
	hashes := map[string]canon.Hash{}
	holds := func(path string) bool {
		if _, known := hashes[path]; !known {
			hashes[path], _ = l.HashData(path, false) // what cannot be read is reported as missing
		}
		return hashes[path] == file.Hash
	}
	name := filepath.FromSlash(file.Path)
	own, there := name, name
	if !filepath.IsAbs(name) {
		own, there = filepath.Join(c.Top, name), filepath.Join(root.Name(), name)
	}
	if holds(there) {
		return nil
	}
	if !holds(own) {
		candidates := append(sameOutputOfOtherRuns(l, own), largeOutputsWithHash(l, file.Hash)...)
		if i := slices.IndexFunc(candidates, holds); i >= 0 {
			own = candidates[i]
		}
	}
	if !holds(own) {
		if text := withOtherLineEndings(root, name, file.Hash); text != nil {
			l.Say(lab.Info, "%s gets the line endings that it had in the run", file.Path)
			return root.WriteFile(name, text, 0o666)
		}
	}
	switch {
	case !holds(own):
		return rules.Refuse(rules.Record, "the data file %s is missing, or is not the one that the run used%s", file.Path, l.DataDifference(file.Hash, hashes[own])).
			Try("put the file with the hash %s at %s", file.Hash, own)
	case !filepath.IsLocal(name):
		return rules.Refuse(rules.Record, "the data file %s lies outside the project, where a temporary checkout cannot reach it", file.Path)
	}
	// The commit may have another version of the file, or part of the folder.
	return errors.Join(root.RemoveAll(name), root.MkdirAll(filepath.Dir(name), 0o777), root.Symlink(own, name))
}

// withOtherLineEndings returns a file's content with LF or CRLF line endings, if
// it then has this hash, or else nil. The run may have been made in a clone whose
// core.autocrlf or core.eol converted the file.
func withOtherLineEndings(root *os.Root, name string, hash canon.Hash) []byte {
	const limit = 100 << 20 // hosts take no larger file
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	text, err := root.ReadFile(name)
	if err != nil {
		return nil // the caller reports the file as missing
	}
	lf := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	for _, converted := range [][]byte{lf, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))} {
		if canon.Sum(converted) == hash {
			return converted
		}
	}
	return nil
}

// sameOutputOfOtherRuns returns the path that an output of a run would have in the
// folder of each run. A sync may have renumbered the run since its output was read.
func sameOutputOfOtherRuns(l *lab.Lab, output string) (paths []string) {
	runs := l.Path(record.RunsDir)
	rel, inside := layout.Within(runs, output)
	_, name, ofRun := strings.Cut(rel, "/")
	if !inside || !ofRun {
		return nil
	}
	folders, _ := os.ReadDir(runs) // the caller reports the file as missing
	for _, folder := range folders {
		paths = append(paths, filepath.Join(runs, folder.Name(), filepath.FromSlash(name)))
	}
	return paths
}

// largeOutputsWithHash returns the paths of the outputs with this hash that are kept out of git.
func largeOutputsWithHash(l *lab.Lab, hash canon.Hash) (paths []string) {
	text, _ := lab.ReadText(l.FS(), record.KeptOutPath)   // most labs have no such file
	keptOut, _ := record.ParseLines[record.KeptOut](text) // verify reports a damaged one
	for _, k := range keptOut {
		if k.Hash == hash && fs.ValidPath(k.Path) {
			paths = append(paths, l.Path(k.Path))
		}
	}
	return paths
}

// restoreScripts puts back the untracked scripts that a run kept.
func restoreScripts(l *lab.Lab, root *os.Root, id event.ID, run *event.Run) error {
	for _, script := range run.Facts().Untracked {
		kept := run.Output(event.KeptScript(script))
		if kept == nil || !fs.ValidPath(script) {
			continue
		}
		data, err := fs.ReadFile(l.FS(), record.RunDir(id)+"/"+kept.Path)
		if err != nil || canon.Sum(data) != kept.Hash {
			return rules.Refuse(rules.L13, "the script %s that %s ran is not in this checkout as it was recorded", script, id).Try("git claimset verify")
		}
		if err := errors.Join(root.MkdirAll(path.Dir(script), 0o777), root.WriteFile(script, data, 0o777)); err != nil {
			return err
		}
	}
	return nil
}
