package provenance

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

var scriptExtensions = strings.Fields(`.awk .bash .do .ipynb .jl .js .lua .m .mjs .nf .pl .ps1 .py .qmd .r .rb .rmd
	.sas .sh .smk .sql .stan .ts .zsh`)

func hasScriptName(file string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(file)))
}

func hasShebang(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var head [2]byte
	_, err = io.ReadFull(f, head[:])
	return err == nil && string(head[:]) == "#!"
}

var interpreters = strings.Fields("awk bash dash julia node perl python Rscript ruby sh source zsh")

// endsInInterpreter reports whether the words end in a program that runs the next word
// as a script, with or without short options.
func endsInInterpreter(words []string) bool {
	for _, word := range slices.Backward(words) {
		if !strings.HasPrefix(word, "-") || strings.HasPrefix(word, "--") {
			return slices.Contains(interpreters, strings.TrimRight(path.Base(word), "0123456789."))
		}
	}
	return false
}

// possiblePaths returns the words of a command that may be paths. It also looks inside
// an argument such as --data=x.csv or the text of sh -c, and at python -m.
func possiblePaths(command []string) (words []string) {
	for _, arg := range command {
		words = append(words, strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=,;|&()<>", r) })...)
	}
	for i := range len(words) - 1 {
		if words[i] == "-m" {
			module := strings.ReplaceAll(words[i+1], ".", "/")
			words = append(words, module+".py", module+"/__main__.py")
		}
	}
	return append(words, command...)
}

// namedFiles returns the existing files that the commands name, leaving out
// installed programs, the run's results files and its declared data.
func (w *Watch) namedFiles(commands [][]string, data []event.File) (scripts, others []string) {
	seen := map[string]bool{}
	for _, command := range commands {
		words := possiblePaths(command)
		for i, word := range words {
			file := w.recorded(word)
			// A bare program name is looked up in PATH, not here.
			if seen[file] || word == command[0] && !strings.ContainsAny(word, `/\`) {
				continue
			}
			seen[file] = true
			info, err := os.Stat(w.abs(file))
			switch declared := slices.ContainsFunc(data, func(d event.File) bool { return w.abs(d.Path) == w.abs(file) }); {
			case err != nil || !info.Mode().IsRegular() || declared || w.isResultFile(file) || w.isInstalled(file):
			case hasScriptName(file) || hasShebang(w.abs(file)) || endsInInterpreter(words[:i]):
				scripts = append(scripts, file)
			default:
				others = append(others, file)
			}
		}
	}
	return scripts, others
}

// isInstalled reports whether a file belongs to the system or to an environment of
// packages, and not to the project.
func (w *Watch) isInstalled(file string) bool {
	abs := w.abs(file)
	if !filepath.IsLocal(file) {
		inside := func(prefix string) bool { return strings.HasPrefix(abs, prefix) }
		if slices.ContainsFunc([]string{"/proc/", "/sys/", "/etc/", "/usr/", "/dev/std", "/dev/fd/"}, inside) || filepath.Base(filepath.Dir(abs)) == "bin" {
			return true
		}
	}
	for dir := filepath.Dir(abs); dir != w.Top && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "node_modules" || exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta")) {
			return true
		}
	}
	return false
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// overrideSettings gives each setting the value that the command gives it, and
// returns the settings that this changed.
func overrideSettings(parameters *canon.Object, command []string) (overridden []string) {
	*parameters = slices.Clone(*parameters)
	for i, p := range *parameters {
		if _, key, isSetting := record.SplitSetting(p.Key); isSetting {
			if word, found := valueOf(key, command); found && !canon.Equal(canon.Guess(word), p.Value) && !strings.EqualFold(word, p.Value.String()) {
				(*parameters)[i].Value, overridden = canon.Guess(word), append(overridden, p.Key)
			}
		}
	}
	return overridden
}

// valueOf returns the last value that a command gives to a key such as optim.lr: as
// optim.lr=V (Hydra's + and ++ included), --optim.lr V, --lr=V and the like.
func valueOf(key string, command []string) (value string, found bool) {
	key = strings.ReplaceAll(key, "-", "_")
	words := strings.Fields(strings.Join(command, " ")) // also those of sh -c
	for i, word := range words {
		name, given, hasValue := strings.Cut(word, "=")
		isFlag := strings.HasPrefix(name, "--")
		name = strings.ReplaceAll(strings.TrimLeft(name, "+-"), "-", "_")
		switch names := name == key || isFlag && strings.HasSuffix(key, "."+name); {
		case names && hasValue:
			value, found = given, true
		case names && isFlag && i+1 < len(words) && !strings.HasPrefix(words[i+1], "--"):
			value, found = words[i+1], true
		}
	}
	return value, found
}
