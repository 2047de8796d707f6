package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
)

func init() {
	programs["with-model"] = func() {
		if err := withModel(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

// withModel runs a harness against a scriptedModel, whose address it puts in
// $MODEL_URL. It refuses unless loopback is the only network that is up.
func withModel(scriptFile, requestFile string, command []string) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("a harness runs only in a network namespace with nothing but loopback")
		}
	}
	script, err := os.ReadFile(scriptFile)
	if err != nil {
		return err
	}
	server := httptest.NewServer(scriptedModel{strings.Split(strings.TrimSpace(string(script)), "\n"), requestFile})
	defer server.Close()
	harness := exec.Command(command[0], command[1:]...)
	harness.Env, harness.Stdout, harness.Stderr = append(os.Environ(), "MODEL_URL="+server.URL), os.Stdout, os.Stderr
	return harness.Run()
}

// A scriptedModel serves OpenAI's chat completions. It makes one tool call in each
// turn, and saves the latest request, which holds all that the model was told.
type scriptedModel struct {
	calls       []string // a tool's name, a space, and its arguments
	requestFile string
}

func (m scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Role string }
		Tools    []json.RawMessage
	}
	body, err := io.ReadAll(r.Body)
	if err = errors.Join(err, json.Unmarshal(body, &request)); err == nil && len(request.Tools) > 0 {
		err = os.WriteFile(m.requestFile, body, 0o666)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	turn := 0
	for _, message := range request.Messages {
		if message.Role == "tool" {
			turn++
		}
	}
	choice := `"delta": {"content": "Done."}, "finish_reason": "stop"`
	if len(request.Tools) > 0 && turn < len(m.calls) { // a request without tools asks for a title
		name, arguments, _ := strings.Cut(m.calls[turn], " ")
		choice = fmt.Sprintf(`"delta": {"tool_calls": [{"index": 0, "id": "call%d", "type": "function", "function": {"name": %q, "arguments": %q}}]}, "finish_reason": "tool_calls"`,
			turn, name, arguments)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\": [{\"index\": 0, %s}]}\n\ndata: [DONE]\n\n", choice)
}
