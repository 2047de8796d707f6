package runtable

import (
	"strings"
	"unicode"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/sweep"
)

// Arguments returns the settings on a command line.
func Arguments(command []string) canon.Object {
	settings, _ := parseArguments(command, nil)
	return settings
}

// parseArguments reads the settings on a command line, so that a run needs no
// --param to have its columns: "--lr 0.1", "--lr=0.1", "lr=0.1", and "--fp16"
// alone for true. It leaves out those that a sweep's cell fills in, since they have
// columns already. Rest holds the other words.
func parseArguments(command []string, cell sweep.Cell) (settings canon.Object, rest []string) {
	for i := 0; i < len(command); i++ {
		word, isFlag := strings.CutPrefix(command[i], "--")
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "+"), "=") // Hydra adds a key with +
		switch {
		case i == 0 || !isName(name) || !isFlag && (!hasValue || strings.ContainsFunc(value, unicode.IsSpace)):
			rest = append(rest, command[i])
			continue
		case hasValue:
		case i+1 < len(command) && isValue(command[i+1]):
			i++
			value = command[i]
		default:
			value = "true"
		}
		if cell.Fill(value) == value {
			settings.Set(name, canon.AsTyped(value))
		}
	}
	return settings, rest
}

func isName(word string) bool {
	for i, r := range word {
		if !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)) {
			return false
		}
	}
	return word != ""
}

// isValue reports whether the word after a flag is its value, and not another flag.
func isValue(word string) bool {
	_, isNumber := number(canon.Text(word))
	return isNumber || !strings.HasPrefix(word, "-")
}
