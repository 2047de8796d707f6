package runner

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// whyNotPortable says why git could not check this entry out on every system, or
// returns "".
func whyNotPortable(entry fs.DirEntry) string {
	switch {
	case entry.Type()&fs.ModeSymlink != 0:
		return "is a symbolic link"
	case !entry.IsDir() && !entry.Type().IsRegular():
		return "is a pipe, socket or device"
	case !utf8.ValidString(entry.Name()):
		return "has a name that is not UTF-8"
	case reserved(entry.Name()):
		return "has a name that git reserves"
	}
	return ""
}

// reserved reports whether some file system takes name for .git, or for the
// .gitmodules that a host inspects. Either can get every later push refused.
func reserved(name string) bool { return takenFor(name, ".git", "git~1", ".gitmodules", "gitmod~1") }

// takenFor reports whether some file system takes name for one of these lower-case names.
func takenFor(name string, names ...string) bool {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, foldName(name))
	for part := range strings.SplitSeq(visible, `\`) {
		part, _, _ = strings.Cut(part, ":")
		if slices.Contains(names, strings.TrimRight(part, ". ")) {
			return true
		}
	}
	return false
}

// foldName normalises a name as file systems that ignore case and Unicode
// composition do.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// windowsNames returns, for each entry of a folder, a name that Windows allows.
// A name that had to change differs from every other.
func windowsNames(entries []fs.DirEntry) []string {
	used := map[string]bool{}
	for _, entry := range entries {
		used[foldName(entry.Name())] = true
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		name := windowsName(entry.Name())
		for name != entry.Name() && used[foldName(name)] {
			name = "_" + name
		}
		names[i], used[foldName(name)] = name, true
	}
	return names
}

// windowsName replaces what Git for Windows refuses to check out: some characters,
// a final dot or space, and the names of devices with any extension.
func windowsName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"|?*\`, r) {
			return '_'
		}
		return r
	}, name)
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "_"
	}
	stem, _, _ := strings.Cut(name, ".")
	device := strings.ToUpper(strings.TrimRight(stem, " "))
	if len(device) == 4 && '0' <= device[3] && device[3] <= '9' {
		device = device[:3] + "#"
	}
	if slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", "COM#", "LPT#"}, device) {
		return "_" + name
	}
	return name
}
