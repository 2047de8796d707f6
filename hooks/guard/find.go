package guard

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"claimset/refs"
)

// find tries a find command on the files of the labs that it would reach, so
// that cleaning up *.pyc passes and cleaning up *.jsonl does not. It returns
// the names of those that it would print.
func (s *shell) find(args []string) string {
	for len(args) > 0 && slices.Contains([]string{"-L", "-H", "-P", "-E"}, args[0]) {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if n < 0 {
		n = len(args)
	}
	starts := args[:n]
	if n == 0 {
		starts = []string{"."}
	}
	f := &finder{shell: s, words: args[n:], maxDepth: -1}
	matches := f.parseOr()
	for _, start := range starts {
		f.walk(start, matches)
	}
	return strings.Join(f.printed, "\n")
}

// A finder parses the expression of a find command, and then applies it.
type finder struct {
	*shell
	words              []string // yet to be parsed
	minDepth, maxDepth int
	negated            bool // at this point of the parse
	acts               bool // there is an action, so there is no implicit -print
	pruned             bool
	printed            []string
}

// A found file has the name that find would print for it.
type found struct {
	name string
	fs.DirEntry
}

type test func(found) bool

func (f *finder) walk(start string, matches test) {
	top := refs.RealPath(f.abs(start))
	labs := []string{top}
	if f.enclosingLab(top) == "" {
		labs = slices.Collect(f.labsBelow(top))
	}
	if len(labs) == 0 {
		return
	}
	tried := 0
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // the function returns no error but SkipDir and SkipAll
		if err != nil || tried > maxFiles || f.refusal != nil {
			return fs.SkipAll
		}
		below := func(a, b string) bool {
			return strings.HasPrefix(a+string(filepath.Separator), strings.TrimSuffix(b, "/")+string(filepath.Separator))
		}
		relevant := slices.ContainsFunc(labs, func(dir string) bool { return below(path, dir) || below(dir, path) })
		rest := filepath.ToSlash(strings.TrimPrefix(path, strings.TrimSuffix(top, "/")))
		depth := strings.Count(rest, "/")
		if f.pruned = false; relevant && depth >= f.minDepth {
			tried++
			if file := (found{strings.TrimSuffix(start, "/") + rest, entry}); matches(file) && !f.acts {
				f.printed = append(f.printed, file.name)
			}
		}
		if entry.IsDir() && (!relevant || f.pruned || depth == f.maxDepth) {
			return fs.SkipDir
		}
		return nil
	})
}

func (f *finder) next() string {
	if len(f.words) == 0 {
		return ""
	}
	word := f.words[0]
	f.words = f.words[1:]
	return word
}

func (f *finder) at(words ...string) bool {
	return len(f.words) > 0 && slices.Contains(words, f.words[0])
}

// parseOr parses alternatives, each a run of tests that must all hold.
func (f *finder) parseOr() test {
	var all []test
	for len(f.words) > 0 && !f.at("-o", "-or", ")") {
		all = append(all, f.parsePrimary())
	}
	left := func(file found) bool { return !slices.ContainsFunc(all, func(t test) bool { return !t(file) }) }
	if word := f.next(); word == "" || word == ")" {
		return left
	}
	right := f.parseOr()
	return func(file found) bool { return left(file) || right(file) }
}

func (f *finder) parsePrimary() test {
	switch word := f.next(); word {
	case "(":
		return f.parseOr()
	case "!", "-not":
		f.negated = !f.negated
		inner := f.parsePrimary()
		f.negated = !f.negated
		return func(file found) bool { return !inner(file) }
	case "-name", "-iname":
		matches := glob(f.next(), word == "-iname")
		return func(file found) bool { return matches(filepath.Base(file.name)) }
	case "-path", "-ipath", "-wholename":
		matches := glob(f.next(), word == "-ipath")
		return func(file found) bool { return matches(file.name) }
	case "-type":
		kinds := f.next()
		return func(file found) bool {
			return file.IsDir() && strings.Contains(kinds, "d") || file.Type().IsRegular() && strings.Contains(kinds, "f")
		}
	case "-empty":
		return func(file found) bool {
			info, err := file.Info()
			return err == nil && !file.IsDir() && info.Size() == 0
		}
	case "-mindepth":
		f.minDepth, _ = strconv.Atoi(f.next()) // find rejects anything else
	case "-maxdepth":
		f.maxDepth, _ = strconv.Atoi(f.next())
	case "-prune":
		return func(found) bool { f.pruned = true; return true }
	case "-print", "-print0":
		return f.action(func(name string) { f.printed = append(f.printed, name) })
	case "-delete":
		return f.action(func(name string) { f.unlink([]string{name}) })
	case "-exec", "-execdir", "-ok":
		var command []string
		for len(f.words) > 0 && !f.at(";", "+") {
			command = append(command, f.next())
		}
		f.next()
		return f.action(func(name string) { f.runEach(command, "{}", []string{name}) })
	}
	// Assume that any other test selects the file.
	chosen := !f.negated
	return func(found) bool { return chosen }
}

func (f *finder) action(do func(name string)) test {
	f.acts = true
	return func(file found) bool { do(file.name); return true }
}

// glob returns a matcher for a pattern in which * also matches slashes.
func glob(text string, anyCase bool) func(string) bool {
	mode := pattern.EntireString
	if anyCase {
		mode |= pattern.NoGlobCase
	}
	if expression, err := pattern.Regexp(text, mode); err == nil {
		if re, err := regexp.Compile(expression); err == nil {
			return re.MatchString
		}
	}
	return func(name string) bool { return name == text }
}
