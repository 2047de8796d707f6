package harness

import (
	"slices"
	"strings"
)

// noNetwork lists what git, curl, ssh and Go print when a sandbox may have blocked
// a connection.
var noNetwork = []string{
	"could not resolve host", "could not resolve proxy", "no such host", "temporary failure in name resolution",
	"network is unreachable", "couldn't connect to server", "could not connect to server",
	"connect tunnel failed", "from proxy after connect",
}

// noCredentials lists what git and ssh print when they have nothing to log in with.
var noCredentials = []string{"could not read username", "could not read password", "authentication failed", "permission denied (publickey"}

// SandboxAdvice says how to let a command through the sandbox of the current
// harness, if message holds an error of the system that a sandbox could have
// caused (§4.6). Otherwise, and outside a harness, it returns "".
func SandboxAdvice(getenv func(string) string, message string) string {
	title := Detect(getenv)
	if title == "" {
		return ""
	}
	message = strings.ToLower(message)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(message, w) })
	}
	forbidden := mentions("operation not permitted")
	knownOffline := getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1"
	switch {
	case title == "Gemini CLI" && getenv("GIT_CONFIG_COUNT") != "" && mentions(noCredentials...):
		return "Gemini CLI's shell blanks git's credential.helper and core.sshCommand, so git may lack your credentials\n" +
			"use the claimset MCP tools or a remote that plain ssh reaches, or have the person run git claimset anchor in their own shell"
	case mentions(noNetwork...) || forbidden && mentions("connect to host", "dial ") || knownOffline && mentions("unable to access", "connect to host"):
		return networkAdvice(title, knownOffline)
	case mentions("read-only file system") || (forbidden || mentions("permission denied")) && mentions(".git/", `.git\`) && !mentions("https://", "http://"):
		return "a sandbox of " + title + " may keep .git read-only, and the record is kept there\n" +
			"ask the person to approve running git claimset outside the sandbox; opening the network is not enough"
	}
	return ""
}

func networkAdvice(title string, certain bool) string {
	blocks, remedy := "may be blocking", "allow the host in its settings"
	if certain {
		blocks = "blocks"
	}
	if h, _ := Find(title); h.network != "" {
		remedy = h.network
	}
	return "a sandbox of " + title + " " + blocks + " the network\n" +
		"to let it through, the person can " + remedy + "\n" +
		"or they can push the record from their own shell, with git claimset anchor"
}
