package event

import (
	"slices"
	"strconv"
	"strings"
)

// Subject returns a key that two observations share if they have one variable
// and equal conditions, however those are ordered or spelled.
func (o *Observation) Subject() string {
	var conditions []string
	for name, value := range o.Conditions.Members() {
		if exact, isNumber := value.Exact(); isNumber {
			conditions = append(conditions, strconv.Quote(name)+exact.RatString())
		} else if !value.IsNull() {
			conditions = append(conditions, strconv.Quote(name)+string(value.Canonical()))
		}
	}
	slices.Sort(conditions)
	return strconv.Quote(o.Name()) + strings.Join(conditions, ",")
}
