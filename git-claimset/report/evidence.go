package report

import (
	"fmt"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
)

// Strength describes in one line how strong a finding is.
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
