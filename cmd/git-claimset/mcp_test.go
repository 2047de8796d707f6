package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An mcpProject is a clone with a bare remote, and a client of the server in it.
type mcpProject struct {
	*testing.T
	dir     string
	env     []string
	session *sdk.ClientSession
}

// newMCPProject runs a shell script in a new project, and then starts the server
// with further environment variables.
func newMCPProject(t *testing.T, script string, env ...string) *mcpProject {
	t.Parallel()
	home := t.TempDir()
	p := &mcpProject{T: t, dir: home, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}}
	measure, err := filepath.Abs("../demo/measure.sh")
	p.check(err)
	p.sh(`printf %s "$1" >.gitconfig; git init -q --bare remote.git; git init -q project; cd project
		git remote add origin ../remote.git; cp "$2" .; echo 1 >pilot.txt; echo 2 >held-out.txt; git add .; git commit -qm Begin; `+script, gitConfig, measure)
	p.dir = filepath.Join(home, "project")
	p.serve(env)
	return p
}

// serve starts a server, to which later calls go.
func (p *mcpProject) serve(env []string, args ...string) {
	server := exec.Command("git", append([]string{"claimset", "mcp"}, args...)...)
	server.Dir, server.Env, server.Stderr = p.dir, append(env, p.env...), p.Output()
	client := sdk.NewClient(&sdk.Implementation{Name: "Test harness", Version: "1"}, nil)
	session, err := client.Connect(p.Context(), &sdk.CommandTransport{Command: server}, nil)
	p.check(err)
	p.session = session
	p.Cleanup(func() { p.check(session.Close()) })
}

func (p *mcpProject) check(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p *mcpProject) sh(script string, args ...string) string {
	p.Helper()
	sh := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	sh.Dir, sh.Env = p.dir, p.env
	out, err := sh.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// expect calls a tool, and looks for each of wants in its texts and its compact structured result.
func (p *mcpProject) expect(isError bool, tool, arguments string, wants ...string) string {
	p.Helper()
	result, err := p.session.CallTool(p.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	p.check(err)
	var all bytes.Buffer
	p.check(json.NewEncoder(&all).Encode(result.StructuredContent))
	for _, content := range result.Content {
		all.WriteString(content.(*sdk.TextContent).Text)
	}
	if result.IsError != isError {
		p.Fatalf("%s %s: isError is %v\n%s", tool, arguments, result.IsError, &all)
	}
	for _, want := range wants {
		if !strings.Contains(all.String(), want) {
			p.Errorf("%s %s: no %q in\n%s", tool, arguments, want, &all)
		}
	}
	return all.String()
}

func (p *mcpProject) does(tool, arguments string, wants ...string) string {
	p.Helper()
	return p.expect(false, tool, arguments, wants...)
}

func (p *mcpProject) fails(tool, arguments string, wants ...string) {
	p.Helper()
	p.expect(true, tool, arguments, wants...)
}

const mcpAgent = `{"kind": "agent", "name": "Assistant", "model": ["provider|name|1"]}`

func TestMCPCarriesOutTheDemo(t *testing.T) {
	p := newMCPProject(t, "")
	p.does("context", `{}`, `"studies":[]`)
	p.does("setup", `{"study": "deltas", "title": "What git's deltas save"}`, "next: register yourself", "--kind agent")
	p.sh(`git add . && git commit -qm Ignore && git push -q origin main`)
	p.does("actor", mcpAgent, `"id":"AC1"`, `"system":{"name":"Test harness"}`)
	p.does("actor", `{"by": "AC1", "kind": "human", "name": "Researcher", "words": "Call me Researcher."}`, `"id":"AC2"`)
	p.does("question", `{"text": "How much space do deltas save on a slowly changing table?"}`, `"id":"Q1"`)
	p.does("term", `{"term": "delta compression", "kind": "method", "definition": "Storing a version of a file as its difference from another"}`)
	p.does("hypothesis", `{"statement": "Deltas shrink the table's history to under half its size.", "question": "Q1"}`)
	p.does("run", `{"data": ["pilot.txt"], "command": ["sh", "measure.sh", "pilot.txt"]}`, `"label":"exploratory"`, "without deltas: ")
	p.does("plan", `{"hypotheses": ["H1"], "studied": ["TM1"], "framework": "deterministic", "runs": 1, "requires_approval": true,
		"design": "30 versions of a new random table (seed 2)", "analysis": "Compare the sizes of the two packs",
		"quantity": ["whole=pack size without deltas", "deltas=pack size with deltas"],
		"supported": ["deltas < whole / 2"], "not_supported": ["deltas >= whole / 2"]}`, "next: ask a person to approve PL1")
	const test = `{"plan": "PL1", "command": ["sh", "measure.sh", "held-out.txt"]}`
	p.fails("run", test, `"rule":"L23"`)
	p.does("approve", `{"target": "PL1", "on_behalf_of": "AC2", "words": "Yes."}`)
	p.does("run", test, `"label":"confirmatory"`)
	p.does("verdict", `{"plan": "PL1", "record": true}`, `"verdict":"supported"`, `"relayed":true`, `"flags":[]`)
	p.fails("run", test, `"rule":"L16"`)
	p.does("verify", `{"remote": true}`, `"ok":true`)
	if out := p.sh(`git clone -q ../remote.git ../colleague; cd ../colleague; git claimset verify --remote`); !strings.Contains(out, "OK: ") {
		t.Errorf("a colleague's verify printed %s", out)
	}
}

const mcpStudy = `git claimset setup --study s --title T --desk; git claimset actor --kind human --name Researcher; git claimset note N`

func TestMCPNeverWritesAsAPerson(t *testing.T) {
	p := newMCPProject(t, mcpStudy+"; git claimset lab init --lab old --title T; git claimset actor --lab old --kind human --name R", "CLAIMSET_ACTOR=AC1")
	const refused = "cannot write as a person"
	// The environment and the clone's default both name the person.
	p.fails("note", `{"text": "N"}`)
	p.fails("actor", `{"kind": "human", "name": "Another"}`, refused)
	p.does("actor", mcpAgent, `"by":"AC2"`)
	p.does("note", `{"text": "--by=AC1"}`, `"by":"AC2"`, `"text":"--by=AC1"`)

	p.fails("approve", `{"target": "NT1", "by": "AC1"}`, refused)
	p.fails("run", `{"by": "AC1", "command": ["touch", "ran"]}`, refused)
	p.fails("run", `{"command": ["git", "claimset", "approve", "NT1", "--by", "AC1"]}`, refused)
	p.does("approve", `{"target": "NT1", "on_behalf_of": "AC1", "words": "Yes."}`)
	p.fails("run", `{"command": ["git", "claimset", "confirm", "--all", "--by", "AC1"]}`, "only the person confirms")
	p.fails("move", `{"lab": "old", "to": "new", "by": "AC1"}`, refused)
	p.fails("doctor", `{"close": "0123456789ab"}`, "not over MCP")
	p.fails("actor", `{"kind": "human", "name": "Assistant", "supersedes": "AC2"}`, refused)
	for _, verb := range []string{"confirm", "open"} {
		if _, err := p.session.CallTool(t.Context(), &sdk.CallToolParams{Name: verb}); err == nil {
			t.Errorf("%s is a tool", verb)
		}
	}
	if n := p.sh(`test ! -e ran; grep -c '"by":"AC1"' claimset/s/lab/lab.jsonl`); n != "2\n" {
		t.Errorf("the person wrote 2 events, but the log has %s", n)
	}
}

func TestMCPKeepsItsStreamsFromARun(t *testing.T) {
	p := newMCPProject(t, mcpStudy)
	p.does("actor", mcpAgent)
	// On the protocol's streams, cat would wait for ever and the line would end the session.
	p.does("run", `{"command": ["sh", "-c", "cat; echo '{\"jsonrpc\": 0'"]}`, `"exit_status":"success"`, `{"jsonrpc": 0`)
	if text := p.does("run", `{"command": ["seq", "200000"]}`, `"id":"RN2"`, "bytes left out", "\n200000\n", "next: "); len(text) > 24_000 {
		t.Errorf("a talkative run gave %d bytes", len(text))
	}
	p.fails("run", `{"command": ["false"]}`, `"exit_status":"failed"`)
	p.fails("note", `{"text": "N", "refers": ["NT1"]}`, "refers")
}

// abandonRun starts a run, and gives up on the call once its command has started.
// The command ends when the file go exists.
func (p *mcpProject) abandonRun(arguments string) {
	p.Helper()
	p.sh(`rm -f ../started ../go`)
	ctx, cancel := context.WithCancel(p.Context())
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(p.dir, "../started")); err == nil {
				cancel()
			}
		}
	}()
	const command = `"command": ["sh", "-c", "touch ../started; until [ -e ../go ]; do echo waiting; sleep 0.05; done; echo finished"]}`
	if _, err := p.session.CallTool(ctx, &sdk.CallToolParams{Name: "run", Arguments: json.RawMessage("{" + arguments + command)}); err == nil {
		p.Fatal("the call was not cancelled")
	}
}

func TestMCPRunOutlivesItsCall(t *testing.T) {
	p := newMCPProject(t, mcpStudy+`; git add .; git commit -qm Ignore; git claimset question Q; git claimset hypothesis H --question Q1
		git claimset plan --hypotheses H1 --design D --analysis A --framework deterministic --quantity x=x --supported 'x > 0' --not-supported 'x <= 0'`)
	p.does("actor", mcpAgent)
	p.abandonRun(`"plan": "PL1", `)
	p.sh(`touch ../go`)
	p.does("wait", `{}`, `"id":"RN1"`, `"label":"confirmatory"`, `"exit_status":"success"`, "finished")

	p.abandonRun("")
	p.sh(`sleep 0.2`) // for the cancellation to reach the server
	p.does("list", `{}`, "job 2 (run) is still running")
	p.fails("wait", `{"stop": true}`, `"id":"RN2"`, `"exit_status":"cancelled"`)

	// It also outlives the server, and the pipes that it prints to.
	p.abandonRun("")
	p.check(p.session.Close())
	p.sh(`sleep 0.2; touch ../go; for try in $(seq 300); do git -C claimset/s grep -q finished HEAD lab/runs/RN3 && exit; sleep 0.1; done; false`)
	p.serve(nil)
	p.does("show", `{"id": "RN3"}`, `"exit_status":"success"`)
}

func TestMCPCoreToolsAreSmall(t *testing.T) {
	p := newMCPProject(t, mcpStudy)
	p.serve(nil, "--tools", "core")
	listed, err := p.session.ListTools(t.Context(), nil)
	p.check(err)
	declarations, err := json.Marshal(listed)
	p.check(err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	const want = "actor approve context hypothesis list next note plan question run show sync verdict verify wait"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the core tools are %s, want %s", got, want)
	}
	if size := len(declarations) + len(p.session.InitializeResult().Instructions); len(names) > 20 || size >= 20_000 {
		t.Errorf("%d core tools take %d bytes; the limits are 20 and 20,000, so add to rareFlags", len(names), size)
	}
	p.does("actor", mcpAgent, `"notices":"claimset: `)
	p.does("run", `{"command": ["sh", "-c", "echo loss=$((6*7))"]}`, `loss=42\n`)
}
