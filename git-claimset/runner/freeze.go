package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/secret"
)

const (
	// maxListing bounds the list of a run's outputs, which must fit in one line.
	maxListing = event.MaxLine / 4 * 3
)

// A freezer copies a pending folder to one that no straggler has open, so that
// the outputs stay as they were hashed. Whatever it cannot copy stays behind.
type freezer struct {
	*intent
	from, to string
	listing  int // bytes that the outputs take in the event
	left     []leftover
	remarks  []string
	latest   time.Time // when an output was last written
}

// A leftover is something in a run's folder that cannot be an output.
type leftover struct{ file, why string }

// freeze fills in the run's outputs. Cut short, it can be done again.
func (in *intent) freeze() error {
	f := &freezer{intent: in, from: in.lab.Path(in.pendingDir()), to: in.lab.Path(in.frozenDir())}
	in.Run.Outputs, in.Run.Results, in.KeptOut = nil, nil, nil
	if err := errors.Join(os.RemoveAll(f.to), os.MkdirAll(f.to, 0o777)); err != nil {
		return err
	}
	if info, err := os.Lstat(f.from); err == nil && info.IsDir() {
		if err := f.folder("."); err != nil {
			return err
		}
	}
	if err := f.setAside(); err != nil {
		return err
	}
	if in.Rows {
		if err := f.tabulate(); err != nil {
			return err
		}
	}
	if in.Compress {
		f.compress()
	}
	for _, k := range in.KeptOut {
		f.remark("%q is hashed but kept out of git, because %s: only this checkout has it", k.Path, k.Reason)
	}
	slices.SortFunc(in.Run.Outputs, func(a, b event.File) int { return cmp.Compare(a.Path, b.Path) })
	in.Run.EndedAt = max(in.Run.StartedAt, in.Run.EndedAt)
	if in.Run.ExitCode == nil { // nobody saw it end
		in.Run.EndedAt = max(in.Run.EndedAt, min(event.TimeOf(f.latest), event.Now()))
	}
	for _, remark := range prose.Abridge(f.remarks) {
		in.lab.Say(lab.Warning, "%s", remark)
	}
	if err := f.flush(); err != nil {
		return err
	}
	return in.advance(frozen)
}

// flush makes the copies survive a power cut, before the originals are removed.
// Many are flushed at once, so that the file system can join their writes.
func (f *freezer) flush() error {
	const workers = 64
	outputs := f.Run.Outputs
	errs := make([]error, min(workers, len(outputs)))
	var wg sync.WaitGroup
	for w := range errs {
		wg.Go(func() {
			for i := w; i < len(outputs) && errs[w] == nil; i += workers {
				errs[w] = flushFile(filepath.Join(f.to, outputs[i].Path))
			}
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func flushFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil // no copy of ours, but a link to the command's own file
	} else if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (f *freezer) remark(format string, args ...any) {
	f.remarks = append(f.remarks, fmt.Sprintf(format, args...))
}

func (f *freezer) folder(dir string) error {
	// A folder that was made read-only could be neither emptied nor removed.
	_ = os.Chmod(filepath.Join(f.from, dir), 0o700)
	entries, err := os.ReadDir(filepath.Join(f.from, dir))
	if err != nil {
		f.left = append(f.left, leftover{dir, "cannot be read"})
		return nil //nolint:nilerr // no output may cost the run its record
	}
	taken := map[string]string{}
	// Backwards, so that of results.json and Results.json the first is kept.
	for _, entry := range slices.Backward(entries) {
		file, folded := path.Join(dir, entry.Name()), fold(entry.Name())
		why := unportable(entry)
		switch {
		case lab.IsLitter(entry.Name()) && !entry.IsDir():
			continue
		case why != "":
		case taken[folded] != "":
			why = fmt.Sprintf("is the same name as %q on macOS and Windows", taken[folded])
		case !f.AllowSecrets && secret.Find(entry.Name()) != "":
			why = "has a credential in its name"
		case f.listing > maxListing && !isStream(file) && file != results.FileName:
			why = "is beyond the number of files that one run can list"
		case entry.IsDir():
			taken[folded], err = file, f.folder(file)
		default:
			taken[folded] = file
			why, err = f.output(file)
		}
		if err != nil {
			return err
		}
		if why != "" {
			f.left = append(f.left, leftover{file, why})
		}
	}
	return nil
}

func isStream(file string) bool { return file == StdoutFile || file == StderrFile }

// output freezes one file, or says why it is no output.
func (f *freezer) output(file string) (why string, err error) {
	from, to := filepath.Join(f.from, file), filepath.Join(f.to, file)
	source, err := os.Open(from)
	if err != nil {
		return "cannot be read", nil //nolint:nilerr // no output may cost the run its record
	}
	defer source.Close()
	info, err := source.Stat()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err != nil {
		return "", err
	}
	if info.ModTime().After(f.latest) {
		f.latest = info.ModTime()
	}
	var reason string
	oversized := f.oversized(info.Size())
	err = writeNew(to, func(w io.Writer) (err error) {
		content := io.LimitReader(source, info.Size())
		if oversized { // it stays out of git whatever it holds
			_, err = io.Copy(w, content)
		} else {
			reason, err = f.screen(file, w, content)
		}
		return err
	})
	// The disk may not hold a checkpoint of many gigabytes twice.
	if err != nil && oversized && os.Remove(to) == nil && os.Link(from, to) == nil {
		f.remark("%q could not be copied, so a process that still has it open can spoil it: %v", file, err)
		err = nil
	}
	if err != nil {
		return "", err
	}
	hash, size, err := lab.HashFile(os.DirFS(f.to), file)
	output := event.File{Path: file, Hash: hash}
	f.keepOut(output, size, reason)
	f.Run.Outputs = append(f.Run.Outputs, output)
	f.listing += len(canon.Marshal(output)) + 1
	return "", err
}

func (f *freezer) oversized(size int64) bool { return f.MaxFileSize > 0 && size > f.MaxFileSize }

// keepOut keeps an output out of git if its size, its hash or screening gives a reason.
func (f *freezer) keepOut(output event.File, size int64, reason string) {
	if f.oversized(size) {
		reason = fmt.Sprintf("it is larger than %.4g MB", float64(f.MaxFileSize)/(1<<20))
	} else if slices.Contains(f.Private, output.Hash) {
		reason = "it is a copy of a private file"
	}
	if reason != "" {
		f.KeptOut = append(f.KeptOut, record.KeptOut{Path: output.Path, Hash: output.Hash, Size: size, Reason: reason})
	}
}

// screen copies a file, masking the credentials in a captured stream. Any other
// file stays as the command wrote it, and may get a reason to stay out of git.
func (f *freezer) screen(file string, w io.Writer, r io.Reader) (reason string, err error) {
	if f.AllowSecrets {
		_, err := io.Copy(w, r)
		return "", err
	}
	masked, pieces := false, secret.Pieces(r)
	for pieces.Scan() {
		text := pieces.Text()
		if isStream(file) {
			clean := secret.Mask(text)
			masked, text = masked || clean != text, clean
		} else if found := secret.FindInFile(text); found != "" {
			reason = "it holds what looks like " + found
		}
		if _, err := io.WriteString(w, text); err != nil {
			return "", err
		}
	}
	if masked {
		f.remark("what looks like a credential was masked in %s", file)
	}
	return reason, pieces.Err()
}

// setAside moves the leftovers to where they are safe and never shared.
func (f *freezer) setAside() error {
	if len(f.left) == 0 {
		return nil
	}
	aside, err := f.lab.Aside("outputs")
	if err != nil {
		return err
	}
	for _, l := range f.left {
		err := lab.Rename(filepath.Join(f.from, l.file), filepath.Join(aside, l.file))
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		f.remark("%q %s, so it is no output of the run; it is now in %s", secret.Mask(l.file), l.why, aside)
	}
	return nil
}
