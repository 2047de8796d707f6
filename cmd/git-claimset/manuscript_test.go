package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["manuscript-study"] = manuscriptStudy
	commands["planted-errors"] = plantedErrors
}

// manuscriptStudy is project, with the files of testdata/manuscript and the study that they record.
func manuscriptStudy(ts *testscript.TestScript, _ bool, _ []string) {
	project(ts, false, nil)
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/manuscript")))
	ts.Check(ts.Exec("sh", "-ec", `git claimset setup --study s --title Quantisation --desk
		echo '*.out.csv' >>.gitignore && git add . && git commit -qm Measure
		git claimset actor --kind human --name Researcher
		sh study.sh`))
}

// planted-errors FOUND FALSE makes the changes in errors.txt to the paper, and checks it.
// It expects at least FOUND of them to be reported, with at most FALSE other reports.
func plantedErrors(ts *testscript.TestScript, _ bool, args []string) {
	var wanted, allowed int
	if _, err := fmt.Sscan(strings.Join(args, " "), &wanted, &allowed); err != nil {
		ts.Fatalf("usage: planted-errors FOUND FALSE")
	}
	var planted []string // each a place, or the code of a problem
	for line := range strings.Lines(ts.ReadFile("errors.txt")) {
		columns := strings.Split(strings.TrimSpace(line), " | ")
		if strings.HasPrefix(line, "#") {
			continue
		}
		file := "paper/" + columns[0]
		before, after, found := strings.Cut(ts.ReadFile(file), columns[1])
		if !found {
			ts.Fatalf("%s lacks %q", file, columns[1])
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(before+columns[2]+after), 0o666))
		planted = append(planted, append(columns[3:], fmt.Sprintf("%s:%d", file, 1+strings.Count(before, "\n")))[0])
	}

	exits(ts, false, []string{"1", "claimset", "manuscript", "check", "paper/paper.tex", "--json"})
	var report struct {
		Problems []struct {
			File, Code, Message string
			Line                int
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	missed := slices.Clone(planted)
	var falseAlarms []string
	for _, p := range report.Problems {
		place := fmt.Sprintf("%s:%d", filepath.ToSlash(p.File), p.Line)
		if i := slices.IndexFunc(missed, func(e string) bool { return e == place || e == p.Code }); i >= 0 {
			missed = slices.Delete(missed, i, i+1)
		} else {
			falseAlarms = append(falseAlarms, place+": "+p.Message)
		}
	}
	ts.Logf("found %d of %d; missed %q; false alarms %q", len(planted)-len(missed), len(planted), missed, falseAlarms)
	if len(planted)-len(missed) < wanted || len(falseAlarms) > allowed {
		ts.Fatalf("want at least %d found, and at most %d false alarms", wanted, allowed)
	}
}
