package manuscript

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// maxNamesSize limits a file of names, in bytes.
const maxNamesSize = 1 << 20

// A name is one entry of a file of names. It has exactly one of Result, Interval, Verdict and Count.
type name struct {
	// Result and Interval name a result, a run with Variable, or a plan with Quantity.
	Result   event.ID `yaml:"result"`
	Interval event.ID `yaml:"interval"`
	Verdict  event.ID `yaml:"verdict"`
	Count    string   `yaml:"count"`

	Variable   string            `yaml:"variable"`
	Where      map[string]string `yaml:"where"`
	Statistic  string            `yaml:"statistic"`
	Quantity   string            `yaml:"quantity"`
	Hypothesis event.ID          `yaml:"hypothesis"`
	// Absolute drops the sign, for sentences such as "it loses 0.4 points".
	Absolute bool `yaml:"absolute"`
	Rounding `yaml:",inline"`

	key  string
	line int
}

var nameFields = strings.Fields("result interval verdict count variable where statistic quantity hypothesis absolute digits decimals percent")

// readNames reads a YAML file that maps names to what they stand for.
func readNames(file string) ([]name, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if len(data) > maxNamesSize {
		return nil, fmt.Errorf("%s is over the limit of %d MB for a file of names", file, maxNamesSize>>20)
	}
	names, err := parseNames(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return names, nil
}

func parseNames(data []byte) (names []name, err error) {
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it holds no names; each line is like accuracy: {result: RS4, decimals: 1}")
	}
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		n := name{key: pair[0].Value, line: pair[0].Line}
		if err := n.decode(pair[1]); err != nil {
			return nil, n.errorf("%w", err)
		}
		names = append(names, n)
	}
	return names, nil
}

func (n *name) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s: %w", n.line, n.key, fmt.Errorf(format, args...))
}

func (n *name) decode(node *yaml.Node) error {
	if !validKey().MatchString(n.key) {
		return errors.New("a name starts with a letter, and has only letters, digits, _ and -")
	}
	if node.Kind == yaml.ScalarNode && node.Value != "" { // short for {result: ID}
		n.Result = event.ID(node.Value)
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if field := pair[0].Value; node.Kind == yaml.MappingNode && field != "<<" && !slices.Contains(nameFields, field) {
			return fmt.Errorf("there is no field %q, only %s", field, strings.Join(nameFields, ", "))
		}
	}
	if err := node.Decode(n); err != nil {
		return err
	}
	kinds := slices.DeleteFunc([]string{string(n.Result), string(n.Interval), string(n.Verdict), n.Count}, event.Blank)
	if len(kinds) != 1 {
		return errors.New("give exactly one of result, interval, verdict and count")
	}
	return n.check()
}

var validKey = memo.Regexp(`^[A-Za-z][\w-]*$`)

var digitNames = strings.Fields("Zero One Two Three Four Five Six Seven Eight Nine")

// macro returns a name as a LaTeX command, which can hold only letters: h1_gain is hOneGain.
func macro(key string) string {
	var b strings.Builder
	startsWord := false
	for _, c := range key {
		switch {
		case unicode.IsDigit(c):
			b.WriteString(digitNames[c-'0'])
		case unicode.IsLetter(c) && startsWord:
			b.WriteRune(unicode.ToUpper(c))
		case unicode.IsLetter(c):
			b.WriteRune(c)
		}
		startsWord = !unicode.IsLetter(c)
	}
	return b.String()
}

// FirstNames returns a file of names for the verdicts and values of the record's tests.
func FirstNames(r *record.Record) []byte {
	var b bytes.Buffer
	b.WriteString(`# Names for the numbers of the paper. Rename them, and add your own:
#   accuracy: {result: RS4, percent: true, decimals: 1}
#   latency: {result: RN2, variable: latency, where: {variant: int8}, statistic: mean}
# Then: git claimset manuscript numbers THIS-FILE -o numbers.tex

tests_total: {count: tests}
tests_supported: {count: supported}
`)
	taken := map[string]bool{}
	key := func(parts ...string) string {
		name := strings.Map(func(c rune) rune {
			if c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
				return unicode.ToLower(c)
			}
			return '_'
		}, strings.Join(parts, "_"))
		for taken[macro(name)] { // names may differ only in what was left out
			name += "_b"
		}
		taken[macro(name)] = true
		return name
	}
	for _, t := range r.Tests() {
		if !t.Decided() || t.Void() != nil {
			continue
		}
		// A contributor's IDs can start with a digit, and a name cannot.
		plan := strings.TrimLeftFunc(string(t.ID()), func(c rune) bool { return !unicode.IsLetter(c) })
		b.WriteString("\n")
		for _, v := range t.Verdicts() {
			if h := record.Body[event.Hypothesis](r, v.Hypothesis); h != nil {
				fmt.Fprintf(&b, "# %s: %s\n", v.Hypothesis, prose.Brief(escape.Line(h.Statement), 90))
			}
			if v.Result() != "" {
				fmt.Fprintf(&b, "%s: {verdict: %s, hypothesis: %s}\n", key(plan, string(v.Hypothesis), "verdict"), t.ID(), v.Hypothesis)
			}
		}
		var withInterval []event.ID
		for _, q := range t.Plan.Quantities() {
			result, _, err := quantityOf(t, q.Key)
			if err != nil || result.Name() == decision.TooNarrow {
				continue // it has no single value to name, or is the rule's own safeguard
			}
			if !strings.HasPrefix(q.Value.Field, "interval.") {
				fmt.Fprintf(&b, "%s: {result: %s, quantity: %q}\n", key(plan, q.Key), t.ID(), q.Key)
			}
			if _, _, has := result.interval(); has && !slices.Contains(withInterval, result.ID) {
				withInterval = append(withInterval, result.ID)
				about := []string{plan, strings.TrimPrefix(result.Name(), decision.DifferencePrefix)}
				for _, value := range canon.Marshal(q.Value.Conditions).Members() {
					about = append(about, value.String())
				}
				fmt.Fprintf(&b, "# %s\n", escape.Line(result.Label()))
				fmt.Fprintf(&b, "%s: {result: %s, digits: %d}\n", key(append(about, "estimate")...), result.ID, defaultDigits)
				fmt.Fprintf(&b, "%s: {interval: %s, digits: %d}", key(append(about, "interval")...), result.ID, defaultDigits)
				if level := result.Level(); level != 0 { // a correction can give each interval its own
					fmt.Fprintf(&b, " # a %s interval", decision.Percent(level))
				}
				b.WriteString("\n")
			}
		}
	}
	return b.Bytes()
}
