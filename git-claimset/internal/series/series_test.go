package series

import (
	"fmt"
	"strings"
	"testing"

	"claimset/git-claimset/datafile"
)

func TestWhichColumnsTellCurvesApart(t *testing.T) {
	for file, want := range map[string]string{
		"step,loss,note\n1,3,\n2,2,restarted\n3,1,\n":                          "loss: 3 points to 1",
		"step,loss,at\n1,3,noon\n2,2,dusk\n3,1,night\n":                        "loss: 3 points to 1",
		"step,split,loss,note\n1,a,4,ok\n1,b,3,\n2,a,2,\n2,b,1,\n":             "loss [split=a]: 2 points to 2|loss [split=b]: 2 points to 1",
		"step,loss,loss[fold=1],time[s]\n1,4,3,9\n2,2,1,9\n":                   "loss: 2 points to 2|loss [fold=1]: 2 points to 1|time[s]: 2 points to 9",
		"step,split,loss\n1,train,4\n2,train,3\n3,val,9\n4,train,2\n6,val,8\n": "loss [split=train]: 3 points to 2|loss [split=val]: 2 points to 8",
	} {
		curves, _, err := Read("c.csv", []byte(file), "", datafile.Options{})
		var got []string
		for _, c := range curves {
			got = append(got, fmt.Sprintf("%s: %d points to %s", c.Last.Label(), len(c.Points), c.Last.Value))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}
