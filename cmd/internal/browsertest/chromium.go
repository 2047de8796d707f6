// Package browsertest drives a headless Chromium, for tests of the page and the live view.
package browsertest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A Tab is a tab of a headless Chromium, driven by the DevTools protocol over a
// pair of pipes.
type Tab struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	calls   int
	// Requests holds the URL of each request that the tab has begun.
	Requests []string
}

type params map[string]any

// Open starts a browser that can reach only files and 127.0.0.1, and ends it with
// the test. It skips the test if there is no Chromium.
func Open(t *testing.T) *Tab {
	program, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs chromium, on Unix")
	}
	theirIn, in, err := os.Pipe()
	check(t, err)
	out, theirOut, err := os.Pipe()
	check(t, err)
	check(t, out.SetDeadline(time.Now().Add(8*time.Minute)))
	home := t.TempDir()
	// Chromium's sandbox cannot start as root, which is what CI often is.
	chromium := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
		"--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+home)
	chromium.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	chromium.ExtraFiles = []*os.File{theirIn, theirOut}
	// Wait then also waits for the children that inherit this stream, and still write to home.
	var log bytes.Buffer
	chromium.Stderr = &log
	check(t, chromium.Start())
	check(t, theirIn.Close())
	check(t, theirOut.Close())
	t.Cleanup(func() {
		check(t, in.Close()) // on which it exits
		check(t, chromium.Wait())
		check(t, out.Close())
		if t.Failed() {
			t.Logf("%.2000s", &log)
		}
	})

	b := &Tab{t: t, in: in, out: bufio.NewReader(out)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	b.call("Network.enable", nil)
	b.call("Page.enable", nil)
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type message struct {
	ID     int
	Method string
	Params struct{ Request struct{ URL string } }
	Error  json.RawMessage
	Result reply
}

type reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b *Tab) receive() message {
	text, err := b.out.ReadBytes(0)
	check(b.t, err)
	var m message
	check(b.t, json.Unmarshal(text[:len(text)-1], &m))
	if m.Method == "Network.requestWillBeSent" {
		b.Requests = append(b.Requests, m.Params.Request.URL)
	}
	return m
}

func (b *Tab) call(method string, p params) reply {
	b.t.Helper()
	m := b.send(method, p)
	if m.Error != nil || m.Result.ExceptionDetails != nil {
		b.t.Fatalf("%s %v: %s%s", method, p, m.Error, m.Result.ExceptionDetails)
	}
	return m.Result
}

func (b *Tab) send(method string, p params) message {
	b.t.Helper()
	b.calls++
	text, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{b.calls, method, p, b.session})
	check(b.t, err)
	_, err = b.in.Write(append(text, 0))
	check(b.t, err)
	m := b.receive()
	for m.ID != b.calls {
		m = b.receive()
	}
	return m
}

// Run runs a subtest in the same tab.
func (b *Tab) Run(name string, test func(t *testing.T)) {
	parent := b.t
	parent.Run(name, func(t *testing.T) {
		b.t = t
		defer func() { b.t = parent }()
		test(t)
	})
}

// LiftPolicy makes the browser ignore a page's Content-Security-Policy, which would
// hide a mistake in its escaping.
func (b *Tab) LiftPolicy(lifted bool) { b.call("Page.setBypassCSP", params{"enabled": lifted}) }

// Visit opens a URL in a new document, and waits until it has loaded.
func (b *Tab) Visit(url string) {
	b.t.Helper()
	b.Load(func() { b.call("Page.navigate", params{"url": url}) })
}

// Reload loads the document again.
func (b *Tab) Reload() {
	b.t.Helper()
	b.Load(func() { b.call("Page.reload", nil) })
}

// Load calls begin, and waits until another document has loaded.
func (b *Tab) Load(begin func()) {
	b.t.Helper()
	Eval[bool](b, `window.old = true`)
	begin()
	b.Await("a new document", `!window.old && document.readyState == "complete"`)
}

// Expect reports an error unless a JavaScript expression is true.
func (b *Tab) Expect(what, expression string) {
	b.t.Helper()
	if !Eval[bool](b, expression) {
		b.t.Errorf("%s: false: %s", what, expression)
	}
}

// Await waits until an expression is true. The document may change meanwhile.
func (b *Tab) Await(what, expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if m := b.send("Runtime.evaluate", params{"expression": "Boolean(" + expression + ")"}); string(m.Result.Result.Value) == "true" {
			return
		}
	}
	b.t.Fatalf("%s: never true: %s", what, expression)
}

// Shows reports an error unless the text that can be seen in the first element that
// a selector matches, with its white space collapsed, matches each pattern.
func (b *Tab) Shows(selector string, patterns ...string) {
	b.t.Helper()
	text := b.Text(selector)
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			b.t.Errorf("nothing matches %s in %s: %.2000s", pattern, selector, text)
		}
	}
}

// Text returns the text that can be seen in the first element that a selector matches.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(Eval[string](b, `{ const e = document.querySelector('`+selector+`'); e.innerText ?? e.textContent }`)), " ")
}

// Eval returns the value of a JavaScript expression in the tab.
func Eval[T any](b *Tab, expression string) (value T) {
	b.t.Helper()
	r := b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true})
	check(b.t, json.Unmarshal(r.Result.Value, &value))
	return value
}

// Click presses the mouse on the first element that a selector matches.
func (b *Tab) Click(selector string) {
	b.t.Helper()
	at := Eval[struct{ X, Y float64 }](b, `{
		const e = document.querySelector('`+selector+`');
		e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getClientRects()[0];
		({x: box.x + box.width / 2, y: box.y + box.height / 2})
	}`)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
}
