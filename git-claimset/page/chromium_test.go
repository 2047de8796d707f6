package page_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// A tab is a tab of a headless Chromium, driven by the DevTools protocol over a
// pair of pipes.
type tab struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	calls   int
	// requests holds the URL of each request that the tab has begun.
	requests []string
}

type params map[string]any

func openTab(t *testing.T) *tab {
	program, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs chromium, on Unix")
	}
	theirIn, in, err := os.Pipe()
	check(t, err)
	out, theirOut, err := os.Pipe()
	check(t, err)
	check(t, out.SetDeadline(time.Now().Add(3*time.Minute)))
	home := t.TempDir()
	// Chromium's sandbox cannot start as root, which is what CI often is.
	chromium := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+home)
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

	b := &tab{t: t, in: in, out: bufio.NewReader(out)}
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
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b *tab) receive() message {
	text, err := b.out.ReadBytes(0)
	check(b.t, err)
	var m message
	check(b.t, json.Unmarshal(text[:len(text)-1], &m))
	if m.Method == "Network.requestWillBeSent" {
		b.requests = append(b.requests, m.Params.Request.URL)
	}
	return m
}

func (b *tab) call(method string, p params) reply {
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
	if m.Error != nil || m.Result.ExceptionDetails != nil {
		b.t.Fatalf("%s %v: %s%s", method, p, m.Error, m.Result.ExceptionDetails)
	}
	return m.Result
}

// visit opens a URL, and waits until it has loaded.
func (b *tab) visit(url string) {
	b.call("Page.navigate", params{"url": url})
	for !eval[bool](b, `location.protocol == "file:" && document.readyState == "complete"`) {
		time.Sleep(20 * time.Millisecond)
	}
}

// eval returns the value of a JavaScript expression in the tab.
func eval[T any](b *tab, expression string) (value T) {
	b.t.Helper()
	r := b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true})
	check(b.t, json.Unmarshal(r.Result.Value, &value))
	return value
}

// click presses the mouse on the first element that a selector matches.
func (b *tab) click(selector string) {
	b.t.Helper()
	at := eval[struct{ X, Y float64 }](b, `{
		const e = document.querySelector('`+selector+`');
		e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getBoundingClientRect();
		({x: box.x + box.width / 2, y: box.y + box.height / 2})
	}`)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
}
