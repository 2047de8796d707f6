package memo

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles expr when it is first called, so that
// commands which never use it start sooner. That function panics if expr is not valid.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
