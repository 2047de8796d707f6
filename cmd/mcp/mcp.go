// Package mcp serves a program's commands over the Model Context Protocol.
//
// Each call runs the program again with --json. A tool therefore does exactly what
// its command does, and nothing that it starts can reach the protocol's streams.
// A command outlives its call: if the client stops waiting, the command goes on,
// and the tool wait returns its result.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claimset/cmd/internal/app"
)

// ClientVariable is set, to the client's name, in the environment of every call.
const ClientVariable = app.MCPClientVariable

// SafeWait is shorter than the 60 seconds after which the least patient clients
// give up on a call.
const SafeWait = 50 * time.Second

// progressInterval is how often a client that asks for progress is sent some.
const progressInterval = 2 * time.Second

// A Server offers the commands of a program as tools.
type Server struct {
	Program      string // the executable
	Version      string
	Instructions string
	Tools        []Tool
	// MaxWait, if set, is how long a call waits for its command before it answers
	// that the command is still running.
	MaxWait time.Duration
}

// Serve answers one client until it closes in. Commands that are still running
// then go on.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "claimset", Version: s.Version}, &sdk.ServerOptions{Instructions: s.Instructions})
	session := &session{Server: s}
	add := func(tool Tool, handle func(context.Context, *sdk.CallToolRequest, Tool, arguments) (*sdk.CallToolResult, error)) error {
		declared, err := tool.declaration()
		if err != nil {
			return err
		}
		sdk.AddTool(server, declared, func(ctx context.Context, request *sdk.CallToolRequest, given arguments) (*sdk.CallToolResult, any, error) {
			result, err := handle(ctx, request, tool, given)
			return result, nil, err
		})
		return nil
	}
	for _, tool := range s.Tools {
		if err := add(tool, session.call); err != nil {
			return err
		}
	}
	if err := add(waitTool, session.wait); err != nil {
		return err
	}
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}})
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// A session is a Server with the jobs of its one client.
type session struct {
	Server
	jobs jobTable
}

// call starts a tool's command, and waits for it.
func (s *session) call(ctx context.Context, request *sdk.CallToolRequest, tool Tool, given arguments) (*sdk.CallToolResult, error) {
	client := cmp.Or(request.ClientInfo(), new(sdk.Implementation))
	j, err := startJob(s.Program, cmp.Or(strings.TrimSpace(client.Name), "an MCP client"), tool, given)
	if err != nil {
		return nil, err
	}
	return s.await(ctx, request, j, s.MaxWait)
}

var waitTool = Tool{
	Command:     "wait",
	Description: "wait for a long call, such as a run, that is still going or that timed out, and return its result",
	Params: []Param{
		{Name: "job", Type: Integer, Description: "the job's number; by default the oldest whose result you have not seen, or else the latest"},
		{Name: "stop", Type: Boolean, Description: "interrupt it first; a run is then recorded as cancelled, and spends its plan's attempt"},
	},
}

// wait is the tool of that name.
func (s *session) wait(ctx context.Context, request *sdk.CallToolRequest, _ Tool, given arguments) (*sdk.CallToolResult, error) {
	number, _ := given["job"].(float64) // 0 if it was left out
	j, err := s.jobs.find(int(number))
	if err == nil && given["stop"] == true {
		err = j.interrupt()
	}
	if err != nil {
		return nil, err
	}
	return s.await(ctx, request, j, cmp.Or(s.MaxWait, SafeWait))
}

// await answers a request when j ends, or after limit if that is not 0, and sends
// progress until then. A job that is slow, or left running, is kept for wait.
func (s *session) await(ctx context.Context, request *sdk.CallToolRequest, j *job, limit time.Duration) (*sdk.CallToolResult, error) {
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	ticks := time.Tick(progressInterval)
	for {
		select {
		case <-j.done:
			j.reported.Store(true)
			return newResult(j.stdout.String(), j.stderr.String()+s.jobs.reminders(), j.failed), nil
		case <-ctx.Done():
			s.jobs.keep(j)
			return nil, ctx.Err()
		case <-expired:
			number := s.jobs.keep(j)
			state := fmt.Sprintf(`{"job": %d, "running": true, "seconds": %.0f}`+"\n", number, time.Since(j.started).Seconds())
			return newResult(state, j.stderr.tail()+s.jobs.reminders(), false), nil
		case <-ticks:
			s.jobs.keep(j) // some clients give up without saying so
			if token := request.Params.GetProgressToken(); token != nil {
				progress := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: time.Since(j.started).Seconds(), Message: j.stderr.lastLine()}
				if err := request.Session.NotifyProgress(ctx, progress); err != nil {
					return nil, err
				}
			}
		}
	}
}
