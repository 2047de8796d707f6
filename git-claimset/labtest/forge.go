package labtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Forge carries out one command of a test script on the lab in dir:
//
//	begin [VERSION]              a new record, as Begin makes it
//	add ID [FIELD…] [PATCH]      a run or a source gets its files too
//	add RN1 [FIELD…] [PATCH] [RESULTS]
//	merge MG1 LOG…
//	anchor
//	edit ID [FIELD…] [PATCH]     these four leave a correct chain
//	withhold ID | remove ID | delay ID
//	tamper FILE OLD NEW          replaces text once, and repairs nothing
//	write FILE TEXT
//	output RN1 NAME LINE…        a file of the run, with its hash recorded
//
// A FIELD is id=, type=, at=, by=, supersedes= or origin= for the header, or
// log= for the log to work on, where the main log is log=main. PATCH is a JSON
// object. RESULTS is a JSON list, by default a gain of 2.
func Forge(dir string, args ...string) error {
	if len(args) == 0 {
		return errors.New("forge needs a command")
	}
	verb, args := args[0], args[1:]
	switch {
	case verb == "begin":
		return Begin(cmp.Or(strings.Join(args, ""), event.DefaultVersion.String())).Write(dir)
	case verb == "tamper" && len(args) == 3:
		return tamper(filepath.Join(dir, args[0]), args[1], args[2])
	}
	l, err := Read(dir)
	if err != nil {
		return err
	}
	switch {
	case verb == "anchor":
		l.Anchor()
	case verb == "write" && len(args) == 2:
		l.Files[args[0]] = args[1]
	case verb == "output" && len(args) > 2:
		l.Output(event.ID(args[0]), args[1], strings.Join(args[2:], "\n")+"\n")
	case len(args) == 0:
		return fmt.Errorf("forge %s needs an ID", verb)
	default:
		if err := l.do(verb, event.ID(args[0]), readOperands(args[1:])); err != nil {
			return err
		}
	}
	return l.Write(dir)
}

type operands struct {
	patch, results string
	fields         canon.Map[string]
	logs           []string
}

func readOperands(args []string) operands {
	o := operands{patch: `{}`, results: `[{"variable": "gain", "value": 2}]`}
	for _, arg := range args {
		switch key, value, isField := strings.Cut(arg, "="); {
		case strings.HasPrefix(arg, "{"):
			o.patch = arg
		case strings.HasPrefix(arg, "["):
			o.results = arg
		case isField:
			o.fields.Set(key, value)
		default:
			o.logs = append(o.logs, arg)
		}
	}
	return o
}

func (o operands) setHeader(h *event.Header) {
	for _, f := range o.fields {
		switch f.Key {
		case "id":
			h.ID = event.ID(f.Value)
		case "type":
			h.Type = event.Type(f.Value)
		case "at":
			h.At = event.Time(f.Value)
		case "by":
			h.By = event.ID(f.Value)
		case "supersedes":
			h.Supersedes = event.ID(f.Value)
		case "origin":
			if err := canon.Unmarshal(Patch(canon.Marshal(h.Origin), f.Value), &h.Origin); err != nil {
				panic("labtest: origin: " + err.Error())
			}
		case "log":
		default:
			panic("labtest: a header has no field " + f.Key)
		}
	}
}

func (l *Lab) do(verb string, id event.ID, o operands) error {
	log := strings.TrimPrefix(cmp.Or(o.fields.Get("log"), l.logOf(id)), "main")
	h := event.Header{ID: id}
	o.setHeader(&h)
	switch verb {
	case "add":
		switch id.Type() {
		case event.TypeRun:
			l.Run(h, o.patch, o.results)
		case event.TypeSource:
			l.Source(h, o.patch)
		default:
			l.AddTo(log, h, o.patch)
		}
	case "merge":
		l.Merge(h, o.logs...)
	case "edit":
		l.Edit(log, id, o.patch, o.setHeader)
	case "withhold":
		l.Withhold(log, id)
	case "remove":
		l.Remove(log, id)
	case "delay":
		l.Delay(log, id)
	default:
		return fmt.Errorf("forge has no command %q that takes these arguments", verb)
	}
	return nil
}

func tamper(file, old, replacement string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if !strings.Contains(string(text), old) {
		return fmt.Errorf("%s does not hold %q", file, old)
	}
	return os.WriteFile(file, []byte(strings.Replace(string(text), old, replacement, 1)), 0o666)
}
