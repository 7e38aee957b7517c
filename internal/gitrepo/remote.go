package gitrepo

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// fetched is the ref that a fetch of ours fills.
const fetched = "refs/multidim/fetched"

// oldestGit is the first that knows fetch --no-write-fetch-head. An older one exits with usageStatus.
const oldestGit, usageStatus = "2.29", 129

type redacting struct{ io.Writer }

func (w redacting) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.Writer, text.Mask(text.WithoutCredentials(string(p))))
	return len(p), err
}

func (r *Repo) fetch(terminal io.Writer, remote string, refspecs []string, options ...string) error {
	if !HasGit() {
		return needGit("fetching")
	}
	verbosity := "--quiet"
	if terminal != nil {
		verbosity = "--progress"
	}
	args := slices.Concat([]string{"fetch", verbosity, "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}, options, []string{"--", remote}, refspecs)
	if _, err := r.run(call{args: args, network: true, terminal: terminal}); isLocked(err) {
		return lockedRef(err)
	} else if failure, ok := errors.AsType[*gitError](err); ok && failure.status == usageStatus {
		return hint.Errorf("this git is too old to fetch for multidim").Fix("install git %s or later; nothing was changed", oldestGit)
	} else if err != nil {
		return hint.Errorf("%w", err).Fix("see that `git ls-remote %s` works with your credentials; nothing was changed", text.ShellWord(text.OneLine(text.WithoutCredentials(remote))))
	}
	return nil
}

// A Copy is another repository's history, fetched into a temporary folder.
type Copy struct {
	*Repo
	Commit        Hash
	DefaultBranch string // of the other repository, if it says
	Remove        func() // deletes the folder
}

// FetchCopy fetches a branch or tag of the repository at url; "" is its default
// branch. The URL is written nowhere.
func FetchCopy(url, ref string, terminal io.Writer) (*Copy, error) {
	if !HasGit() {
		return nil, needGit("fetching another store")
	}
	dir, remove, err := disk.Scratch(os.TempDir())
	if err != nil {
		return nil, cannotWrite(os.TempDir(), err)
	}
	c := &Copy{Repo: &Repo{Root: dir, Bare: true, bareIsMeant: true, gitDir: dir, commonDir: dir}, Remove: remove}
	if err := c.fill(url, ref, terminal); err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Copy) fill(url, ref string, terminal io.Writer) (err error) {
	env := []string{"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files"}
	if _, err := c.run(call{args: []string{"init", "--quiet", "--bare", "--template="}, env: env}); err != nil {
		return err
	}
	if strings.ContainsAny(ref, ":*+^ ") {
		return hint.Errorf("%s is no branch, tag or commit", text.Quote(ref)).Fix("name one, such as main")
	}
	if err := c.fetch(terminal, url, []string{"+" + cmp.Or(ref, "HEAD") + ":" + fetched}, "--update-shallow"); err != nil {
		if strings.Contains(err.Error(), "couldn't find remote ref") {
			return hint.Errorf("the repository is empty, or has no %s", cmp.Or(text.OneLine(ref), "default branch")).
				Fix("name one of its branches or tags with --ref; nothing was changed")
		}
		return err
	}
	c.DefaultBranch, _ = c.defaultBranchAt(url)
	c.Commit, err = c.Resolve(fetched)
	return err
}

// Answers reports whether there is a repository at an address.
func (c *Copy) Answers(url string) bool {
	_, err := c.defaultBranchAt(url)
	return err == nil
}

// remoteFor returns the remote that a branch follows, else origin, else the only one, else "".
func (c config) remoteFor(branch string) string {
	var remotes []string
	for key := range c {
		if name, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(name, ".url") {
			remotes = append(remotes, strings.TrimSuffix(name, ".url"))
		}
	}
	switch remote := c["branch."+branch+".remote"]; {
	case remote != "" && remote != ".":
		return remote
	case slices.Contains(remotes, "origin"):
		return "origin"
	case len(remotes) == 1:
		return remotes[0]
	}
	return ""
}

// pushRemoteFor returns the remote that `git push` would send a branch to, or "".
func (c config) pushRemoteFor(branch string) string {
	return cmp.Or(c["branch."+branch+".pushremote"], c["remote.pushdefault"], c.remoteFor(branch))
}

// FindBase returns the commit that rev names and its merge base with tip,
// fetching what a shallow or narrow clone lacks if MayFetch is set.
func (r *Repo) FindBase(rev string, tip Hash, terminal io.Writer) (base, mergeBase Hash, err error) {
	const remedy = "check out with `fetch-depth: 0`, or run `git fetch` for the base first"
	base, err = r.Resolve(rev)
	if err != nil {
		base, err = r.fetchBase(rev, tip, terminal)
		if err != nil {
			return "", "", hint.Errorf("the base %s is not in this clone, and could not be fetched: %w", text.Quote(rev), err).Fix(remedy)
		}
	}
	for _, deeper := range []string{"--deepen=50", "--unshallow", ""} {
		mergeBase, err = r.MergeBase(base, tip)
		if mergeBase != "" || err != nil || tip == "" {
			return base, mergeBase, err
		}
		remote, _ := r.baseRefspec(rev)
		if deeper == "" || !r.Shallow() || remote == "" || !r.MayFetch {
			break
		}
		// A server may deepen only what is named. It refuses a tip that was made here, and the base alone must then do.
		if r.fetch(terminal, remote, []string{string(base), string(tip)}, deeper) == nil {
			continue
		}
		if err := r.fetch(terminal, remote, []string{string(base)}, deeper); err != nil {
			return "", "", hint.Errorf("this clone is too shallow to reach the base, and fetching more failed: %w", err).Fix(remedy)
		}
	}
	return "", "", hint.Errorf("the base %s shares no history with the change in this clone", text.Quote(rev)).Fix(remedy)
}

// Refresh fetches a revision anew if it is a remote's branch that the clone has already.
func (r *Repo) Refresh(rev string, terminal io.Writer) error {
	remote, refspec := r.baseRefspec(rev)
	_, local, _ := strings.Cut(refspec, ":")
	if local != "refs/remotes/"+strings.TrimPrefix(rev, "refs/remotes/") || r.refOrNone(local) == "" {
		return nil
	}
	if err := r.fetch(terminal, remote, []string{refspec}); err != nil {
		return hint.Errorf("the base %s may be from an earlier job, and could not be fetched: %w", text.Quote(rev), err).
			Fix("let the job fetch it; or if it is fresh, name its commit: --base \"$(git rev-parse %s)\"", text.ShellWord(text.OneLine(rev)))
	}
	return nil
}

func (r *Repo) fetchBase(rev string, tip Hash, terminal io.Writer) (Hash, error) {
	remote, refspec := r.baseRefspec(rev)
	var depth []string
	switch {
	case !r.MayFetch:
		return "", errors.New("this command does not use the network")
	case remote == "":
		return "", errors.New("there is no remote")
	case refspec == "" && r.Shallow():
		refspec, depth = string(tip), []string{"--deepen=50"}
	case refspec == "":
		return "", errors.New("it names no commit")
	case r.Shallow():
		depth = []string{"--depth=1"}
	}
	if err := r.fetch(terminal, remote, []string{refspec}, depth...); err != nil {
		return "", err
	}
	_, local, _ := strings.Cut(refspec, ":")
	return r.Resolve(cmp.Or(local, rev))
}

// baseRefspec says where a missing base would come from.
func (r *Repo) baseRefspec(rev string) (remote, refspec string) {
	config, _ := r.config()
	remote = config.remoteFor("")
	name := strings.TrimPrefix(strings.TrimPrefix(rev, branches), "refs/remotes/")
	if first, rest, ok := strings.Cut(name, "/"); ok && config["remote."+first+".url"] != "" {
		remote, name = first, rest
	}
	switch {
	case IsHash(rev):
		return remote, rev
	case strings.ContainsAny(name, "~^:*@ ") || name == "":
		return remote, "" // such as HEAD~1, which only more history can bring
	}
	return remote, "+" + name + ":refs/remotes/" + remote + "/" + name
}
