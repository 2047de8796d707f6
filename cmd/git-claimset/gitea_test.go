//go:build unix

package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["gitea"] = gitea }

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
[repository]
ROOT = repositories
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// gitea serves one empty repository on loopback until the script ends, with the
// hook installed as an administrator would. It sets $GITEA_URL, which holds a
// token, and $GITEA_REPO, the bare repository.
func gitea(ts *testscript.TestScript, _ bool, _ []string) {
	host := newGiteaHost(ts)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	address := listener.Addr().(*net.TCPAddr)
	ts.Check(listener.Close())
	host.write("app.ini", fmt.Appendf(nil, giteaConfig, address.Port))

	host.run("gitea", "migrate")
	created := host.run("gitea", "admin", "user", "create", "--username", "researcher", "--email", "researcher@example.org",
		"--random-password", "--must-change-password=false", "--access-token")
	_, token, _ := strings.Cut(created, "Access token was successfully created... ")
	token, _, _ = strings.Cut(token, "\n")
	site := fmt.Sprintf("http://researcher:%s@%s", token, address)

	server := host.command("gitea", "web")
	var log strings.Builder
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, time.Second
	ts.Check(server.Start())
	ts.Defer(func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it was killed
		ts.Logf("%s", &log)
	})
	createRepository(ts, site)

	repository := filepath.Join(host.dir, "repositories", "researcher", "project.git")
	host.run("git-claimset", "hooks", "install", "--server", repository)
	ts.Setenv("GITEA_URL", site+"/researcher/project.git")
	ts.Setenv("GITEA_REPO", repository)
}

// createRepository waits for the server to come up.
func createRepository(ts *testscript.TestScript, site string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		response, err := http.Post(site+"/api/v1/user/repos", "application/json", strings.NewReader(`{"name": "project", "private": true}`))
		if err != nil && time.Now().Before(deadline) {
			continue
		}
		ts.Check(err)
		ts.Check(response.Body.Close())
		if response.StatusCode != http.StatusCreated {
			ts.Fatalf("creating the repository: %s", response.Status)
		}
		return
	}
}

// A giteaHost is the server's account and folder. Gitea does not run as root, so
// under root it is nobody's, with copies of the programs where nobody can reach them.
type giteaHost struct {
	ts   *testscript.TestScript
	dir  string
	user *syscall.Credential
}

func newGiteaHost(ts *testscript.TestScript) *giteaHost {
	dir, err := os.MkdirTemp("", "claimset-gitea-")
	ts.Check(err)
	ts.Defer(func() { ts.Check(os.RemoveAll(dir)) })
	h := &giteaHost{ts: ts, dir: dir}
	if os.Geteuid() == 0 {
		const nobody = 65534
		h.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	h.own(dir)
	for _, program := range []string{"gitea", "git-claimset"} {
		path, err := exec.LookPath(program)
		ts.Check(err)
		ts.Check(ts.Exec("cp", path, dir))
		h.own(filepath.Join(dir, program))
	}
	return h
}

func (h *giteaHost) own(path string) {
	if h.user != nil {
		h.ts.Check(os.Chown(path, int(h.user.Uid), int(h.user.Gid)))
	}
}

func (h *giteaHost) write(name string, data []byte) {
	h.ts.Check(os.WriteFile(filepath.Join(h.dir, name), data, 0o600))
	h.own(filepath.Join(h.dir, name))
}

func (h *giteaHost) command(program string, args ...string) *exec.Cmd {
	if program == "gitea" {
		args = append([]string{"--work-path", h.dir, "--config", filepath.Join(h.dir, "app.ini")}, args...)
	}
	cmd := exec.Command(filepath.Join(h.dir, program), args...)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.user}
	return cmd
}

func (h *giteaHost) run(program string, args ...string) string {
	out, err := h.command(program, args...).CombinedOutput()
	if err != nil {
		h.ts.Fatalf("%s %s: %v\n%s", program, args[0], err, out)
	}
	return string(out)
}
