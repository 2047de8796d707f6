package collect

import (
	"strings"
	"testing"

	"claimset/git-claimset/datafile"
)

func TestIntervalsOfTables(t *testing.T) {
	for table, want := range map[string]string{
		"term,estimate,conf.low,conf.high\na,2,1,3":                 `estimate {"lower":1,"upper":3}`,
		"term,estimate,conf.low,conf.high,conf.level\na,2,1,3,0.99": `estimate {"lower":1,"upper":3,"level":0.99}`,
		"term,Estimate,0.5 %,99.5 %\na,2,1,3":                       `Estimate {"lower":1,"upper":3,"level":0.99}`,
		"term,coef,[0.025,0.975]\na,2,1,3":                          `coef {"lower":1,"upper":3,"level":0.95}`,
		"m,acc,acc_ci_low,acc_ci_high,loss\na,2,1,3,9":              `acc {"lower":1,"upper":3}`,
		"m,acc_mean,acc_lower,acc_upper\na,2,1,3":                   `acc_mean {"lower":1,"upper":3}`,
		"m,mean,25%,75%\na,2,1,3":                                   "", // quartiles of a sample
		"m,mean,slower,supper\na,2,1,3":                             "",
		"term,estimate,conf.low,conf.high\na,2,3,1":                 "",
		"term,estimate,conf.low,conf.high\na,2,1,NA":                "",
		"estimate,conf.low,conf.high,term\n2,1,3,a\n5,4,6,a":        "", // which row is which?
	} {
		numbers, err := datafile.Read("t.csv", []byte(table), datafile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, o := range withIntervals(numbers.Observations) {
			if o.Interval != "" {
				got = append(got, o.Name()+" "+strings.ReplaceAll(string(o.Interval), " ", ""))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", table, got, want)
		}
	}
}
