package cli

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/review"
	"claimset/git-claimset/rules"
)

// answerComment makes the plan run the test of the comment, if one is named (§5.7.7).
func (p *planFlags) answerComment() error {
	switch {
	case p.comment == "" && len(p.reviews) == 0:
		return nil
	case p.comment == "" || len(p.reviews) == 0:
		return rules.Refuse(rules.Schema, "--comment and --review go together").Try("give the comment's ID, and the file of its review")
	case p.Decision != nil:
		return rules.Refuse(rules.Schema, "with --comment the rule is the reviewer's, and no part of it can be changed").
			Try("to test by a rule of your own, name the comment with --addresses instead")
	}
	reviews := make([]review.Review, len(p.reviews))
	for i, file := range p.reviews {
		v, err := readJSON(file)
		if err == nil {
			err = canon.Unmarshal(v, &reviews[i])
		}
		if err != nil {
			return rules.Refuse(rules.Schema, "--review %s: %v", file, err)
		}
	}
	test, err := review.CurrentTest(p.comment, reviews)
	if err != nil {
		return rules.Refuse(rules.Schema, "%v", err)
	}
	p.Decision, p.Design = test.Rule(), cmp.Or(p.Design, test.Procedure)
	others := slices.DeleteFunc(p.Addresses, func(id string) bool { return id == p.comment })
	p.Addresses = append([]string{p.comment}, others...)
	return nil
}
