// Package mcp serves a program's commands over the Model Context Protocol.
//
// Each call runs the program again with --json. A tool therefore does exactly what
// its command does, and nothing that it starts can reach the protocol's streams.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claimset/cmd/internal/app"
)

// ClientVariable is set, to the client's name, in the environment of every call.
const ClientVariable = app.MCPClientVariable

const (
	resultLimit  = 100_000 // bytes of a call's standard output
	noticesLimit = 8_000   // and of its standard error
	// cancelTimeout is how long a cancelled call has to record its run and push it.
	cancelTimeout = time.Minute
)

// A Server offers the commands of a program as tools.
type Server struct {
	Program      string // the executable
	Version      string
	Instructions string
	Tools        []Tool
}

// Serve answers one client until it closes in.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "claimset", Version: s.Version}, &sdk.ServerOptions{Instructions: s.Instructions})
	for _, tool := range s.Tools {
		declared, err := tool.declaration()
		if err != nil {
			return err
		}
		sdk.AddTool(server, declared, func(ctx context.Context, request *sdk.CallToolRequest, given arguments) (*sdk.CallToolResult, any, error) {
			client := cmp.Or(request.ClientInfo(), new(sdk.Implementation))
			result, err := s.call(ctx, cmp.Or(strings.TrimSpace(client.Name), "an MCP client"), tool.commandLine(given))
			return result, nil, err
		})
	}
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}})
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// call runs the program, with nothing on its standard input.
func (s Server) call(ctx context.Context, client string, args []string) (*sdk.CallToolResult, error) {
	stdout, stderr := &excerpt{limit: resultLimit}, &excerpt{limit: noticesLimit}
	cmd := exec.CommandContext(ctx, s.Program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), ClientVariable+"="+client), stdout, stderr
	// An interrupted run is recorded as cancelled; a killed one only by the next command.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, cancelTimeout
	if err := cmd.Run(); cmd.ProcessState == nil {
		return nil, err
	}
	result := &sdk.CallToolResult{IsError: !cmd.ProcessState.Success()}
	printed := stdout.String()
	for _, text := range []string{printed, stderr.String()} {
		if text != "" {
			result.Content = append(result.Content, &sdk.TextContent{Text: text})
		}
	}
	if strings.HasPrefix(printed, "{") && json.Valid([]byte(printed)) {
		result.StructuredContent = json.RawMessage(printed)
	}
	return result, nil
}

// An excerpt keeps the start and the end of what is written to it, up to a limit.
type excerpt struct {
	limit, dropped int
	kept           []byte
}

func (e *excerpt) Write(p []byte) (int, error) {
	e.kept = append(e.kept, p...)
	if over, half := len(e.kept)-e.limit, e.limit/2; over > 0 {
		e.kept, e.dropped = append(e.kept[:half], e.kept[half+over:]...), e.dropped+over
	}
	return len(p), nil
}

func (e *excerpt) String() string {
	if half := e.limit / 2; e.dropped > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", e.kept[:half], e.dropped, e.kept[half:])
	}
	return string(e.kept)
}
