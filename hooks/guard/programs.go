package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// run checks one command. It returns what the command would print, as far as that
// is known and could name files.
func (s *shell) run(words []string, input string) string {
	if len(words) == 0 || s.refusal != nil {
		return ""
	}
	name, args := strings.TrimSuffix(strings.ToLower(filepath.Base(words[0])), ".exe"), words[1:]
	if inner, command, wraps := s.unwrap(name, args); wraps {
		var output string
		s.nested(func() { output = inner.run(command, input) })
		return output
	}
	switch name {
	case "cd", "pushd", "popd":
		s.changeDir(name, scan(args, "").operand(0))
		return ""
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "su":
		return s.startShell(args, input)
	case "eval":
		return s.script(strings.Join(args, " "), input)
	case "trap":
		s.sub().script(scan(args, "").operand(0), "")
	case "pwsh", "powershell":
		s.sub().script(fromPowerShell(last(args)), input)
	case "xargs":
		s.xargs(args, content(input))
	case "find":
		return s.find(args)
	case "git":
		return s.git(args, input)
	case "patch":
		s.patch(args, input)
	case "apply_patch", "applypatch":
		s.patchFiles(cmp.Or(last(args), content(input)))
	default:
		s.changeFiles(name, args)
		s.interpret(name, args, input)
		s.cmdlet(name, args)
		return s.output(name, args, input)
	}
	return unknown
}

// unwrap returns the command that a program such as sudo would start.
func (s *shell) unwrap(name string, args []string) (inner *shell, command []string, wraps bool) {
	switch name {
	case "command", "builtin", "exec", "nohup", "setsid", "busybox", "noglob":
		if c := scanLeading(args, "a"); !c.has("v V") {
			return s, c.operands, true
		}
	case "nice", "ionice", "stdbuf", "time", "watch":
		return s, scanLeading(args, "n c i o e f adjustment interval format output").operands, true
	case "timeout", "flock":
		return s, scanLeading(args, "s k w signal kill-after timeout").from(1), true
	case "env":
		c := scanLeading(args, "u C S unset chdir split-string")
		return s.in(c.value("C chdir")).withSettings(append(strings.Fields(c.value("S split-string")), c.operands...))
	case "sudo", "doas":
		c := scanLeading(args, "u g p C D user group prompt chdir")
		return s.in(c.value("D chdir")).withSettings(c.operands)
	case "uv", "poetry", "pipenv", "conda", "pixi":
		if len(args) > 0 && args[0] == "run" {
			return s, scanLeading(args[1:], "n p name python with").operands, true
		}
	case "git-claimset", "claimset": // the tool is trusted, but not the command of a run
		s.checkWriter(args)
		if listing := scan(args, "env-from").value("env-from"); listing != "" {
			s.sub().script(listing, "")
		}
		if i := slices.Index(args, "--"); i >= 0 && slices.ContainsFunc(args[:min(i, 2)], takesCommand) {
			return s.sub(), args[i+1:], true
		}
	}
	return nil, nil, false
}

// takesCommand reports whether a verb runs the command after "--", now or later.
func takesCommand(verb string) bool { return verb == "run" || verb == "plan" || verb == "retry" }

// withSettings takes the NAME=VALUE words from the start of a command.
func (s *shell) withSettings(words []string) (*shell, []string, bool) {
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		s.set(name, value)
	}
	return s, words, true
}

func (s *shell) changeDir(builtin, target string) {
	switch {
	case builtin == "pushd":
		s.pushed = append(s.pushed, s.dir)
	case builtin == "popd" && len(s.pushed) > 0:
		target, s.pushed = last(s.pushed), s.pushed[:len(s.pushed)-1]
	case builtin == "popd":
		target = unknown
	case target == "-":
		target = cmp.Or(s.previous, unknown)
	case target == "":
		target = s.Get("HOME").Str
	}
	s.dir, s.previous = s.abs(target), s.dir
}

// startShell follows the script that a shell is given as text. A script file is
// a program like any other, and is not read.
func (s *shell) startShell(args []string, input string) string {
	c, inner := scanLeading(args, "o O"), s.sub()
	if c.has("c") {
		inner.vars["@"] = c.from(2)
		return inner.script(c.operand(0), input)
	} else if (len(c.operands) == 0 || c.has("s")) && !c.has("n") && !strings.HasPrefix(input, contentOf) {
		return inner.script(input, "")
	}
	return unknown
}

func (s *shell) xargs(args []string, input string) {
	c := scanLeading(args, "I n P d L s E a max-args max-procs delimiter")
	placeholder := c.value("I")
	if c.has("i replace") {
		placeholder = cmp.Or(c.value("replace"), "{}")
	}
	if placeholder != "" {
		s.runEach(c.operands, placeholder, lines(input))
	} else if len(c.operands) > 0 {
		names := lines(input)
		if !c.has("0 null d delimiter") {
			names = strings.Fields(input)
		}
		s.sub().run(slices.Concat(c.operands, names), "")
	}
}

// runEach follows a command once for each name, which replaces the placeholder.
func (s *shell) runEach(command []string, placeholder string, names []string) {
	for i, name := range names {
		if s.steps++; i > 0 && s.steps > maxSteps {
			break
		}
		words := slices.Clone(command)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], placeholder, name)
		}
		s.sub().run(words, "")
	}
}

// output returns what a program that prints file names, such as echo or ls, would
// print.
func (s *shell) output(name string, args []string, input string) string {
	c := scan(args, "")
	switch name {
	case "echo":
		return strings.Join(scanLeading(args, "").operands, " ") + "\n"
	case "printf":
		if text, used, err := expand.Format(nil, c.operand(0), c.from(1)); err == nil {
			return text + strings.Join(c.from(1+used), "\n")
		}
	case "pwd":
		return s.dir
	case "realpath", "readlink":
		return s.abs(c.operand(0))
	case "dirname":
		if !strings.Contains(c.operand(0), unknown) {
			return filepath.Dir(c.operand(0))
		}
	case "cat":
		if len(c.operands) == 1 {
			return contentOf + s.abs(c.operand(0))
		}
		return input
	case "sort", "uniq", "head", "tail", "tee":
		return input
	case "ls": // it prints a folder's entries without the folder
		return strings.Join(slices.DeleteFunc(c.operands, func(path string) bool { return !c.has("d") && isFolder(s.abs(path)) }), "\n")
	case "grep", "rg":
		if c.has("l files-with-matches") {
			return strings.Join(c.from(1), "\n")
		}
	}
	return unknown
}
