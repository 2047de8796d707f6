package report

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
)

// Strength says in a line how strong a finding is.
func Strength(f graph.Finding) string {
	rank := f.Rank.String()
	if f.External {
		rank += " and external source"
	}
	parts := []string{rank, prose.Count(f.Lines, "independent line"), f.Reruns.String()}
	if f.Review == graph.Checked || f.Review == graph.Unchecked {
		parts = append(parts, string(f.Review))
	}
	return strings.Join(parts, "; ")
}

func findingLine(f graph.Finding) string {
	return fmt.Sprintf("%s %s %s: %s%s", f.ID, f.Hypothesis, f.Outcome, Strength(f), marks(f.Standing))
}

func marks(s graph.Standing) string {
	if all := s.Marks(); len(all) > 0 {
		return " [" + event.Join(all, ", ") + "]"
	}
	return ""
}

func (s Situation) settle() (steps []Step) {
	for _, e := range s.Record.OpenDisputes() {
		check := event.As[event.Check](e)
		s.As = []string{"--by", string(e.By)} // the writer of the target may not check it (L9)
		steps = append(steps, Step{
			fmt.Sprintf("settle the dispute %s of %s with %s, who records how it ended", e.ID, check.Target, e.By),
			s.write("check", `%s --supersedes %s --outcome disputed --extent %s --notes "…" --resolution "…"`, check.Target, e.ID, check.Extent),
		})
	}
	return steps
}

func (s Situation) lookAgain() (steps []Step) {
	for _, c := range s.Evidence.Concerns {
		if c.LookedAt == "" {
			steps = append(steps, Step{fmt.Sprintf("look again at %s, %s: %s", c.ID, c.Mark, c.Why()), s.answer(c)})
		}
	}
	return steps
}

// answer returns the command that deals with a concern.
func (s Situation) answer(c graph.Concern) string {
	switch c.Mark {
	case graph.MarkContested:
		return s.Command("why", string(c.ID))
	case graph.MarkCorrected:
		return s.Command("check", string(c.ID), "--by CHECKER --outcome OUTCOME --extent full")
	}
	var hashes []string
	for _, cause := range c.Causes {
		if hash := canon.Short(cause.Hash); hash != "" && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return s.write("note", `"…%s" --refers-to %s`, when(len(hashes) > 0, " (data now "+strings.Join(hashes, ", ")+")"), c.ID)
}
