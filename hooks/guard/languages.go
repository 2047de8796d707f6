package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// idioms match the common ways in which Python, Node and Ruby code changes a file
// that is named by a string literal, or by a variable set to one.
type idioms struct{ assigns, writes, removes *regexp.Regexp }

var codeIdioms = sync.OnceValue(func() idioms {
	const (
		text = `(?:Path\()?['"]([^'"\n]+)['"]\)?`
		file = `(?:` + text + `|\b(\w+))`
	)
	return idioms{
		assigns: regexp.MustCompile(`(?m)\b(\w+)\s*=\s*(?:pathlib\.)?` + text + `\s*(?:;|$)`),
		writes: regexp.MustCompile(`\bopen\(\s*` + file + `\s*,\s*(?:mode\s*=\s*)?['"](?:[wax]|rb?\+)` +
			`|\b(?:writeFile|appendFile|truncate|File\.write)(?:Sync)?\(\s*` + file + `\s*[,)]` +
			`|` + file + `\.(?:write_text\(|write_bytes\(|unlink\(|open\(\s*['"][wa])`),
		removes: regexp.MustCompile(`\b(?:os\.(?:remove|unlink|rename)|rmtree|shutil\.move|unlinkSync|rmSync|renameSync)\(\s*` + file + `\s*[,)]`),
	}
})

// interpret checks code that is given to Python, Node or Ruby as text.
func (s *shell) interpret(name string, args []string, input string) {
	if !slices.Contains([]string{"python", "node", "ruby"}, strings.TrimRight(name, "0123456789.")) {
		return
	}
	c := scanLeading(args, "c e m eval")
	code := c.value("c e eval")
	if code == "" && !c.has("m") && (c.operand(0) == "" || c.operand(0) == "-") {
		code = input
	}
	if code == "" || strings.Contains(code, "chdir(") {
		return
	}
	idiom := codeIdioms()
	assignments := idiom.assigns.FindAllStringSubmatchIndex(code, maxSteps)
	files := func(re *regexp.Regexp) (paths []string) {
		for _, m := range re.FindAllStringSubmatchIndex(code, maxSteps) {
			for i := 2; i < len(m); i += 4 { // the groups are pairs of a string and a variable
				if m[i] >= 0 {
					paths = append(paths, code[m[i]:m[i+1]])
				} else if m[i+2] >= 0 {
					paths = append(paths, valueAt(code, assignments, code[m[i+2]:m[i+3]], m[0]))
				}
			}
		}
		return paths
	}
	s.write(files(idiom.writes)...)
	s.remove(files(idiom.removes)...)
}

// valueAt returns the string that a variable was last given before an offset.
func valueAt(code string, assignments [][]int, variable string, offset int) string {
	for _, a := range slices.Backward(assignments) {
		if a[0] < offset && code[a[2]:a[3]] == variable {
			return code[a[4]:a[5]]
		}
	}
	return ""
}

// fromPowerShell rewrites simple PowerShell so that it parses as a POSIX shell.
func fromPowerShell(script string) string {
	return strings.NewReplacer(`\`, "/", "`", `\`, "$env:", "$").Replace(script)
}

// cmdlet checks PowerShell's commands for files.
func (s *shell) cmdlet(name string, args []string) {
	var paths []string
	for i := 0; i < len(args); i++ {
		if slices.Contains([]string{"-value", "-encoding", "-itemtype", "-erroraction"}, strings.ToLower(args[i])) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			paths = append(paths, args[i])
		}
	}
	c := command{operands: paths}
	switch name {
	case "set-location":
		s.changeDir("cd", c.operand(0))
	case "set-content", "add-content", "clear-content", "out-file", "new-item":
		s.write(c.operand(0))
	case "remove-item", "del":
		s.remove(paths...)
	case "rename-item":
		s.remove(c.operand(0))
	case "move-item":
		s.transfer("mv", c)
	case "copy-item":
		s.transfer("cp", c)
	}
}
