package runner

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// compress replaces each large text among the outputs by its gzip form. One
// that cannot be compressed, as on a full disk, is recorded as it is.
func (f *freezer) compress() {
	for i := range f.Run.Outputs {
		output := &f.Run.Outputs[i]
		packed := output.Path + event.Compressed
		// A private file is known by its hash, which must stay the same.
		if !results.Compressible(output.Path, f.sizes[output.Hash]) || slices.Contains(f.Inputs, output.Path) ||
			slices.Contains(f.Private, output.Hash) || f.findOutput(packed) != "" {
			continue
		}
		if err := f.compressOutput(output, packed); err != nil {
			_ = os.Remove(filepath.Join(f.to, packed))
			f.warn("%q could not be compressed: %v", output.Path, err)
		}
	}
}

// compressOutput compresses one output, and decides again whether git may hold it.
func (f *freezer) compressOutput(output *event.File, packed string) error {
	source, err := os.Open(filepath.Join(f.to, output.Path))
	if err != nil {
		return err
	}
	isRows := f.isRowsFile(output.Path)
	var reason string
	err = writeNew(filepath.Join(f.to, packed), func(w io.Writer) error {
		return results.Compress(w, func(w io.Writer) (err error) {
			if isRows { // each entry was already checked for credentials
				_, err = io.Copy(w, source)
			} else { // a file too large for git was not checked before
				reason, err = f.copyCheckingSecrets(output.Path, w, source)
			}
			return err
		})
	})
	if err = cmp.Or(err, source.Close()); err != nil {
		return err
	}
	hash, size, err := fsutil.HashFile(os.DirFS(f.to), packed)
	if err == nil {
		err = os.Remove(source.Name())
	}
	if err != nil {
		return err
	}
	f.KeptOut = slices.DeleteFunc(f.KeptOut, func(k record.KeptOut) bool { return k.Path == output.Path })
	*output, f.sizes[hash] = event.File{Path: packed, Hash: hash}, size
	f.keepOut(*output, size, reason)
	if isRows {
		f.Run.Results.Path = packed
	}
	return nil
}

// warnOfLargeTexts names the outputs that a later version of the format would compress.
func (f *freezer) warnOfLargeTexts() {
	const largeText = 10 << 20
	for _, output := range f.Run.Outputs {
		if size := f.sizes[output.Hash]; size >= largeText && !f.oversized(size) && results.Compressible(output.Path, size) {
			f.warn("%q takes %d MB in every checkout; compress it, or set up studies with --spec-version 0.23, which does", output.Path, size>>20)
		}
	}
}
