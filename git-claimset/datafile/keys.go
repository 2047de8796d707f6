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

	"claimset/git-claimset/canon"
)

var errTooManyKeys = fmt.Errorf("it has more than the limit of %d keys; JSON has no such limit", maxConfigKeys)

// Keys reads a JSON, YAML or TOML file, chosen by the extension of name, and returns its values
// with nested keys joined by dots. A list is one value.
func Keys(name string, data []byte) (canon.Object, error) {
	f := formatOf(name)
	if f.document == nil {
		return nil, errors.New("its name must end in .json, .yaml, .yml or .toml")
	}
	text, err := f.text(data)
	if err != nil {
		return nil, err
	}
	document, err := f.document(text)
	if err != nil {
		return nil, err
	}
	return flatten(document)
}

func flatten(document canon.Value) (flat canon.Object, err error) {
	if document.Kind() != canon.KindObject {
		return nil, fmt.Errorf("it holds %s, where keys with values are expected", document.Kind())
	}
	seen := map[string]bool{}
	var walk func(prefix string, v canon.Value, depth int) error
	walk = func(prefix string, v canon.Value, depth int) error {
		if depth > maxDepth {
			return errTooDeep
		}
		for key, member := range v.Members() {
			switch key = prefix + key; {
			case member.Kind() == canon.KindObject:
				if err := walk(key+".", member, depth+1); err != nil {
					return err
				}
			case seen[key]:
				return fmt.Errorf("it has two values for %q", key)
			default:
				seen[key], flat = true, append(flat, canon.Entry[canon.Value]{Key: key, Value: member.Compact()})
			}
		}
		return nil
	}
	if err := walk("", document, 1); err != nil {
		return nil, err
	}
	return flat, nil
}

func parseJSON(text string) (canon.Value, error) {
	v, err := canon.Parse(text)
	if err != nil {
		return "", fmt.Errorf("it is not JSON: %w", err)
	}
	return v, nil
}

func parseYAML(text string) (canon.Value, error) {
	if strings.Count(text, ":") > maxConfigKeys {
		return "", errTooManyKeys
	}
	var found any
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document any
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return toJSON(found, 1)
		case err != nil:
			return "", fmt.Errorf("it is not YAML: %s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml:")), " "))
		case document != nil && found != nil:
			return "", errors.New("it holds several YAML documents, and only one can be meant")
		case document != nil:
			found = document
		}
	}
}

func parseTOML(text string) (canon.Value, error) {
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
	return toJSON(document, 1)
}

// toJSON converts what the YAML and TOML libraries decode. Keys come out sorted.
func toJSON(decoded any, depth int) (_ canon.Value, err error) {
	if depth > maxDepth+1 {
		return "", errTooDeep
	}
	switch v := decoded.(type) {
	case nil:
		return canon.Null, nil
	case bool, int, int64, uint64:
		return canon.Value(fmt.Sprint(v)), nil
	case float64:
		return canon.Float(v), nil
	case []any:
		items := make([]canon.Value, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = toJSON(v[i], depth+1)
		}
		return canon.Marshal(items), err
	case map[any]any:
		byText := make(map[string]any, len(v))
		for key, member := range v {
			byText[fmt.Sprint(key)] = member
		}
		if len(byText) < len(v) {
			return "", errors.New("it has two keys that are spelled alike")
		}
		return toJSON(byText, depth)
	case map[string]any:
		members := make(canon.Object, len(v))
		for i, key := range slices.Sorted(maps.Keys(v)) {
			members[i].Key = key
			if members[i].Value, err = toJSON(v[key], depth+1); err != nil {
				return "", err
			}
		}
		return canon.Marshal(members), nil
	}
	return canon.Text(fmt.Sprint(decoded)), nil // text, a date or a time
}
