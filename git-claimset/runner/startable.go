package runner

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"

	"claimset/git-claimset/rules"
)

// Startable refuses a program that the system could not start, so that a typing
// mistake does not use up a plan's only attempt.
func Startable(program string) error {
	file, err := exec.LookPath(program)
	if cause, ok := errors.AsType[*exec.Error](err); ok && !errors.Is(err, exec.ErrDot) {
		v := rules.Refuse(rules.L3, "%q cannot be started: %v; nothing was recorded, and no attempt is spent", program, cause.Err)
		if _, err := os.Stat(program); err == nil {
			return v.Try("name its interpreter first, or make it executable and give its path, as in ./script")
		}
		if strings.Contains(program, " ") {
			return v.Try("no shell is used: give the program and its arguments without quotes round them, or use sh -c '...'")
		}
		return v.Try("check the name; no shell is used, so a pipeline needs sh -c '...'")
	}
	if problem := scriptProblem(file); problem != "" {
		return rules.Refuse(rules.L3, "%q cannot be started: %s; nothing was recorded, and no attempt is spent", program, problem).
			Try("correct its first line, or name its interpreter first")
	}
	return nil
}

// scriptProblem says what is wrong with the #! line of a script, or returns "".
func scriptProblem(file string) string {
	f, err := os.Open(file)
	if err != nil {
		return "" // a program need not be readable
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 256))
	if runtime.GOOS == "windows" || !bytes.HasPrefix(head, []byte("#!")) && bytes.IndexByte(head, 0) >= 0 {
		return ""
	}
	line, _, _ := strings.Cut(string(head), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	switch {
	case !isScript || len(words) == 0:
		return "it does not begin with a #! line"
	case strings.HasSuffix(line, "\r"):
		return "its #! line has a Windows line ending"
	case len(words) == 2 && path.Base(words[0]) == "env":
		words = words[1:]
	}
	if _, err := exec.LookPath(words[0]); err != nil && !errors.Is(err, exec.ErrDot) {
		return "its interpreter " + words[0] + " is not installed"
	}
	return ""
}
