package gitrepo

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	format "github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/multidim-go/multidim/internal/text"
)

// config holds the last value of each of the user's git settings.
type config map[string]string

func (c config) isTrue(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c[key]))
}

func (r *Repo) config() (config, error) {
	if !HasGit() {
		return r.configFromFiles(), nil
	}
	out, err := r.run(call{args: []string{"config", "--null", "--list"}})
	c := config{}
	for _, entry := range fields(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if c[key] = value; !hasValue {
			c[key] = "true"
		}
	}
	return c, err
}

func xdgGitDir() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
}

// configFromFiles reads the user's and the repository's files, without their includes.
func (r *Repo) configFromFiles() config {
	home, _ := os.UserHomeDir()
	c := config{}
	for _, name := range []string{
		filepath.Join(xdgGitDir(), "config"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(r.commonDir, "config"), filepath.Join(r.gitDir, "config.worktree"),
	} {
		data, _ := os.ReadFile(name)
		file := format.New()
		_ = format.NewDecoder(bytes.NewReader(data)).Decode(file) // what was read before a fault still counts
		for _, section := range file.Sections {
			for _, option := range section.Options {
				c[strings.ToLower(section.Name+"."+option.Key)] = option.Value
			}
		}
	}
	return c
}

// signature returns the "author" or the "committer" as git would, but a neutral
// one where git would guess from the host's name or give up.
func (c config) signature(role string) object.Signature {
	env := func(what string) string { return os.Getenv("GIT_" + strings.ToUpper(role) + "_" + what) }
	clean := func(s string) string { return text.OneLine(strings.NewReplacer("<", "", ">", "").Replace(s)) }
	s := object.Signature{
		Name:  cmp.Or(clean(cmp.Or(env("NAME"), c[role+".name"], c["user.name"])), "multidim"),
		Email: cmp.Or(clean(cmp.Or(env("EMAIL"), c[role+".email"], c["user.email"], os.Getenv("EMAIL"))), "multidim@localhost"),
		When:  time.Now(),
	}
	seconds, _, _ := strings.Cut(strings.TrimPrefix(env("DATE"), "@"), " ")
	if when, err := time.Parse(time.RFC3339, env("DATE")); err == nil {
		s.When = when
	} else if n, err := strconv.ParseInt(seconds, 10, 64); err == nil && n > 99_999_999 {
		s.When = time.Unix(n, 0).UTC()
	}
	return s
}

// identity passes the same people to git, for the reflog and for signing.
func (c config) identity() []string {
	author, committer := c.signature("author"), c.signature("committer")
	return []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email,
		"GIT_COMMITTER_NAME=" + committer.Name, "GIT_COMMITTER_EMAIL=" + committer.Email}
}
