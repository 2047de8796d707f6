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
	"strings"
	"sync"
	"syscall"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/results"
	"claimset/git-claimset/secret"
)

const (
	// maxListing bounds the list of a run's outputs, which must fit in one line.
	maxListing = event.MaxLine / 4 * 3
	// maxPath leaves room for the path of a clone within the 1,024 bytes of macOS.
	maxPath = 700
	maxName = 255
)

// A freezer copies a run's pending folder to a new one. Processes that outlive the
// command cannot have the copies open, so the outputs stay as they were hashed.
type freezer struct {
	*intent
	from, to string
	listing  int // bytes that the outputs take in the event
	skipped  []skippedFile
	warnings []string
	latest   time.Time            // when an output was last written
	sizes    map[canon.Hash]int64 // of the outputs
	lastDir  string               // the folder among the outputs that was created last
}

// A skippedFile is something in a run's folder that cannot be an output.
type skippedFile struct{ file, why string }

// freeze copies and hashes the run's outputs. It can be repeated after an
// interruption.
func (in *intent) freeze() error {
	f := &freezer{intent: in, from: in.lab.Path(in.pendingDir()), to: in.lab.Path(in.frozenDir()), sizes: map[canon.Hash]int64{}}
	in.Run.Outputs, in.Run.Results, in.KeptOut = nil, nil, nil
	if err := errors.Join(os.RemoveAll(f.to), os.MkdirAll(f.to, 0o777)); err != nil {
		return err
	}
	if info, err := os.Lstat(f.from); err == nil && info.IsDir() {
		if err := f.copyFolder(".", "."); err != nil {
			return err
		}
	}
	if err := f.setAside(); err != nil {
		return err
	}
	if in.Rows {
		if err := f.writeRows(); err != nil {
			return err
		}
	}
	if in.Compress {
		f.compress()
	} else {
		f.warnOfLargeTexts()
	}
	if err := f.keepOutUnpushable(); err != nil {
		return err
	}
	if in.ResultsOnly {
		f.keepOutAllButResults()
	}
	f.warnOfKeptOut()
	slices.SortFunc(in.Run.Outputs, func(a, b event.File) int { return cmp.Compare(a.Path, b.Path) })
	in.Run.EndedAt = max(in.Run.StartedAt, in.Run.EndedAt)
	if in.Run.ExitCode == nil { // the tool was killed, so the end time is estimated
		in.Run.EndedAt = max(in.Run.EndedAt, min(event.TimeOf(f.latest), event.Now()))
	}
	for _, warning := range prose.Abridge(f.warnings) {
		in.lab.Say(lab.Warning, "%s", warning)
	}
	if err := f.flush(); err != nil {
		return err
	}
	return in.advance(frozen)
}

// flush syncs the copies to disk before the originals are removed. It syncs many
// at once, so that the file system can batch the writes. An empty file has nothing to lose.
func (f *freezer) flush() error {
	const workers = 64
	outputs := f.Run.Outputs
	errs := make([]error, min(workers, len(outputs)))
	var wg sync.WaitGroup
	for w := range errs {
		wg.Go(func() {
			for i := w; i < len(outputs) && errs[w] == nil; i += workers {
				if outputs[i].Hash != canon.EmptyHash {
					errs[w] = flushFile(filepath.Join(f.to, outputs[i].Path))
				}
			}
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func flushFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil // a hard link to the command's read-only file, not a copy
	} else if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (f *freezer) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// copyFolder copies the folder src of the pending folder to dir among the outputs.
func (f *freezer) copyFolder(src, dir string) error {
	// A read-only folder could not be removed later. If this fails, so may ReadDir.
	_ = os.Chmod(filepath.Join(f.from, src), 0o700)
	entries, err := os.ReadDir(filepath.Join(f.from, src))
	if err != nil {
		f.skipped = append(f.skipped, skippedFile{src, "cannot be read"})
		return nil //nolint:nilerr // an unreadable output must not keep the run from being recorded
	}
	names, taken := windowsNames(entries), map[string]string{}
	// Backwards, so that results.json is kept rather than Results.json.
	for i, entry := range slices.Backward(entries) {
		source, file, folded := path.Join(src, entry.Name()), path.Join(dir, names[i]), foldName(names[i])
		why := whyNotPortable(entry)
		switch {
		case !entry.IsDir() && (fsutil.IsLitter(entry.Name()) || strings.HasPrefix(entry.Name(), fsutil.TempPrefix)):
			continue
		case why != "":
		case len(file) > maxPath || len(names[i]) > maxName:
			why = "has a path that is too long for some systems"
			if entry.IsDir() {
				if err := flatten(filepath.Join(f.from, source)); err != nil {
					f.warn("the paths in %.200q could not be shortened: %v", source, errors.Unwrap(err))
				}
			}
		case taken[folded] != "":
			why = fmt.Sprintf("is the same name as %q on macOS and Windows", taken[folded])
		case !f.AllowSecrets && secret.Find(entry.Name()) != "":
			why = "has a credential in its name"
		case f.listing > maxListing && !isStream(file) && file != results.FileName:
			why = "is beyond the number of files that one run can list"
		case entry.IsDir():
			taken[folded], err = file, f.copyFolder(source, file)
		default:
			taken[folded] = file
			why, err = f.copyFile(source, file)
		}
		switch {
		case err != nil:
			return err
		case why != "":
			f.skipped = append(f.skipped, skippedFile{source, why})
		case names[i] != entry.Name():
			f.warn("%q is recorded as %q, because Windows does not allow its name", source, file)
		}
	}
	return nil
}

func isStream(file string) bool { return file == StdoutFile || file == StderrFile }

// copyFile copies and hashes one file, or says why it cannot be an output.
func (f *freezer) copyFile(src, file string) (why string, err error) {
	from, to := filepath.Join(f.from, src), filepath.Join(f.to, file)
	source, err := os.Open(from)
	if err != nil {
		return "cannot be read", nil //nolint:nilerr // an unreadable output must not keep the run from being recorded
	}
	defer source.Close()
	info, err := source.Stat()
	if dir := filepath.Dir(to); err == nil && dir != f.lastDir {
		f.lastDir, err = dir, os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", err
	}
	if info.ModTime().After(f.latest) {
		f.latest = info.ModTime()
	}
	var reason string
	oversized, digest, copied := f.oversized(info.Size()), canon.NewDigest(), new(byteCount)
	task := progress.Start("copying "+file, info.Size())
	defer task.End()
	err = writeNew(to, func(w io.Writer) (err error) {
		content := io.LimitReader(source, info.Size())
		if oversized { // it stays out of git whatever it holds
			_, err = io.Copy(w, content)
		} else {
			reason, err = f.copyCheckingSecrets(file, io.MultiWriter(w, digest, copied, task), content)
		}
		return err
	})
	// The disk may not hold a checkpoint of many gigabytes twice.
	if err != nil && oversized && os.Remove(to) == nil && os.Link(from, to) == nil {
		f.warn("%q could not be copied, so a process that still has it open can spoil it: %v", file, err)
		err = nil
	}
	if err != nil {
		return "", err
	}
	hash, size := digest.Hash(), int64(*copied)
	if oversized { // it did not pass through digest
		hash, size, err = fsutil.HashFile(os.DirFS(f.to), file)
	}
	output := event.File{Path: file, Hash: hash}
	f.sizes[hash] = size
	f.keepOut(output, size, reason)
	f.Run.Outputs = append(f.Run.Outputs, output)
	f.listing += len(canon.Marshal(output)) + 1
	return "", err
}

// A byteCount counts what is written to it.
type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// copyCheckingSecrets copies a file. It masks credentials in stdout and stderr.
// Any other file is copied unchanged, and reason is set if it holds a credential.
func (f *freezer) copyCheckingSecrets(file string, w io.Writer, r io.Reader) (reason string, err error) {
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
		f.warn("what looks like a credential was masked in %s", file)
	}
	return reason, pieces.Err()
}

// flatten moves the files of dir's subfolders up into dir, with a random
// prefix. Other tools could neither read nor delete a path beyond PATH_MAX.
func flatten(dir string) error {
	root, err := os.OpenRoot(dir) // it opens one folder at a time, so any depth works
	if err != nil {
		return err
	}
	defer root.Close()
	var files, folders []string
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch nested := strings.Contains(name, "/"); {
		case err != nil || name == ".":
		case entry.IsDir() && !nested:
			folders = append(folders, name)
		case !entry.IsDir() && nested:
			files = append(files, name)
		}
		return err
	})
	for i := 0; err == nil && i < len(files); i++ {
		err = root.Rename(files[i], fmt.Sprintf("%s-%.50s", fsutil.Nonce()[:8], path.Base(files[i])))
	}
	for i := 0; err == nil && i < len(folders); i++ {
		err = root.RemoveAll(folders[i])
	}
	return err
}

// setAside moves the skipped files to a private folder.
func (f *freezer) setAside() error {
	if len(f.skipped) == 0 {
		return nil
	}
	aside, err := f.lab.Aside("outputs")
	if err != nil {
		return err
	}
	for _, s := range f.skipped {
		err := fsutil.Rename(filepath.Join(f.from, s.file), filepath.Join(aside, s.file))
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG) {
			f.warn("%.200q %s, so it is no output of the run; it could not be saved elsewhere either", secret.Mask(s.file), s.why)
			continue
		} else if err != nil {
			return err
		}
		f.warn("%.200q %s, so it is no output of the run; it is now in %s", secret.Mask(s.file), s.why, aside)
	}
	return nil
}

// writeNew creates a file, which must not exist, with what fill writes.
func writeNew(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(fill(f), f.Close())
}
