package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claimset/git-claimset/prose"
)

const (
	resultLimit  = 100_000 // bytes of a call's standard output
	noticesLimit = 8_000   // bytes of its standard error
	tailLimit    = 1_000   // bytes of its standard error while it is still running
	lineLimit    = 200     // characters of a progress message
)

// newResult turns what a command printed into the result of a call. Some clients
// show the model only the text blocks and others only the structured content, so
// each holds both streams.
func newResult(stdout, stderr string, failed bool) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: failed}
	for _, text := range []string{stdout, stderr} {
		if text != "" {
			result.Content = append(result.Content, &sdk.TextContent{Text: text})
		}
	}
	members, isObject := strings.CutPrefix(stdout, "{")
	if !isObject || !json.Valid([]byte(stdout)) {
		return result
	}
	if stderr != "" { // added as text, which keeps the order and the numbers of the rest
		notices, _ := json.Marshal(stderr) // a string always has a JSON form
		if strings.TrimSpace(members) != "}" {
			members = "," + members
		}
		members = `"notices":` + string(notices) + members
	}
	result.StructuredContent = json.RawMessage("{" + members)
	return result
}

// An excerpt keeps the start and the end of what is written to it, up to a limit.
// It is safe for concurrent use.
type excerpt struct {
	mu             sync.Mutex
	limit, dropped int
	kept           []byte
}

func (e *excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.kept = append(e.kept, p...)
	if over, half := len(e.kept)-e.limit, e.limit/2; over > 0 {
		e.kept, e.dropped = append(e.kept[:half], e.kept[half+over:]...), e.dropped+over
	}
	return len(p), nil
}

func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if half := e.limit / 2; e.dropped > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", e.kept[:half], e.dropped, e.kept[half:])
	}
	return string(e.kept)
}

// tail returns the end of the text, with a final newline unless it is empty.
func (e *excerpt) tail() string {
	text := e.String()
	if text = strings.TrimSpace(text[max(0, len(text)-tailLimit):]); text == "" {
		return ""
	}
	return text + "\n"
}

func (e *excerpt) lastLine() string {
	text := strings.TrimSpace(e.tail())
	return prose.Brief(text[strings.LastIndexAny(text, "\r\n")+1:], lineLimit)
}
