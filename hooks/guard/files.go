package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"claimset/refs"
)

// changeFiles checks the programs that change the files which they are given.
func (s *shell) changeFiles(name string, args []string) {
	switch name {
	case "rm":
		if c := scan(args, ""); c.has("r R recursive") {
			s.remove(c.operands...)
		} else {
			s.unlink(c.operands)
		}
	case "rmdir", "unlink":
		s.unlink(scan(args, "").operands)
	case "trash", "trash-put", "rimraf":
		s.remove(scan(args, "").operands...)
	case "mv", "cp", "install", "ln":
		s.transfer(name, scan(args, "t S m o g target-directory suffix mode owner group"))
	case "rsync", "scp":
		s.transfer(name, scan(args, "e f exclude include filter exclude-from rsh"))
	case "tee", "sponge", "ed", "ex", "nano", "emacs", "dos2unix", "unix2dos":
		s.write(scan(args, "").operands...)
	case "touch", "truncate", "mkdir", "shred":
		s.write(scan(args, "r d t s m n reference date size mode").operands...)
	case "vi", "vim", "nvim":
		if c := scan(args, "c u"); !c.has("R") {
			s.write(c.operands...)
		}
	case "chmod", "chown", "chgrp", "chattr": // the first word is the mode, which may look like an option
		s.write(slices.DeleteFunc(slices.Clone(args[min(1, len(args)):]), func(arg string) bool { return arg == "" || strings.ContainsAny(arg[:1], "-+") })...)
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd":
		if c := scan(args, "o"); c.has("o") {
			s.write(c.value("o"))
		} else if !c.has("c stdout t test l list") {
			s.write(c.operands...)
		}
	case "sed", "gsed":
		s.editInPlace(scan(args, "e f expression file"), "i in-place", "e f expression file")
	case "perl", "ruby":
		s.editInPlace(scan(args, "e E I M m r"), "i", "e E")
	case "awk", "gawk":
		s.editInPlace(scan(args, "i f v F"), "i", "f")
	case "yq":
		s.editInPlace(scan(args, ""), "i inplace in-place", "")
	case "dd":
		for _, arg := range args {
			if path, isOutput := strings.CutPrefix(arg, "of="); isOutput {
				s.write(path)
			}
		}
	case "sort", "curl":
		s.writeOutputs(scan(args, "o output output-dir d H X t k").values("o output output-dir"))
	case "wget":
		s.writeOutputs(scan(args, "O P output-document directory-prefix").values("O P output-document directory-prefix"))
	case "tar":
		s.tar(args)
	case "unzip":
		if c := scan(args, "d"); !c.has("l p t") {
			s.write(cmp.Or(c.value("d"), "."))
		}
	}
}

// unlink checks deleting files, but no folder's content.
func (s *shell) unlink(paths []string) {
	for _, path := range paths {
		if path != "" {
			s.change(s.entry(path))
		}
	}
}

// writeOutputs is write for options whose value "-" means standard output.
func (s *shell) writeOutputs(paths []string) {
	s.write(slices.DeleteFunc(paths, func(path string) bool { return path == "-" })...)
}

// editInPlace checks a filter such as sed, whose first operand is its program
// unless an option gives that.
func (s *shell) editInPlace(c command, inPlace, program string) {
	if !c.has(inPlace) {
		return
	}
	files := c.from(1)
	if c.has(program) {
		files = c.operands
	}
	// Skip operands that are not files, such as the backup suffix of BSD sed.
	s.write(slices.DeleteFunc(files, func(path string) bool { return !exists(s.abs(path)) && !strings.Contains(s.abs(path), unknown) })...)
}

// transfer checks a program that takes sources and a destination.
func (s *shell) transfer(name string, c command) {
	if name == "rsync" && c.has("n dry-run") || len(c.operands) == 0 {
		return
	}
	sources, destination := c.operands, c.value("t target-directory")
	if name == "rsync" || name == "scp" || destination == "" {
		sources, destination = sources[:len(sources)-1], last(sources)
	}
	if name == "ln" && len(sources) == 0 {
		sources, destination = c.operands, "."
	}
	if name == "mv" || c.has("remove-source-files") {
		s.remove(sources...)
	}
	if len(sources) > 0 && strings.Contains(destination, ":") && !filepath.IsAbs(destination) && (name == "rsync" || name == "scp") {
		return // on another machine
	}
	intoFolder := isFolder(refs.RealPath(s.abs(destination))) && (name == "rsync" || !c.has("T no-target-directory"))
	for _, source := range sources {
		target := destination
		if intoFolder && (name != "rsync" || !strings.HasSuffix(source, "/")) {
			target = filepath.Join(destination, filepath.Base(source))
		}
		s.write(target)
		if !strings.Contains(strings.Join(c.values("exclude"), " "), refs.Folder) {
			s.overlay(s.abs(source), s.abs(target), c.has("delete delete-after delete-before"))
		}
	}
}

// overlay checks copying one folder over another, which may hold a lab.
func (s *shell) overlay(source, target string, deleting bool) {
	if !isFolder(target) || s.isTemporary(target) {
		return
	}
	for dir := range s.labsBelow(target) {
		if rel, _ := refs.Within(target, dir); deleting || exists(source, rel) {
			s.change(dir)
		}
	}
}

func (s *shell) tar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") { // tar xzf FILE
		args = append([]string{"-" + args[0]}, args[1:]...)
	}
	c := scan(args, "f C file directory exclude")
	inner := s.in(c.value("C directory"))
	switch {
	case c.has("x extract") && !c.has("O to-stdout"):
		inner.write(append(c.operands, ".")...)
	case c.has("c r u create append update"):
		s.writeOutputs(c.values("f file"))
		if c.has("remove-files") {
			inner.remove(c.operands...)
		}
	}
}
