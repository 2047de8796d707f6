package command

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"

	"claimset/cmd/internal/escape"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/prose"
)

// A statusLine is the last line of a terminal, on which long work reports.
type statusLine struct {
	sync.Mutex
	terminal *os.File
	occupied bool
}

// Terminal returns a standard stream as a file if it is a terminal, or else nil.
func Terminal(stream any) *os.File {
	if file, isFile := stream.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// showProgress gives long work a status line, if a person is there to see it.
func (c *Call) showProgress() {
	if stderr := Terminal(c.Stderr); stderr != nil && os.Getenv("TERM") != "dumb" {
		progress.Show = (&statusLine{terminal: stderr}).show
	}
}

// show replaces the line; an empty report makes room for ordinary output.
func (s *statusLine) show(report string) {
	const erase = "\r\x1b[K"
	s.Lock()
	defer s.Unlock()
	if report != "" {
		width, _, _ := term.GetSize(int(s.terminal.Fd()))
		if width < 20 { // a terminal need not know its size
			width = 80
		}
		fmt.Fprint(s.terminal, erase, prose.Brief(escape.Line("claimset: "+report), width-1))
	} else if s.occupied {
		fmt.Fprint(s.terminal, erase)
	}
	s.occupied = report != ""
}
