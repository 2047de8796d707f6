package rules_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

func ruleNames(violations []*rules.Violation) (names []rules.Rule) {
	for _, v := range violations {
		names = append(names, v.Rule)
	}
	return names
}

func TestNoErrorIsLost(t *testing.T) {
	missing := fmt.Errorf("reading the plan: %w", fs.ErrNotExist)
	a, b, c := rules.Refuse(rules.L5, "a"), rules.Refuse(rules.L6, "b"), rules.Refuse(rules.L7, "c")
	err := fmt.Errorf("writing: %w", errors.Join(missing, a, rules.Err([]*rules.Violation{b, c})))

	violations, others := rules.Split(err)
	if !slices.Equal(violations, []*rules.Violation{a, b, c}) || !slices.Equal(others, []error{missing}) {
		t.Errorf("Split gives %v and %v", violations, others)
	}
	all := rules.All(err)
	if want := []rules.Rule{rules.L5, rules.L6, rules.L7, rules.System}; !slices.Equal(ruleNames(all), want) || all[3].Message != missing.Error() {
		t.Errorf("All gives %v", all)
	}
	if rules.Violations(missing) != nil || rules.All(nil) != nil {
		t.Error("an error that breaks no rule gives a violation")
	}
}

func TestCurable(t *testing.T) {
	unknownID, ownCheck := rules.Refuse(rules.L12, "no such ID"), rules.Refuse(rules.L9, "own work")
	if !rules.Curable(errors.Join(ownCheck, unknownID)) || rules.Curable(ownCheck) || rules.Curable(fs.ErrNotExist) {
		t.Error("only the unknown ID can be cured by a fetch")
	}
}

func TestSameIgnoresWording(t *testing.T) {
	changed := func(file string) *rules.Violation { return rules.Refuse(rules.L13, "%s was changed", file) }
	reworded := changed("a")
	reworded.Message = "on the remote: " + reworded.Message
	if !changed("a").Same(reworded) || changed("a").Same(changed("b")) {
		t.Error("violations are the same only if one check failed on the same values")
	}
}

func TestCatalogueHasEveryNumberedRule(t *testing.T) {
	for n := 1; n <= 37; n++ {
		entry, ok := rules.Rule(fmt.Sprint("L", n)).Entry()
		if !ok || entry.Scope == 0 || entry.Curable && entry.Scope&rules.Writing == 0 {
			t.Errorf("L%d has the entry %+v", n, entry)
		}
	}
}

func TestMergeWaitsForOpenAttempt(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(event.Header{ID: "AC2.PL1"}, `{}`)
	before := l.View("")
	merge := l.Merge(event.Header{ID: "MG1"}, "AC2")
	for plan, want := range map[event.ID][]rules.Rule{"AC2.PL1": {rules.L10}, "PL1": nil} {
		env := rules.Env{Attempts: func() ([]record.Attempt, error) { return []record.Attempt{{Plan: plan}}, nil }}
		if got := rules.Check(before, merge, env); !slices.Equal(ruleNames(got), want) {
			t.Errorf("with an attempt open at %s: %v", plan, got)
		}
	}
}
