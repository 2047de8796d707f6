package harness

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The arguments of git that start the server. Version 0.1 registered plainArgs,
// and init replaces an entry that is exactly as that version wrote it.
var (
	serverArgs = []string{"claimset", "mcp", "--tools", "core"}
	plainArgs  = []string{"claimset", "mcp"}
)

// mcpServer is the entry for git claimset mcp, in the shape that most harnesses
// read. The variables named are passed on from the harness's own environment.
func mcpServer(file string, variables ...string) part {
	type server struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env,omitempty"`
	}
	keys, env := []string{"mcpServers", "claimset"}, map[string]string{}
	for _, name := range variables {
		env[name] = "$" + name
	}
	return jsonFile{file, []jsonEntry{outdated{keys, server{"git", plainArgs, nil}}, member{keys, server{"git", serverArgs, env}}}}
}

const opencodeConfig = "opencode.json"

// opencodeServer is the entry directly under mcp, which opencode 1 and 2 both
// read. Version 1 refuses its whole configuration if there is an mcp.servers.
func opencodeServer() part {
	type server struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
	}
	running := func(args []string) server { return server{"local", append([]string{"git"}, args...)} }
	keys := []string{"mcp", "claimset"}
	return jsonFile{opencodeConfig, []jsonEntry{
		outdated{[]string{"mcp", "servers", "claimset"}, running(plainArgs)},
		outdated{keys, running(plainArgs)},
		member{keys, running(serverArgs)},
	}}
}

// codexServer is the entry as a table of TOML.
type codexServer struct{}

// Codex gives a server only a dozen basic variables, and those in env_vars.
const codexTable = `[mcp_servers.claimset]
command = "git"
args = ["claimset", "mcp", "--tools", "core"]
env_vars = [
  "CLAIMSET_ACTOR", "CLAIMSET_LAB", "CLAIMSET_MODEL", "CLAIMSET_STUDY",
  "SSH_AUTH_SOCK", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_ASKPASS", "GIT_CONFIG_GLOBAL", "GNUPGHOME",
  "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
  "GIT_SSL_CAINFO", "SSL_CERT_FILE", "SSL_CERT_DIR",
  "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
  "CUDA_VISIBLE_DEVICES", "CUDA_HOME", "ROCR_VISIBLE_DEVICES", "OMP_NUM_THREADS", "LD_LIBRARY_PATH",
  "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "R_LIBS_USER", "HF_HOME",
]`

const outdatedCodexTable = `[mcp_servers.claimset]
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
	text, err := s.removeTable(text, outdatedCodexTable)
	if err != nil {
		return "", err
	}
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
	text, err := s.removeTable(text, outdatedCodexTable)
	if err != nil {
		return "", err
	}
	return s.removeTable(text, codexTable)
}

// removeTable removes a table if the user has not changed it.
func (s codexServer) removeTable(text, table string) (string, error) {
	table = matchLineEnds(text, table)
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
