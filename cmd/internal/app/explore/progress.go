package explore

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
	"claimset/git-claimset/runner"
)

// Running is a run of this checkout that has started and is not recorded yet.
type Running struct {
	Name, Command, Host string
	Plan                event.ID
	Started             event.Time
	// Alive is set if its command is known to be running.
	Alive bool

	dir string
}

// InProgress returns the runs in progress, oldest first.
func InProgress(s *app.Session) (all []Running, err error) {
	place, err := s.Open()
	if err != nil {
		return nil, err
	}
	unrecorded, err := inProgress(place.Lab, "")
	for _, u := range unrecorded {
		all = append(all, Running{u.Name(), event.ShellWords(u.Command...), u.Host, u.Plan, u.At, u.Running, u.Dir})
	}
	return all, err
}

// Read calls read with the run's folder, out of which no link leads. It does nothing
// if there is no folder, as happens just before the run and just after it.
func (r Running) Read(read func(folder fs.FS) error) error {
	root, err := os.OpenRoot(r.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	return read(root.FS())
}

// A Log is the end of one of the streams that a run printed to, as a terminal would
// leave it.
type Log struct {
	Name, Text string
	// Cut is set if there is more before Text.
	Cut bool
	Err error
}

func logsOf(lines int, read func(name string) (string, error)) (logs []Log) {
	for _, name := range []string{runner.StdoutFile, runner.StderrFile} {
		text, err := read(name)
		end := lastLines(text[max(len(text)-lookBack, 0):], lines)
		logs = append(logs, Log{name, asShown(end), len(end) < len(text), err})
	}
	return logs
}

// Logs returns the last lines that a recorded run printed.
func Logs(v *report.RunViewer, run *event.Event, lines int) []Log {
	return logsOf(lines, func(name string) (string, error) {
		text, _, err := v.Output(run, name)
		return text, err
	})
}

// LogsInFolder is like Logs for a run in progress.
func LogsInFolder(folder fs.FS, lines int) []Log {
	return logsOf(lines, func(name string) (string, error) {
		if info, err := fs.Lstat(folder, name); err != nil || !info.Mode().IsRegular() {
			return "", nil // the command has not started yet
		}
		file, err := folder.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		return readEnd(file)
	})
}

// readEnd reads the last lookBack bytes of a file.
func readEnd(file fs.File) (string, error) {
	info, err := file.Stat()
	if seeker, ok := file.(io.Seeker); ok && err == nil {
		_, err = seeker.Seek(max(info.Size()-lookBack, 0), io.SeekStart)
	}
	if err != nil {
		return "", err
	}
	end, err := io.ReadAll(io.LimitReader(file, lookBack))
	return string(end), err
}
