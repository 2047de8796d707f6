package report

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
)

// Strength says in a line how strong a finding is.
func Strength(f graph.Finding) string {
	rank := f.Rank.String()
	if f.External {
		rank += " and external source"
	}
	parts := []string{rank, Count(f.Lines, "independent line"), f.Reruns.String()}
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

// Disputes is the stage of the disputes that are open. It reads only checks.
func Disputes(s Situation) (steps []Step) {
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

// SecondLooks returns the stage of the concerns that nobody has looked at.
func SecondLooks(concerns []graph.Concern) Stage {
	return func(s Situation) (steps []Step) {
		for _, c := range concerns {
			if c.LookedAt != "" {
				continue
			}
			text := []string{"…"}
			for _, cause := range c.Causes {
				if hash := graph.ShortHash(cause.Hash); hash != "" && !slices.Contains(text, "(data now "+hash+")") {
					text = append(text, "(data now "+hash+")")
				}
			}
			step := Step{
				fmt.Sprintf("look again at %s, %s: %s", c.ID, c.Mark, c.Why()),
				s.write("note", `"%s" --refers-to %s`, strings.Join(text, " "), c.ID),
			}
			switch c.Mark {
			case graph.MarkContested:
				step.Command = s.Command("why", string(c.ID))
			case graph.MarkCorrected:
				step.Command = s.Command("check", string(c.ID), "--by CHECKER --outcome OUTCOME --extent full")
			}
			steps = append(steps, step)
		}
		return steps
	}
}
