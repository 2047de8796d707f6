package datafile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/limit"
)

// parse reads a JSON, YAML or TOML file as one JSON value.
func (f format) parse(data []byte, encoding string) (canon.Value, error) {
	if f.document == nil {
		return "", errors.New("its name must end in .json, .yaml, .yml or .toml")
	} else if len(data) > f.maxSize {
		return "", tooLarge(f.maxSize)
	}
	text, err := decodeText(data, encoding)
	if err != nil {
		return "", err
	}
	return f.document(text, limit.For(len(data)))
}

var errTooManyKeys = fmt.Errorf("it has more than the limit of %d keys; JSON has no such limit", maxConfigKeys)

func parseJSON(text string, _ limit.Expansion) (canon.Value, error) {
	v, err := canon.Parse(text)
	if err != nil {
		return "", fmt.Errorf("it is not JSON: %w", err)
	}
	return v, nil
}

func parseYAML(text string, allowed limit.Expansion) (canon.Value, error) {
	notYAML := func(err error) error {
		return fmt.Errorf("it is not YAML: %.300s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml:")), " "))
	}
	var found any
	size := yamlSize{ofAnchor: map[*yaml.Node]yamlExtent{}}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return toJSON(found)
		} else if err != nil {
			return "", notYAML(err)
		}
		if err := size.check(&node, allowed); err != nil {
			return "", err
		}
		var document any
		switch err := node.Decode(&document); {
		case err != nil:
			return "", notYAML(err)
		case document != nil && found != nil:
			return "", errors.New("it holds several YAML documents, and only one can be meant")
		case document != nil:
			found = document
		}
	}
}

// yamlSize measures a YAML document as it would be with its aliases replaced.
type yamlSize struct {
	ofAnchor map[*yaml.Node]yamlExtent
	keys     int // as written
}

// A yamlExtent counts in floats, because aliases of aliases overflow any integer.
type yamlExtent struct{ bytes, keyPairs float64 }

func (s *yamlSize) check(document *yaml.Node, allowed limit.Expansion) error {
	extent := s.measure(document)
	// Decoding compares each pair of a mapping's keys, and again for every alias of it.
	if s.keys > maxConfigKeys || extent.keyPairs > maxConfigKeys*maxConfigKeys {
		return errTooManyKeys
	}
	return allowed.Check(int64(min(extent.bytes, limit.Ceiling+1)), "its aliases are replaced")
}

func (s *yamlSize) measure(n *yaml.Node) yamlExtent {
	if n.Kind == yaml.AliasNode {
		return s.ofAnchor[n.Alias] // zero for an alias inside its own anchor, which decoding refuses
	}
	const perNode = 64 // about what a decoded value takes
	extent := yamlExtent{bytes: float64(len(n.Value) + perNode)}
	if keys := len(n.Content) / 2; n.Kind == yaml.MappingNode {
		s.keys, extent.keyPairs = s.keys+keys, float64(keys)*float64(keys)
	}
	for _, child := range n.Content {
		inner := s.measure(child)
		extent.bytes, extent.keyPairs = extent.bytes+inner.bytes, extent.keyPairs+inner.keyPairs
	}
	if n.Anchor != "" {
		s.ofAnchor[n] = extent
	}
	return extent
}

func parseTOML(text string, _ limit.Expansion) (canon.Value, error) {
	if strings.Count(text, "=") > maxConfigKeys {
		return "", errTooManyKeys
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return "", fmt.Errorf("it is not TOML: %w", err)
	}
	return toJSON(document)
}

// toJSON converts what the YAML and TOML libraries decode. Keys come out sorted.
func toJSON(decoded any) (canon.Value, error) {
	text, err := appendJSON(nil, decoded, 1)
	return canon.Value(bulk.Text(text)), err
}

func appendJSON(dst []byte, decoded any, depth int) (_ []byte, err error) {
	if depth > maxDepth+1 {
		return nil, errTooDeep
	}
	switch v := decoded.(type) {
	case nil:
		return append(dst, canon.Null...), nil
	case bool, int, int64, uint64:
		return fmt.Append(dst, v), nil
	case float64:
		return append(dst, canon.Float(v)...), nil
	case []any:
		dst = append(dst, '[')
		for i, item := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			if dst, err = appendJSON(dst, item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(dst, ']'), nil
	case map[any]any:
		byText := make(map[string]any, len(v))
		for key, member := range v {
			byText[fmt.Sprint(key)] = member
		}
		if len(byText) < len(v) {
			return nil, errors.New("it has two keys that are spelled alike")
		}
		return appendJSON(dst, byText, depth)
	case map[string]any:
		dst = append(dst, '{')
		for i, key := range slices.Sorted(maps.Keys(v)) {
			if i > 0 {
				dst = append(dst, ',')
			}
			if dst, err = appendJSON(append(append(dst, canon.Marshal(key)...), ':'), v[key], depth+1); err != nil {
				return nil, err
			}
		}
		return append(dst, '}'), nil
	}
	return append(dst, canon.Marshal(fmt.Sprint(decoded))...), nil // text, a date or a time
}
