package harness

import (
	"slices"
	"strings"
)

// noNetwork are the words of git, curl, ssh and Go for a connection that a sandbox may have stopped.
var noNetwork = []string{
	"could not resolve host", "could not resolve proxy", "no such host", "temporary failure in name resolution",
	"network is unreachable", "couldn't connect to server", "could not connect to server",
	"connect tunnel failed", "from proxy after connect",
}

// SandboxAdvice says how the harness of an environment lets a command through
// its sandbox, if trouble, the text of an error, looks like a sandbox's doing
// (§4.6). Otherwise, and outside a harness, it returns "".
func SandboxAdvice(getenv func(string) string, trouble string) string {
	title := Detect(getenv)
	if title == "" {
		return ""
	}
	trouble = strings.ToLower(trouble)
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(trouble, w) })
	}
	forbidden := says("operation not permitted")
	knownOffline := getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1"
	switch {
	case says(noNetwork...) || forbidden && says("connect to host", "dial ") || knownOffline && says("cannot be reached"):
		return networkAdvice(title, knownOffline)
	case says("read-only file system") || (forbidden || says("permission denied")) && says(".git/", `.git\`) && !says("https://", "http://"):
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
