package gitrepo

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	format "github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// config holds the last value of each of the user's git settings.
type config map[string]string

func (c config) isTrue(key string) bool {
	value := strings.ToLower(c[key])
	number, _ := strconv.ParseInt(strings.TrimRight(value, "kmg"), 0, 64) // git takes any number but 0 for true
	return number != 0 || slices.Contains([]string{"true", "yes", "on"}, value)
}

func (r *Repo) config() (config, error) {
	if !HasGit() {
		return r.configFromFiles(), nil
	}
	out, err := r.run(call{args: []string{"config", "--null", "--list"}})
	c := config{}
	for _, entry := range fields(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		c[key] = value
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
			for _, named := range section.Subsections {
				for _, option := range named.Options {
					c[strings.ToLower(section.Name)+"."+named.Name+"."+strings.ToLower(option.Key)] = option.Value
				}
			}
		}
	}
	return c
}

// given returns the "name" or "email" that the user has set for the "author" or the "committer".
func (c config) given(role, field string) string {
	value := cmp.Or(os.Getenv(strings.ToUpper("git_"+role+"_"+field)), c[role+"."+field], c["user."+field])
	return withoutBrackets(value)
}

func withoutBrackets(s string) string {
	return text.OneLine(strings.NewReplacer("<", "", ">", "").Replace(s))
}

// checkIdentity refuses to make up a name or an address for a user who has told git never to.
func (c config) checkIdentity() error {
	given := []string{c.given("author", "name"), c.given("author", "email"), c.given("committer", "name"), c.given("committer", "email")}
	if c.isTrue("user.useconfigonly") && slices.Contains(given, "") {
		return hint.Errorf("git has no name or email for you here, and user.useConfigOnly forbids a guess").
			Fix("set user.name and user.email with `git config`; nothing was changed")
	}
	return nil
}

// signature returns the "author" or the "committer" as git would, but a neutral
// one where git would guess from the host's name or give up.
func (c config) signature(role string) object.Signature {
	when, _ := date(role)
	return object.Signature{
		Name:  cmp.Or(c.given(role, "name"), "multidim"),
		Email: cmp.Or(c.given(role, "email"), withoutBrackets(os.Getenv("EMAIL")), "multidim@localhost"),
		When:  when,
	}
}

// rawDate is git's own form of a date: seconds since 1970, and a time zone.
var rawDate = text.LazyRegexp(`^@?(\d{9,10})(?: ([+-]\d{4}))?$`)

// date reads GIT_AUTHOR_DATE or GIT_COMMITTER_DATE. Only git knows the forms that it does not.
func date(role string) (when time.Time, known bool) {
	written := os.Getenv(strings.ToUpper("git_" + role + "_date"))
	if when, err := time.Parse(time.RFC3339, written); err == nil {
		return when, true
	}
	if parts := rawDate().FindStringSubmatch(written); parts != nil {
		seconds, _ := strconv.ParseInt(parts[1], 10, 64)
		if zone, err := time.Parse("-0700", parts[2]); err == nil {
			_, offset := zone.Zone()
			return time.Unix(seconds, 0).In(time.FixedZone("", offset)), true
		}
		return time.Unix(seconds, 0), true
	}
	return time.Now(), written == ""
}

func datesAreKnown() bool {
	_, author := date("author")
	_, committer := date("committer")
	return author && committer
}

// identity passes the same people to git, for the reflog and for signing.
func (c config) identity() []string {
	author, committer := c.signature("author"), c.signature("committer")
	return []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email,
		"GIT_COMMITTER_NAME=" + committer.Name, "GIT_COMMITTER_EMAIL=" + committer.Email}
}

// sharing returns the permissions that core.sharedRepository adds to the files in the git directory.
func (c config) sharing() fs.FileMode {
	const group, everybody = 0o660, 0o664
	value := strings.ToLower(c["core.sharedrepository"])
	mode, _ := strconv.ParseUint(value, 8, 32)
	switch {
	case slices.Contains([]string{"all", "world", "everybody", "2"}, value):
		return everybody
	case mode > 2:
		return fs.FileMode(mode) & 0o666
	case value == "group" || c.isTrue("core.sharedrepository"):
		return group
	}
	return 0
}

// share opens a path in the git directory, and the folders above it, to those with whom the repository is shared.
func (r *Repo) share(name string) {
	shared := r.sharing()
	for ; shared != 0 && len(name) > len(r.commonDir); name = filepath.Dir(name) {
		info, err := os.Stat(name)
		if err != nil {
			continue
		}
		added := shared
		if info.IsDir() {
			added |= shared&0o444>>2 | fs.ModeSetgid // who may read a folder may enter it
		} else if info.Mode()&0o200 == 0 {
			added &^= 0o222 // an object stays read-only
		}
		_ = os.Chmod(name, info.Mode()|added) // fails on what another user made, who has shared it already
	}
}
