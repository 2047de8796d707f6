package experiment

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// ownResults keeps the results file of a command whose run writes that file itself.
const ownResults = results.FileName + ".own"

// work is an experiment in progress.
type work struct {
	*Experiment
	gathered
	command  []string
	minUnits int
}

func (w *work) do(s *runner.Session) runner.Ending {
	end := runner.Exited(0)
	var failed []string
	for n := 0; n < w.grid.size() && !s.Stopped(); n++ {
		ended := w.doCell(s, n)
		if ended.Status != event.Success {
			failed = append(failed, fmt.Sprintf("cell %d (%s) %s", n+1, w.grid.cell(n), howFailed(ended)))
			if end.Status == event.Success {
				end = ended
			}
		}
		// What is done so far is recorded even if the tool is killed.
		if err := lab.Replace(s.ResultsPath(), w.file()); err != nil {
			return s.Fail(err)
		}
	}
	// A difference from a sweep that was cut short would reward stopping at a good moment.
	if !s.Stopped() && len(w.observations) > 0 {
		for _, label := range w.unseen(w.options.Labels) {
			warn(s, fmt.Sprintf("no file has the column %q that --label names", label))
		}
		warn(s, w.twins()...)
		show(s, w.compare(w.contrasts, w.minUnits))
		if err := lab.Replace(s.ResultsPath(), w.file()); err != nil {
			return s.Fail(err)
		}
	}
	if len(w.grid) > 0 && len(failed) > 0 {
		say(s, prose.Abridge(failed)...)
		end.Status = event.Failed
	}
	return end
}

func howFailed(end runner.Ending) string {
	if end.Code == nil {
		return "could not be started"
	}
	return fmt.Sprintf("failed with exit code %d", *end.Code)
}

// doCell runs the command once, and gathers its results.
func (w *work) doCell(s *runner.Session, n int) runner.Ending {
	c, dir := w.grid.cell(n), s.Dir
	var sources []source
	for _, file := range w.options.ResultsFrom {
		sources = append(sources, watch(c.fill(file)))
	}
	var end runner.Ending
	if len(c) == 0 {
		end = s.Exec(w.command)
	} else {
		say(s, fmt.Sprintf("cell %d of %d: %s", n+1, w.grid.size(), c))
		name := fmt.Sprintf("%0*d-%.50s", len(strconv.Itoa(w.grid.size())), n+1, strings.ReplaceAll(c.String(), ", ", ","))
		dir = filepath.Join(s.Dir, "cells", portable(name))
		end = execIn(s, dir, c.command(w.command))
	}
	failOn := func(file string, err error) {
		if err != nil {
			say(s, fmt.Sprintf("%q gives no results: %v", file, err))
			if end.Status == event.Success {
				end = runner.Exited(1)
			}
		}
	}
	failOn(results.FileName, w.takeOwn(s, dir, c))
	for _, source := range sources {
		failOn(source.path, w.takeSource(s, source, dir, c))
	}
	return end
}

// execIn runs a command with dir as its run folder, where its streams are kept too.
func execIn(s *runner.Session, dir string, command []string) runner.Ending {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return s.Fail(err)
	}
	for name, stream := range map[string]*io.Writer{runner.StdoutFile: &s.Stdout, runner.StderrFile: &s.Stderr} {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return s.Fail(err)
		}
		defer func(whole io.Writer) { *stream, _ = whole, file.Close() }(*stream)
		*stream = io.MultiWriter(*stream, file)
	}
	return s.Exec(command, runner.Environment(dir)...)
}

// takeOwn gathers what the command wrote to $CLAIMSET_RESULTS.
func (w *work) takeOwn(s *runner.Session, dir string, c cell) error {
	file := filepath.Join(dir, results.FileName)
	if len(c) == 0 {
		file = filepath.Join(dir, ownResults)
		if err := lab.Rename(s.ResultsPath(), file); err != nil {
			return err
		}
	}
	data, err := datafile.Load(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	numbers, err := datafile.Entries(data)
	if err == nil {
		warn(s, w.take(results.FileName, numbers, c)...)
	}
	return err
}

// takeSource copies a file that the command wrote into dir, and gathers its numbers.
func (w *work) takeSource(s *runner.Session, source source, dir string, c cell) error {
	data, err := source.written()
	if err != nil {
		return err
	}
	if err := keep(dir, source.path, data); err != nil {
		return err
	}
	options := datafile.Options{Labels: w.labels()}
	switch old := source.oldLines(data); {
	case old > 0 && w.options.Appends:
		options.AfterLine = old
		say(s, fmt.Sprintf("%q: only what follows line %d is the command's", source.path, old))
	case old > 0 && len(data) > len(source.held):
		warn(s, fmt.Sprintf("%q is as it was before the command up to line %d, and all of it gives results; if the command only adds rows, give --appends", source.path, old))
	}
	numbers, err := datafile.Read(source.path, data, options)
	if err == nil {
		warn(s, w.take(source.path, numbers, c)...)
	}
	return err
}

// keep puts the copy of a file in the folder of a run or cell, under a name that is free.
func keep(dir, path string, data []byte) error {
	to := filepath.Join(dir, copyPath(path))
	for n := 2; exists(to); n++ {
		to = filepath.Join(dir, copiesDir, strconv.Itoa(n)+"-"+portable(filepath.Base(path)))
	}
	return lab.Replace(to, data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// show prints the differences, and what was left out of them.
func show(s *runner.Session, c *Comparison) {
	warn(s, c.Remarks...)
	var lines []string
	for _, d := range c.Differences {
		lines = append(lines, d.String())
	}
	say(s, prose.Abridge(lines)...)
}

func warn(s *runner.Session, remarks ...string) {
	for _, remark := range prose.Abridge(remarks) {
		say(s, "warning: "+remark)
	}
}

// say prints on the run's standard error, so that the record keeps what was said.
func say(s *runner.Session, lines ...string) {
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			line = strconv.QuoteToGraphic(line)
		}
		_, _ = fmt.Fprintln(s.Stderr, "claimset:", line)
	}
}
