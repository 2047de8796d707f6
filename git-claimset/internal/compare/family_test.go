package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// supportRate simulates studies of six comparisons with four units each, from the
// results to the verdict, and returns the share that any comparison supports.
// Each true difference is shift.
func supportRate(t *testing.T, studies int, shift float64, region decision.Region, limit canon.Value, parameters string) float64 {
	const sets, units = 6, 4
	family := decision.Family{Region: region, Limit: limit, Any: true}
	for set := range sets {
		family.Members = append(family.Members, event.Quantity{
			Named: event.Named{Variable: "difference in sleep"}, Conditions: canon.Object{{Key: "set", Value: canon.Int(set)}},
		})
	}
	d, err := family.Rule(canon.Value(parameters).Object())
	if err != nil {
		t.Fatal(err)
	}
	rule, r, supported := decision.RuleFor(d, ""), rand.New(rand.NewPCG(3, 4)), 0
	intervals := rule.Intervals()
	var results []event.Observation
	for set := range sets {
		for drug := 1; drug <= 2; drug++ {
			results = append(results, sample(drug, 1, make([]float64, units), fmt.Sprintf(`,"set":%d`, set))...)
		}
	}
	for range studies {
		for i := range results {
			results[i].Value = canon.Float(r.NormFloat64() + shift*float64(1-i/units%2))
		}
		c := compareDrugs(0, results)
		c.FollowRule(intervals, results)
		var candidates []decision.Candidate
		for _, o := range c.Results() {
			candidates = append(candidates, decision.Candidate{Run: 1, Observation: &o})
		}
		outcome, problems := rule.Decide(decision.Bind(rule.Quantities, candidates))
		if len(problems) > 0 {
			t.Fatal(problems)
		} else if outcome == event.Supported {
			supported++
		}
	}
	return float64(supported) / float64(studies)
}

func TestACorrectedFamilyKeepsAlphaUnderTheNull(t *testing.T) {
	const studies, alpha = 1000, 0.05
	// One-sided tests spend all of alpha on support, so they are the hardest case.
	most := alpha + 2*math.Sqrt(alpha*(1-alpha)/studies)
	for _, c := range []struct {
		name        string
		shift       float64
		region      decision.Region
		limit       canon.Value
		parameters  string
		least, most float64
	}{
		{"bonferroni", 0, decision.Above, "0", `{"correction":"bonferroni","sides":"greater"}`, alpha / 2, most},
		{"holm", 0, decision.Above, "0", `{"correction":"holm","sides":"greater"}`, alpha / 2, most},
		{"holm, two-sided", 1, decision.Below, "1", `{"correction":"holm"}`, alpha / 5, alpha},
		{"holm, equivalence", 9, decision.Within, "9", `{"correction":"holm","alpha":0.05}`, alpha / 2, most},
		{"uncorrected", 0, decision.Above, "0", `{"sides":"greater"}`, 4 * alpha, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			rate := supportRate(t, studies, c.shift, c.region, c.limit, c.parameters)
			if t.Logf("supported in %.3f of the studies", rate); rate < c.least || rate > c.most {
				t.Errorf("want %.3f to %.3f", c.least, c.most)
			}
		})
	}
}
