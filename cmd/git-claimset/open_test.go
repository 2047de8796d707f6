package main

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"claimset/cmd/internal/browsertest"
)

// liveProject has two studies. In the first are runs with curves, a figure and a page
// that try to run scripts, a copy of a private source, and a reworded hypothesis.
const liveProject = `
git init -q --bare ../remote.git; git init -q; git remote add origin ../remote.git
cat >train.sh <<'END'
printf 'step,loss\n1,2\n2,1\n3,%s\n' "$2" >"$CLAIMSET_RUN_DIR/curve.csv"
echo "trained <img src=x onerror=ran=true> at $2"
cd "$CLAIMSET_RUN_DIR"
echo '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="80"><script>top.ran = true</script><path d="M10 70 230 10" stroke="teal"/></svg>' >'fit 1#.svg'
echo '<script>top.ran = true</script>' >report.html
END
cat >slow.sh <<'END'
mkdir -p "$CLAIMSET_RUN_DIR/series/step"
echo step,loss >"$CLAIMSET_RUN_DIR/series/step/log.csv"
while read -r line; do echo "$line" >>"$CLAIMSET_RUN_DIR/series/step/log.csv"; echo "logged $line"; done
END
git claimset setup --study other --title 'Another study'
git claimset setup --study s --title 'Tuning <b>it</b>'
git add -A; git commit -qm Begin; git push -q origin main
export CLAIMSET_STUDY=s
git claimset actor --kind agent --name Bot --model 'a|b|1'
git claimset actor --kind human --name Ada
git claimset term loss --better lower
for lr in 0.3 0.1 0.2; do git claimset run --series '{run_dir}/curve.csv' -- sh train.sh --lr $lr; done
git claimset question 'Does it learn?'
git claimset hypothesis 'The loss falls below 1.' --question Q1
plan='git claimset plan --hypotheses H1 --design d --analysis a --framework deterministic --quantity x=loss --supported x<1 --not-supported x>=1'
$plan
git claimset run --plan PL1 --series '{run_dir}/curve.csv' -- sh train.sh --lr 0.4
git claimset verdict PL1 --record
git claimset hypothesis 'Every model converges at once.' --question Q1 --supersedes H1
$plan --requires-approval --by AC1
echo 'The patient in bed 4' >../interview.txt
git claimset capture ../interview.txt --private --own
git claimset run -- sh -c 'cp ../interview.txt "$CLAIMSET_RUN_DIR/copy.txt"; cat ../interview.txt'
`

// A liveView is git claimset open, serving a project of the test's own.
type liveView struct {
	dir, url string
	env      []string
}

func (v *liveView) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = v.dir, v.env
	return cmd
}

func (v *liveView) sh(t *testing.T, script string) string {
	t.Helper()
	out, err := v.command(script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startLiveView(t *testing.T) *liveView {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	home := t.TempDir()
	browser := filepath.Join(home, "browser")
	v := &liveView{dir: filepath.Join(home, "project"), env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "BROWSER=" + browser}}
	noError(t, os.Mkdir(v.dir, 0o777))
	noError(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666))
	noError(t, os.WriteFile(browser, []byte("#!/bin/sh\ntouch \"$0.opened\"\n"), 0o777))
	v.sh(t, liveProject)

	server := v.command("exec git-claimset open")
	out, err := server.StdoutPipe()
	noError(t, err)
	noError(t, server.Start())
	t.Cleanup(func() {
		noError(t, server.Process.Signal(os.Interrupt))
		noError(t, server.Wait())
		if _, err := os.Stat(browser + ".opened"); err == nil {
			t.Error("a browser was opened, although there is no terminal")
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	noError(t, err)
	if v.url = strings.TrimSpace(line); !strings.HasPrefix(v.url, "http://127.0.0.1:") {
		t.Fatalf("it serves at %s", v.url)
	}
	return v
}

// ask sends a request to the view's own port, whatever the Host header says.
func (v *liveView) ask(t *testing.T, method, address, host string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	noError(t, err)
	request.Host = host
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	noError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	noError(t, err)
	return response, string(body)
}

// files returns the size and time of everything in the project and its remote.
func (v *liveView) files(t *testing.T) map[string]string {
	all := map[string]string{}
	noError(t, filepath.WalkDir(filepath.Dir(v.dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			all[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

func TestOpen(t *testing.T) {
	t.Parallel()
	v := startLiveView(t)
	t.Run("guards", v.testGuards)
	t.Run("in Chromium", v.testInChromium)
	t.Run("it only reads", v.testOnlyReads)
}

func (v *liveView) testGuards(t *testing.T) {
	address, err := url.Parse(v.url)
	noError(t, err)
	origin, s := "http://"+address.Host, v.url+"study/s/"
	for _, c := range []struct {
		method, address, host string
		status                int
		says                  string
	}{
		{"GET", v.url, "localhost:8600", 200, "Inbox"},
		{"GET", v.url, "example.org", 403, "only to the names"},
		{"GET", v.url, "127.0.0.1.example.org:" + address.Port(), 403, "only to the names"},
		{"GET", origin + "/", "", 403, "whole address"},
		{"GET", origin + "/study/s/runs", "", 403, "whole address"},
		{"GET", v.url[:len(v.url)-2] + "/", "", 403, "whole address"},
		{"POST", s + "runs", "", 405, ""},
		{"GET", v.url + "study/none/", "", 404, "no study none"},
		{"GET", v.url + "study/..%2Fs/", "", 404, "no study"},
		{"GET", s + "runs/RN99", "", 404, "RN99"},
		{"GET", s + "runs/PL1", "", 404, "not a run"},
		{"GET", s + "runs?sort=los", "", 400, "loss"},
		{"GET", s + "runs?page=99", "", 200, "5 rows"},
		{"GET", s + "compare", "", 400, "no run is selected"},
		{"GET", s + "compare?run=RN1&run=RN99", "", 404, "RN99"},
		{"GET", s + "runs/RN1/stdout.txt", "", 200, "trained <img"},
		{"GET", s + "runs/RN1/..%2F..%2Flab.jsonl", "", 404, "no output"},
		{"GET", s + "runs/RN5", "", 200, "copy of a private source"},
		{"GET", s + "runs/RN5/copy.txt", "", 404, "copy of a private source"},
		{"GET", s + "runs/RN5/stdout.txt", "", 404, "copy of a private source"},
	} {
		response, body := v.ask(t, c.method, c.address, c.host)
		if response.StatusCode != c.status || !strings.Contains(body, c.says) || strings.Contains(body, "bed 4") || c.status == 403 && strings.Contains(body, address.Path) {
			t.Errorf("%+v: %s\n%q", c, response.Status, body)
		}
	}

	for name, mediaType := range map[string]string{"report.html": "text/plain; charset=utf-8", "fit%201%23.svg": "image/svg+xml"} {
		response, _ := v.ask(t, "GET", s+"runs/RN1/"+name, "")
		if h := response.Header; h.Get("Content-Type") != mediaType || h.Get("X-Content-Type-Options") != "nosniff" || !strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox;") {
			t.Errorf("%s is sent with %v", name, h)
		}
	}

	// A file is served only while it is what the run wrote.
	v.sh(t, `cd claimset/s/lab/runs/RN3; mv report.html "$HOME/kept"; ln -s "$HOME/interview.txt" report.html`)
	defer v.sh(t, `mv "$HOME/kept" claimset/s/lab/runs/RN3/report.html`)
	if response, body := v.ask(t, "GET", s+"runs/RN3/report.html", ""); response.StatusCode != 404 || strings.Contains(body, "bed 4") {
		t.Errorf("a link gives %s\n%s", response.Status, body)
	}

	for script, want := range map[string]string{
		"git claimset open --port " + address.Port(): "cannot listen on port " + address.Port(),
		"git claimset open --port 70000":             "--port takes",
		"git claimset open --study none":             "none",
	} {
		if out := v.sh(t, "! "+script); !strings.Contains(out, want) {
			t.Errorf("%s says %s", script, out)
		}
	}
}

// testOnlyReads leaves a killed run, which any command that writes would record and push.
func (v *liveView) testOnlyReads(t *testing.T) {
	v.sh(t, `! git-claimset run --study s -- sh -c 'kill -9 $PPID'`)
	before := v.files(t)
	for _, path := range []string{"", "version", "study/other/", "study/s/", "study/s/runs", "study/s/runs/RN1", "study/s/compare?run=RN1&run=RN4"} {
		response, body := v.ask(t, "GET", v.url+path, "")
		if response.StatusCode != 200 || path == "" && !strings.Contains(body, "not recorded yet") {
			t.Errorf("%s gives %s\n%s", path, response.Status, body)
		}
	}
	after := v.files(t)
	maps.DeleteFunc(after, func(path, state string) bool { return before[path] == state })
	if len(after) > 0 {
		t.Errorf("these have changed: %s", slices.Sorted(maps.Keys(after)))
	}
}

func (v *liveView) testInChromium(t *testing.T) {
	b, s := browsertest.Open(t), v.url+"study/s/"
	press := func(selector string) { b.Load(func() { b.Click(selector) }) }
	const order = `[...document.querySelectorAll("tbody a.id")].map(e => e.textContent).join()`
	view := func(name string, arrive func(), check func()) {
		b.Run(name, func(*testing.T) {
			arrive()
			b.InEveryMode(func(browsertest.Mode) {
				check()
				b.Expect("no output has run", `!window.ran && document.scripts.length == 1`)
			})
		})
	}
	b.LiftPolicy(true)

	view("inbox", func() { b.Visit(v.url) }, func() {
		b.Shows("#waiting", `s PL2 approve .* git claimset approve PL2`)
		b.Shows("#studies", `other Another study .* s Tuning <b>it</b> Runs: 1 confirmatory, 4 exploratory`)
		b.Shows("#new", `H1 .*supported`)
	})
	view("answer", func() { press(`#studies a[href$="/s/"]`) }, func() {
		b.Shows("#H1", `^H1 supported hypothesis since reworded The loss falls below 1.*Serious, claim changed`)
		b.Expect("the next steps have commands", `/git claimset approve .*PL2/.test(document.querySelector(".steps").textContent)`)
	})
	view("run", func() { press(`#H1 a[href$="runs/RN4"]`) }, func() {
		b.Shows("main", `^RN4 confirmatory Command sh train.sh --lr 0.4 Commit [0-9a-f]{40} `, `stdout.txt trained <img src=x onerror=ran=true> at 0.4`, `git claimset reproduce RN4 --study s`)
		b.Expect("its figure and its curve are drawn", `document.images[0].naturalWidth == 240 && document.querySelectorAll("polyline").length == 1`)
	})
	view("table", func() { press(`.top a[href$="/runs"]`) }, func() {
		b.Expect("the latest is first", order+` == "RN5,RN4,RN3,RN2,RN1"`)
		b.Shows("tbody", `RN2 0.1 0.1 best`)
	})
	b.Run("sorting and filtering", func(*testing.T) {
		press(`th a[href$="sort=loss"]`)
		b.Expect("the best is first", order+` == "RN2,RN3,RN1,RN4,RN5"`)
		press(`th[aria-sort=ascending] a`)
		b.Expect("the order is turned round", order+` == "RN4,RN1,RN3,RN2,RN5"`)
		browsertest.Eval[string](b, `document.querySelector("[name=where]").value = "lr<0.35"`)
		press(".filter button")
		b.Reload()
		b.Expect("the address holds the filter", order+` == "RN2,RN3,RN1"`)
		b.Shows(".command", `^git claimset runs --where 'lr<0.35' --sort loss --study s$`)
	})
	view("side by side", func() {
		b.Click(`[value=RN2]`)
		b.Click(`[value=RN1]`)
		press("#compare")
	}, func() {
		b.Shows("main", `git claimset diff RN2 RN1`, `RN2 RN1 Results loss 0.1 0.3 \+0.2, worse Parameters lr 0.1 0.3 `, `No difference in: data`)
		b.Expect("both curves are drawn", `document.querySelectorAll("polyline").length == 2`)
	})
	view("several", func() { b.Visit(s + "compare?run=RN1&run=RN2&run=RN3") }, func() {
		b.Expect("each has a row and a curve", order+` == "RN1,RN2,RN3" && document.querySelectorAll("polyline").length == 3`)
	})
	view("mistake", func() { b.Visit(s + "runs?where=lr") }, func() { b.Shows("main .caution", `lr`) })

	// From here on the policies are in force: the view's script must work under them.
	b.LiftPolicy(false)
	b.Run("outputs run nothing", func(*testing.T) {
		for _, name := range []string{"report.html", "fit%201%23.svg"} {
			b.Visit(s + "runs/RN1/" + name)
			b.Expect(name+" is there, and has not run", `!window.ran && document.documentElement.textContent.includes("top.ran")`)
		}
	})
	b.Run("in progress", func(t *testing.T) {
		b.Visit(s + "runs")
		run := v.command("exec git-claimset run --study s -- sh slow.sh")
		steps, err := run.StdinPipe()
		noError(t, err)
		noError(t, run.Start())
		defer func() {
			_ = steps.Close() // it is closed already unless the test failed
			noError(t, run.Wait())
		}()
		b.Await("the table announces the run", `document.readyState == "complete" && document.querySelector(".in-progress .testing")`)
		press(".in-progress a")
		browsertest.Eval[bool](b, `window.same = true`)
		_, err = io.WriteString(steps, "1,3\n2,2\n")
		noError(t, err)
		b.Await("the curve appears", `document.querySelector("polyline")?.points.length == 2`)
		_, err = io.WriteString(steps, "3,1\n")
		noError(t, err)
		b.Await("the curve and the log grow in place", `window.same && document.querySelector("polyline").points.length == 3 && document.body.innerText.includes("logged 3,1")`)
		b.InEveryMode(func(browsertest.Mode) {
			b.Shows("main", `^In progress Command sh slow.sh `, `git claimset tail \w+ --study s`)
		})
		noError(t, steps.Close())
		b.Await("its end is shown", `document.querySelector("h1").textContent == "The run has ended"`)
	})
	for _, address := range b.Requests {
		if !strings.HasPrefix(address, v.url) && !strings.HasPrefix(address, "data:") && !strings.HasSuffix(address, "/favicon.ico") {
			t.Errorf("the browser asked for %s", address)
		}
	}
}
