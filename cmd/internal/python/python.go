// Package python holds the module that the tool writes into a Python project.
package python

import (
	_ "embed"
	"strings"
)

// FileName is not claimset.py, which would hide the Python package of that name.
const FileName = "git_claimset.py"

// Module is the module's source.
//
//go:embed git_claimset.py
var Module string

// IsModule reports whether a file is the module, as this or another release wrote it.
func IsModule(content string) bool {
	firstLine, _, _ := strings.Cut(Module, "\n")
	return strings.HasPrefix(content, firstLine)
}
