package plans

import (
	"cmp"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/review"
	"claimset/git-claimset/rules"
)

// AnswerComment makes the plan run the current test of a review comment (§5.7.7).
// The files hold the comment's review and any later ones, the oldest first.
func (p *Request) AnswerComment(comment string, files []string) error {
	switch {
	case comment == "" || len(files) == 0:
		return rules.Refuse(rules.Schema, "--comment and --review go together").Try("give the comment's ID, and the file of its review")
	case p.Decision != nil:
		return rules.Refuse(rules.Schema, "with --comment the rule is the reviewer's, and no part of it can be changed").
			Try("to test by a rule of your own, name the comment with --addresses instead")
	}
	reviews := make([]review.Review, len(files))
	for i, file := range files {
		v, err := app.ReadJSON(file)
		if err == nil {
			err = canon.Unmarshal(v, &reviews[i])
		}
		if err != nil {
			return rules.Refuse(rules.Schema, "--review %s: %v", file, err)
		}
	}
	test, err := review.CurrentTest(comment, reviews)
	if err != nil {
		return rules.Refuse(rules.Schema, "%v", err)
	}
	p.Decision, p.Design = test.Rule(), cmp.Or(p.Design, test.Procedure)
	others := slices.DeleteFunc(p.Addresses, func(id string) bool { return id == comment })
	p.Addresses = append([]string{comment}, others...)
	return nil
}
