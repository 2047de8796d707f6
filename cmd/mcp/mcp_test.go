//go:build unix

package mcp

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// slowProgram prints a line, and ends once a file beside it exists.
const slowProgram = `#!/bin/sh
trap 'echo interrupted >&2; exit 130' INT
echo "step 1" >&2
until [ -e "$0.go" ]; do sleep 0.02; done
echo '{"n": 1.0}'
`

// A client is connected to a server whose one tool, run, is slowProgram.
type client struct {
	*testing.T
	program  string
	session  *sdk.ClientSession
	progress chan string
}

func connect(t *testing.T, maxWait time.Duration) *client {
	c := &client{T: t, program: filepath.Join(t.TempDir(), "program"), progress: make(chan string, 100)}
	c.check(os.WriteFile(c.program, []byte(slowProgram), 0o755))
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() {
		served <- Server{Program: c.program, Tools: []Tool{{Command: "run"}}, MaxWait: maxWait}.Serve(context.Background(), theirs, theirs)
	}()
	options := &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { c.progress <- r.Params.Message }}
	var err error
	c.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), &sdk.IOTransport{Reader: ours, Writer: ours}, nil)
	c.check(err)
	t.Cleanup(func() { c.check(c.session.Close()); c.check(<-served) })
	return c
}

func (c *client) check(err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

func (c *client) finish() { c.check(os.WriteFile(c.program+".go", nil, 0o666)) }

// expect calls a tool, and looks for each of wants in the text blocks.
func (c *client) expect(isError bool, tool, arguments string, wants ...string) {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	c.check(err)
	var text strings.Builder
	for _, content := range result.Content {
		text.WriteString(content.(*sdk.TextContent).Text)
	}
	for _, want := range wants {
		if result.IsError != isError || !strings.Contains(text.String(), want) {
			c.Errorf("%s %s: isError is %t; want %t and %q in\n%s", tool, arguments, result.IsError, isError, want, &text)
		}
	}
}

func TestACancelledCallGoesOn(t *testing.T) {
	c := connect(t, 0)
	c.expect(true, "wait", `{}`, "no call to wait for")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for <-c.progress != "step 1" {
		}
	}()
	call := &sdk.CallToolParams{Name: "run", Meta: sdk.Meta{"progressToken": "t"}}
	if _, err := c.session.CallTool(ctx, call); err == nil {
		t.Fatal("the call was not cancelled")
	}
	c.finish()
	c.expect(false, "wait", `{}`, `{"n": 1.0}`, "step 1")
	c.expect(false, "wait", `{"job": 1}`, `{"n": 1.0}`)
	c.expect(true, "wait", `{"job": 2}`, "there is no job 2")
}

func TestALongCallAnswersInTime(t *testing.T) {
	c := connect(t, 500*time.Millisecond)
	c.expect(false, "run", `{}`, `"job": 1, "running": true`, "job 1 (run) is still running")
	c.expect(false, "run", `{}`, `"job": 2`, "job 1 (run) is still running")
	c.expect(false, "wait", `{}`, `"job": 1`, "step 1")
	c.expect(true, "wait", `{"job": 2, "stop": true}`, "interrupted", "job 1 (run) is still running")
	c.finish()
	c.expect(false, "wait", `{}`, `{"n": 1.0}`)
}

func TestStructuredContentHoldsTheNotices(t *testing.T) {
	for _, c := range []struct{ stdout, stderr, want string }{
		{`{"n": 1.0}`, "a \"b\"\n", `{"notices":"a \"b\"\n","n": 1.0}`},
		{"{\n}\n", "a", "{\"notices\":\"a\"\n}\n"},
		{`{"n": 1}`, "", `{"n": 1}`},
		{`[1]`, "a", ""},
		{`{"cut`, "a", ""},
	} {
		if got, _ := newResult(c.stdout, c.stderr, false).StructuredContent.(json.RawMessage); string(got) != c.want {
			t.Errorf("%q and %q give %q, want %q", c.stdout, c.stderr, got, c.want)
		}
	}
}
