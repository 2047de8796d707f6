package pagecmd

import (
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/live"
	"claimset/git-claimset/lab"
)

// Open is git claimset open.
var Open = &command.Verb{
	Name: "open", Access: command.Reads,
	Summary: "watch the studies and their runs in a browser",
	Help: `Serves the inbox, each study's answer and concerns, the table of runs, runs side by
side, and each run's curves, logs and figures, until you press Ctrl-C. The views follow
the record as it changes. They change nothing, and show the command for each action.

It prints its address, and at a terminal also opens it with $BROWSER or else the
system's browser. It listens on this machine only. The address holds a secret that is
new each time, and whoever has it can read the studies.`,
	Example: `git claimset open
git claimset open --port 8600 --no-browser`,
	Declare: func(f *command.Flags) command.Action {
		var port int
		var noBrowser bool
		f.IntVar(&port, "port", 0, "listen on this `PORT`, for example to forward it with ssh -L; else on any free one")
		f.Switch(&noBrowser, "no-browser", "only print the address")
		return func(c *command.Call) error {
			if port < 0 || port > math.MaxUint16 {
				return app.Usagef("--port takes a number from 1 to %d", math.MaxUint16)
			}
			return serve(c, port, !noBrowser && command.Terminal(c.Stdout) != nil)
		}
	},
}

func serve(c *command.Call, port int, inBrowser bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := live.Listen(c.Session(), port)
	if err != nil {
		return err
	}
	c.Print(struct {
		URL string `json:"url"`
	}{server.URL()}, func() { c.Linef("%s", server.URL()) })
	c.Say(lab.Info, "serving until Ctrl-C")
	if inBrowser {
		go func() { // some browsers return only when they are closed
			if err := browse(server.URL()); err != nil {
				c.Say(lab.Info, "no browser was opened (%v); open the address yourself", err)
			}
		}()
	}
	return server.Serve(ctx)
}

func browse(url string) error {
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		return exec.Command(browser, url).Run()
	case runtime.GOOS == "darwin":
		return exec.Command("open", url).Run()
	case runtime.GOOS == "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url).Run()
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display")
	}
	return exec.Command("xdg-open", url).Run()
}
