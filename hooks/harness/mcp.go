package harness

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// mcpServer is the entry for git claimset mcp, in the shape that most harnesses read.
func mcpServer(file string) part {
	type server struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	return jsonFile{file, []jsonEntry{member{[]string{"mcpServers", "claimset"}, server{"git", []string{"claimset", "mcp"}}}}}
}

// opencodeServer is the entry under mcp.servers, where opencode 2 has it, unless
// the project has its servers directly under mcp, as opencode 1 does.
type opencodeServer struct{}

const opencodeConfig = "opencode.json"

func (opencodeServer) file() string { return opencodeConfig }

func (s opencodeServer) add(text string) (string, error) {
	return jsonFile{entries: []jsonEntry{s}}.add(text)
}

func (s opencodeServer) remove(text string) (string, error) {
	return jsonFile{entries: []jsonEntry{s}}.remove(text)
}

func (opencodeServer) under(keys ...string) member {
	type server struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
	}
	return member{append(keys, "claimset"), server{"local", []string{"git", "claimset", "mcp"}}}
}

func (s opencodeServer) addTo(d *document) error {
	if mcp := d.root.at("mcp"); len(mcp.items()) > 0 && !mcp.at("servers").exists() {
		return s.under("mcp").addTo(d)
	}
	return s.under("mcp", "servers").addTo(d)
}

func (s opencodeServer) removeFrom(d *document) error {
	return errors.Join(s.under("mcp").removeFrom(d), s.under("mcp", "servers").removeFrom(d))
}

// codexServer is the entry as a table of TOML.
type codexServer struct{}

const codexTable = `[mcp_servers.claimset]
command = "git"
args = ["claimset", "mcp"]`

func (codexServer) file() string { return ".codex/config.toml" }

// entry returns the server called claimset in text, or nil.
func (codexServer) entry(text string) (any, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return config.Servers["claimset"], err
}

func (s codexServer) add(text string) (string, error) {
	if entry, err := s.entry(text); err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	} else if entry != nil {
		return text, nil
	}
	text = appendParagraph(text, codexTable)
	if _, err := s.entry(text); err != nil {
		return "", errors.New("mcp_servers is an inline table, which nothing can add to; write each server as [mcp_servers.NAME]")
	}
	return text, nil
}

func (s codexServer) remove(text string) (string, error) {
	table := matchLineEnds(text, codexTable)
	start := strings.Index(text, table)
	if start < 0 {
		return text, nil
	}
	found, err := s.entry(text)
	if err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	// If the header went, keys that the user added would join the previous table.
	if ours, _ := s.entry(table); !reflect.DeepEqual(found, ours) {
		return text, nil
	}
	return cutParagraph(text, start, start+len(table)), nil
}
