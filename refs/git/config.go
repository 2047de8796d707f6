package git

import (
	"slices"
	"strconv"
	"strings"
)

// Config returns the value of a key, or "". The key's section and name are in
// lower case.
func (r *Repo) Config(key string) string { return r.settings()[key] }

func readConfig(list *command) (map[string]string, error) {
	settings := map[string]string{}
	entries, err := list.Fields()
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "\n")
		if settings[name] = value; !hasValue {
			settings[name] = "true"
		}
	}
	return settings, err
}

// isBlank reports whether a key is set, but to the empty string.
func (r *Repo) isBlank(key string) bool {
	value, set := r.settings()[key]
	return set && value == ""
}

// Enabled reports whether a boolean key is set to true.
func (r *Repo) Enabled(key string) bool {
	value := strings.ToLower(r.Config(key))
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, value)
}

// Number returns the value of an integer key, which may end in k, m or g.
func (r *Repo) Number(key string, fallback int64) (int64, error) {
	if r.Config(key) == "" {
		return fallback, nil
	}
	text, err := r.command("config", "--type=int", key).Text()
	if err != nil {
		return fallback, err
	}
	return strconv.ParseInt(text, 10, 64)
}

// SetConfig sets a key in the repository's own configuration.
func (r *Repo) SetConfig(key, value string) error {
	if r.Config(key) == value {
		return nil
	}
	if err := r.command("config", "--local", "--", key, value).Run(); err != nil {
		return err
	}
	r.settings()[key] = value
	return nil
}

// Remotes returns the names of the remotes, in order.
func (r *Repo) Remotes() []string {
	var names []string
	for key := range r.settings() {
		if rest, isRemote := strings.CutPrefix(key, "remote."); isRemote && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// RemoteURL returns the address of a remote, or "" if there is no such remote.
func (r *Repo) RemoteURL(remote string) string { return r.Config("remote." + remote + ".url") }
