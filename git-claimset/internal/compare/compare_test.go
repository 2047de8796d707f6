package compare

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// The hours of sleep gained with two drugs, from Student (1908), as R has them in sleep.
var (
	drug1 = []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0}
	drug2 = []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
)

// sample returns results of one drug, for patients numbered from first.
func sample(drug, first int, values []float64, more string) (all []event.Observation) {
	for i, v := range values {
		conditions := fmt.Sprintf(`{"drug":%d,"patient":%d%s}`, drug, first+i, more)
		all = append(all, event.Observation{Named: event.Named{Variable: "sleep"}, Value: canon.Float(v), Conditions: canon.Value(conditions)})
	}
	return all
}

func compareDrugs(minUnits int, samples ...[]event.Observation) *Comparison {
	var all []event.Observation
	for _, s := range samples {
		all = append(all, s...)
	}
	return Compare([]Contrast{{Factor: "drug", Arm: "1", Comparator: "2", Unit: "patient"}}, all, minUnits)
}

// The expected values are those that R's t.test prints for these data.
func TestStudentsSleepData(t *testing.T) {
	for _, c := range []struct {
		first, units    int
		t, lower, upper float64
	}{
		{1, 10, -4.0621, -2.4598858, -0.7001142}, // paired
		{11, 20, -1.8608, -3.3654832, 0.2054832}, // Welch, with 17.776 degrees of freedom
	} {
		got := compareDrugs(0, sample(1, 1, drug1, ""), sample(2, c.first, drug2, ""))
		d := got.Differences[0]
		field := func(name string) float64 {
			f, _ := decision.Field(&d.Observation, name).Float()
			return f
		}
		if math.Abs(field("value")+1.58) > 1e-12 || math.Abs(field("value")/field("uncertainty.se")-c.t) > 5e-5 ||
			math.Abs(field("interval.lower")-c.lower) > 5e-8 || math.Abs(field("interval.upper")-c.upper) > 5e-8 ||
			d.Units != c.units || d.Paired != (c.first == 1) || len(got.Remarks) > 0 {
			t.Errorf("got %s, want %+v", string(canon.Marshal(got)), c)
		}
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	one, two := sample(1, 1, drug1, ""), sample(2, 1, drug2, "")
	for want, got := range map[string]*Comparison{
		"8 are paired, and left out is patient [1,2]":        compareDrugs(0, one, two[2:]),
		"needs 3 units in each arm, and there are 2":         compareDrugs(0, one[:2], two[:2]),
		"no interval (Welch, n = 10)":                        compareDrugs(0, one[:2], two[2:]),
		"the plan needs 11 units, and there are 10":          compareDrugs(11, one, two),
		"several results have drug=1 and patient=1":          compareDrugs(0, one, one[:1], two),
		"it has no result with drug=2":                       compareDrugs(0, one),
		"no result has drug=1 or drug=2":                     compareDrugs(0, sample(3, 1, drug1, "")),
		"= -1, 95% CI -1 to -1 (Welch, n = 6)":               compareDrugs(0, sample(1, 1, []float64{1, 1, 1}, ""), sample(2, 4, []float64{2, 2, 2}, "")),
		"its values are too large":                           compareDrugs(0, sample(1, 1, []float64{1e300, 0, 0}, ""), two[:3]),
		`"sleep [ward=b]" is not compared: it has no result`: compareDrugs(0, one, two, sample(1, 1, drug1, `,"ward":"b"`)),
	} {
		if said := fmt.Sprint(got.Differences, got.Remarks); len(got.Remarks) == 0 || !strings.Contains(said, want) {
			t.Errorf("got %s\nwant %s", said, want)
		}
	}
}

func TestOtherConditionsAreNotPooled(t *testing.T) {
	got := compareDrugs(0,
		sample(1, 1, drug1, `,"ward":"a"`), sample(2, 1, drug2, `,"ward":"a"`),
		sample(1, 1, drug2, `,"ward":"b"`), sample(2, 1, drug1, `,"ward":"b"`))
	const want = "[difference in sleep [drug=1, comparator=2, ward=a] = -1.58, 95% CI -2.4599 to -0.70011 (paired, n = 10) " +
		"difference in sleep [drug=1, comparator=2, ward=b] = 1.58, 95% CI 0.70011 to 2.4599 (paired, n = 10)]"
	if fmt.Sprint(got.Differences) != want {
		t.Errorf("got %v", got.Differences)
	}
}
