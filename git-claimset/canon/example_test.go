package canon_test

import (
	"fmt"
	"log"

	"claimset/git-claimset/canon"
)

// A value's hash does not depend on key order or white space. It does depend on
// whether a number is an integer or a float, as it does in Python.
func Example() {
	v, err := canon.Parse(`{"seed": 1, "lr": 0.00001, "scale": 1E2}`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Canonical())
	fmt.Println(v.Hash() == canon.Value(`{"scale":100.0,"lr":1e-5,"seed":1}`).Hash())
	fmt.Println(v.Hash() == canon.Value(`{"scale":100,"lr":1e-5,"seed":1}`).Hash())
	// Output:
	// {"lr":1e-05,"scale":100.0,"seed":1}
	// true
	// false
}

func ExampleMarshal() {
	type result struct {
		Variable   string       `json:"variable"`
		Value      float64      `json:"value"`
		Conditions canon.Object `json:"conditions,omitempty"`
	}
	r := result{Variable: "loss", Value: 2}
	r.Conditions.Set("seed", canon.Int(7))
	fmt.Println(canon.Marshal(r))
	// Output: {"variable":"loss","value":2.0,"conditions":{"seed":7}}
}
