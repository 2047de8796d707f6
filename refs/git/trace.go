package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"claimset/git-claimset/event"
)

// traceOutput returns where GIT_TRACE sends the trace, or nil: standard error for
// 1, 2 or true, and the end of a file for an absolute path.
var traceOutput = sync.OnceValue(func() *os.File {
	switch target := os.Getenv("GIT_TRACE"); {
	case isStderr(target):
		return os.Stderr
	case filepath.IsAbs(target):
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			fmt.Fprintf(os.Stderr, "warning: GIT_TRACE: %v\n", err)
		}
		return file
	}
	return nil
})

// trace logs a command line, if GIT_TRACE asks for that.
func trace(args []string) {
	if out := traceOutput(); out != nil {
		fmt.Fprintf(out, "%s trace git-claimset: exec: %s\n", time.Now().Format("15:04:05.000000"), event.ShellWords(args...))
	}
}

// isStderr reports whether the value of a trace variable means standard error.
func isStderr(target string) bool {
	return slices.Contains([]string{"1", "2", "true", "/dev/stderr"}, strings.ToLower(target))
}

// withoutStderrTraces removes the variables that would make git trace to its
// standard error, which we parse and quote in errors. Git still traces to files.
func withoutStderrTraces(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, target, _ := strings.Cut(entry, "=")
		if name == "GIT_TRACE" && traceOutput() == nil { // git would warn of a value that it cannot use
			return true
		}
		return (strings.HasPrefix(name, "GIT_TRACE") || name == "GIT_CURL_VERBOSE") && isStderr(target)
	})
}
