package mcp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Tool is one command of the program.
type Tool struct {
	Command     string // one word, or two
	Description string
	ReadOnly    bool
	Params      []Param
}

// A Param is a flag or a positional argument of a Tool.
type Param struct {
	Name        string // as on the command line, without the dashes
	Description string
	Type        Type
	Choices     []string
	Required    bool
	List        bool
	OrSingle    bool // a List that may also be given as one value
	Positional  bool
}

// A Type is the JSON type of a Param's value, or of each in its list.
type Type string

// The types of values.
const (
	String  Type = "string"
	Integer Type = "integer"
	Boolean Type = "boolean"
)

// identifier converts the name of a command or flag to snake_case, as MCP clients
// expect.
func identifier(name string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(name))
}

func (t Tool) declaration() (*sdk.Tool, error) {
	input := &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: new(jsonschema.Schema)}, // a mistyped name is refused, not ignored
	}
	for _, p := range t.Params {
		name := identifier(p.Name)
		if input.Properties[name] != nil {
			return nil, fmt.Errorf("%s has two parameters called %s", t.Command, name)
		}
		input.Properties[name], input.PropertyOrder = p.schema(), append(input.PropertyOrder, name)
		if p.Required {
			input.Required = append(input.Required, name)
		}
	}
	return &sdk.Tool{
		Name: identifier(t.Command), Description: t.Description, InputSchema: input,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.ReadOnly},
	}, nil
}

func (p Param) schema() *jsonschema.Schema {
	s := &jsonschema.Schema{Type: string(p.Type)}
	for _, choice := range p.Choices {
		s.Enum = append(s.Enum, choice)
	}
	if p.OrSingle {
		s = &jsonschema.Schema{Types: []string{"array", string(p.Type)}, Items: s}
	} else if p.List {
		s = &jsonschema.Schema{Type: "array", Items: s}
	}
	s.Description = p.Description
	return s
}

// arguments are those of a call, which the SDK has checked against the schema.
type arguments map[string]any

// commandLine returns the program's arguments for a call. Each value is joined to
// its flag or follows "--", so that none can be read as a flag itself.
func (t Tool) commandLine(given arguments) []string {
	line, positionals := append(strings.Fields(t.Command), "--json"), []string{"--"}
	for _, p := range t.Params {
		for _, word := range words(given[identifier(p.Name)]) {
			if p.Positional {
				positionals = append(positionals, word)
			} else {
				line = append(line, "--"+p.Name+"="+word)
			}
		}
	}
	return append(line, positionals...)
}

func words(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case float64:
		return []string{strconv.FormatFloat(value, 'f', -1, 64)}
	case bool:
		if value {
			return []string{"true"}
		}
	case []any:
		for _, item := range value {
			all = append(all, words(item)...)
		}
	}
	return all
}
