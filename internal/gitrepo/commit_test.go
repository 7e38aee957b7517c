package gitrepo_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/testkit"
)

func commit(dir string, o gitrepo.CommitOptions, namesAndContents ...string) (gitrepo.Committed, error) {
	repo, err := gitrepo.Open(dir)
	if err != nil {
		return gitrepo.Committed{}, err
	}
	folder, _ := filepath.Rel(repo.Root, dir)
	return repo.Commit(context.Background(), o, func(gitrepo.Base) (gitrepo.Edit, error) {
		edit := gitrepo.Edit{Message: "Learn"}
		for i := 0; i < len(namesAndContents); i += 2 {
			edit.Files = append(edit.Files, gitrepo.File{Path: path.Join(filepath.ToSlash(folder), namesAndContents[i]), Data: []byte(namesAndContents[i+1])})
		}
		return edit, nil
	})
}

func mustCommit(t *testing.T, r testkit.Repo, namesAndContents ...string) {
	t.Helper()
	_, err := commit(r.Dir, gitrepo.CommitOptions{}, namesAndContents...)
	testkit.Must(t, err)
}

func project(t *testing.T, initArgs ...string) testkit.Repo {
	r := testkit.NewRepo(t, initArgs...)
	r.Commit("src/staged.txt", "1\n", "src/edited.txt", "1\n", "other/x.txt", "1\n")
	r.Commit("contexts/old.toml", "a = 1\n")
	return r
}

func atWork(r testkit.Repo) {
	r.Write("src/staged.txt", "2\n", "src/added.txt", "2\n")
	r.Git("add", "src/staged.txt", "src/added.txt")
	r.Write("src/edited.txt", "2\n", "src/untracked.txt", "2\n", "src/staged.txt", "3\n")
}

func with(settings ...[]string) func(*testing.T) testkit.Repo {
	return func(t *testing.T) testkit.Repo {
		r := project(t)
		for _, args := range settings {
			r.Git(args...)
		}
		return r
	}
}

var layouts = map[string]func(*testing.T) testkit.Repo{
	"plain":               with(),
	"unborn":              func(t *testing.T) testkit.Repo { return testkit.NewRepo(t) },
	"packed refs":         with([]string{"gc", "--quiet"}),
	"maintenance's packs": with([]string{"maintenance", "run", "--task=loose-objects"}, []string{"prune-packed"}),
	"split index":         with([]string{"config", "core.splitIndex", "true"}, []string{"update-index", "--split-index"}),
	"version 4 index":     with([]string{"config", "feature.manyFiles", "true"}, []string{"update-index", "--index-version", "4"}),
	"assume unchanged":    with([]string{"update-index", "--assume-unchanged", "src/edited.txt", "contexts/old.toml"}),
	"sparse":              with([]string{"sparse-checkout", "set", "--cone", "--sparse-index", "src", "contexts"}),
	"outside the cone":    with([]string{"sparse-checkout", "set", "--cone", "--sparse-index", "src"}),
	"odd settings":        with([]string{"config", "branch.main.rebase", "merges"}, []string{"config", "remote.origin.fetch", "^refs/heads/x"}),
	"subfolder":           func(t *testing.T) testkit.Repo { return project(t).Sub("other") },
	"shallow":             func(t *testing.T) testkit.Repo { return testkit.Clone(t, project(t).URL(), "--depth=1") },
	"alternates":          func(t *testing.T) testkit.Repo { return testkit.Clone(t, project(t).Dir, "--shared") },
	"autocrlf": func(t *testing.T) testkit.Repo {
		return testkit.Clone(t, project(t).Dir, "--config=core.autocrlf=true")
	},
	"partial": func(t *testing.T) testkit.Repo {
		return testkit.Clone(t, with([]string{"config", "uploadpack.allowFilter", "true"})(t).URL(), "--filter=blob:none")
	},
	"linked worktree": func(t *testing.T) testkit.Repo {
		linked := testkit.Folder(t)
		project(t).Git("worktree", "add", "--quiet", "-b", "side", linked.Dir)
		return linked
	},
	"submodule": func(t *testing.T) testkit.Repo {
		outer := project(t)
		outer.Git("submodule", "--quiet", "add", project(t).URL(), "inner")
		return outer.Sub("inner")
	},
	"reftable": func(t *testing.T) testkit.Repo {
		if _, err := testkit.Folder(t).Try("init", "--ref-format=reftable"); err != nil {
			t.Skip("this git has no reftable")
		}
		return project(t, "--ref-format=reftable")
	},
}

func TestACommitDisturbsNothingInAnyLayout(t *testing.T) {
	needGit := []string{"maintenance's packs", "split index", "version 4 index", "assume unchanged", "sparse", "outside the cone", "reftable"}
	for name, layout := range layouts {
		for _, hasGit := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/git=%t", name, hasGit), func(t *testing.T) {
				r := layout(t)
				atWork(r)
				before := r.Status()
				if !hasGit {
					t.Setenv("PATH", "")
				}
				_, err := commit(r.Dir, gitrepo.CommitOptions{}, "contexts/a/new.toml", "b = 1\n", "contexts/old.toml", "a = 2\n")
				testkit.Equal(t, "git status", r.Status(), before)
				// After any `git add`, a sparse index names trees that git has yet to write.
				if sparse, _ := r.Try("config", "index.sparse"); sparse != "true" {
					r.Fsck()
				}
				if err != nil && !hasGit && strings.Contains(strings.Join(needGit, ";"), name) {
					testkit.Contains(t, hint.Text(err), "git")
					return
				}
				testkit.Must(t, err)
				testkit.Equal(t, "the commit", r.Git("show", "--relative", "--name-only", "--format=%an: %s"), "Tester: Learn\n\ncontexts/a/new.toml\ncontexts/old.toml")
				testkit.Contains(t, r.Git("reflog", "-1"), "multidim: Learn")
				r.Git("commit", "--quiet", "--message", "Mine")
				r.Fsck()
				testkit.Equal(t, "after the user's next commit", r.Git("show", "HEAD:./contexts/a/new.toml", "HEAD:./contexts/old.toml"), "b = 1\na = 2")
				testkit.Equal(t, "line ends", strings.Contains(r.Read("contexts/old.toml"), "\r"), name == "autocrlf")
			})
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	defer gitrepo.ShortenWaits()()
	conflict := func(r testkit.Repo, command string) {
		r.Git("switch", "--quiet", "--create", "side", "HEAD~1")
		r.Commit("contexts/old.toml", "a = 9\n")
		_, _ = r.Try(command, "main")
	}
	for want, prepare := range map[string]func(testkit.Repo){
		"a merge is in progress":       func(r testkit.Repo) { conflict(r, "merge") },
		"a rebase is in progress":      func(r testkit.Repo) { conflict(r, "rebase") },
		"a cherry-pick is in progress": func(r testkit.Repo) { conflict(r, "cherry-pick") },
		"a bisect is in progress":      func(r testkit.Repo) { r.Git("bisect", "start") },
		"HEAD is detached":             func(r testkit.Repo) { r.Git("switch", "--quiet", "--detach") },
		"old.toml has uncommitted":     func(r testkit.Repo) { r.Write("contexts/old.toml", "mine") },
		"new.toml has uncommitted":     func(r testkit.Repo) { r.Write("contexts/a/new.toml", "mine") },
		"has uncommitted changes":      func(r testkit.Repo) { r.Git("rm", "--quiet", "--cached", "contexts/old.toml") },
		"new.toml is git-ignored":      func(r testkit.Repo) { r.Write(".gitignore", "contexts/\n") },
		"another git process holds":    func(r testkit.Repo) { r.Write(".git/index.lock", "") },
		"main.lock":                    func(r testkit.Repo) { r.Write(".git/refs/heads/main.lock", "") },
		"a repository of its own":      func(r testkit.Repo) { r.Git("init", "--quiet", "contexts/a") },
		"could not be signed": func(r testkit.Repo) {
			r.Git("config", "commit.gpgsign", "true")
			r.Git("config", "gpg.format", "ssh")
		},
		"is a link": func(r testkit.Repo) {
			if os.Symlink(r.Path("src"), r.Path("contexts/a")) != nil {
				r.Write("contexts/a", "")
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			if want == "is a link" {
				testkit.NeedsUnix(t)
			}
			r := project(t)
			prepare(r)
			status, head, locked := r.Status(), r.Head(), r.Has(".git/index.lock")
			_, err := commit(r.Dir, gitrepo.CommitOptions{}, "contexts/a/new.toml", "b = 1\n", "contexts/old.toml", "a = 2\n")
			if err == nil || hint.Of(err) == "" {
				t.Fatalf("got %v", err)
			}
			testkit.Contains(t, err.Error(), want)
			testkit.Equal(t, "state", fmt.Sprint(r.Status(), r.Head(), r.Has(".git/index.lock")), fmt.Sprint(status, head, locked))
		})
	}
}

func TestWhatCannotWorkIsRefusedWithTheReason(t *testing.T) {
	for want, args := range map[string]string{"SHA-256": "--object-format=sha256", "bare repository": "--bare"} {
		_, err := commit(testkit.NewRepo(t, args).Dir, gitrepo.CommitOptions{}, "a", "b")
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestIdentityFollowsGit(t *testing.T) {
	r := project(t)
	r.Write(".git/work", "[user]\nname = Included\nemail = included@example.com")
	r.Git("config", "include.path", "work")
	t.Setenv("GIT_AUTHOR_NAME", "From the environment")
	mustCommit(t, r, "a", "1")
	testkit.Equal(t, "people", r.Git("log", "-1", "--format=%an <%ae>, %cn"), "From the environment <included@example.com>, Included")

	r = project(t)
	t.Setenv("GIT_AUTHOR_NAME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", r.Path("none"))
	mustCommit(t, r, "a", "1")
	testkit.Equal(t, "nobody", r.Git("log", "-1", "--format=%an <%ae>"), "multidim <multidim@localhost>")
}

func program(t *testing.T, name string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not installed", name)
	}
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

func TestSigningFollowsGit(t *testing.T) {
	testkit.NeedsUnix(t)
	for name, setUp := range map[string]func(*testing.T, testkit.Repo){
		"ssh": func(t *testing.T, r testkit.Repo) {
			program(t, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", r.Path(".git/key"))
			r.Write(".git/signers", "tester@example.com "+r.Read(".git/key.pub"))
			r.Git("config", "gpg.format", "ssh")
			r.Git("config", "user.signingkey", r.Path(".git/key"))
			r.Git("config", "gpg.ssh.allowedSignersFile", r.Path(".git/signers"))
		},
		"gpg": func(t *testing.T, _ testkit.Repo) {
			home, err := os.MkdirTemp("/tmp", "gpg") // a socket's path must be short
			testkit.Must(t, err)
			t.Setenv("GNUPGHOME", home)
			t.Cleanup(func() {
				_ = exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()
				_ = os.RemoveAll(home)
			})
			program(t, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", "Tester <tester@example.com>", "ed25519")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := project(t)
			setUp(t, r)
			r.Git("config", "commit.gpgsign", "true")
			mustCommit(t, r, "a", "1")
			r.Git("verify-commit", "HEAD")
			_, err := commit(r.Dir, gitrepo.CommitOptions{Sign: new(false)}, "a", "2")
			testkit.Must(t, err)
			testkit.Lacks(t, r.Git("cat-file", "commit", "HEAD"), "gpgsig")
		})
	}
}

func TestABranchOfItsOwnLeavesTheCheckoutAlone(t *testing.T) {
	r := project(t)
	main := r.Head()
	r.Git("switch", "--quiet", "--create", "feature")
	feature := r.Commit("feature.txt", "1")
	atWork(r)
	before := r.Status()
	for _, name := range []string{"a", "b"} {
		done, err := commit(r.Dir, gitrepo.CommitOptions{Branch: "lessons/it's"}, name, "1")
		testkit.Must(t, err)
		testkit.Equal(t, "push", done.PushCommand, `git push -u origin 'lessons/it'\''s'`)
	}
	testkit.Equal(t, "state", fmt.Sprint(r.Status(), r.Head(), r.Git("rev-parse", "lessons/it's~2")), fmt.Sprint(before, feature, main))

	r.Git("worktree", "add", "--quiet", testkit.Folder(t).Dir, "main")
	for branch, want := range map[string]string{"main": "is checked out in", "--force": "cannot be the name", "a..b": "cannot be the name"} {
		_, err := commit(r.Dir, gitrepo.CommitOptions{Branch: branch}, "c", "1")
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAnAbsentBlobIsNotAnAbsentFile(t *testing.T) {
	origin := with([]string{"config", "uploadpack.allowFilter", "true"})(t)
	old := origin.Head()
	origin.Commit("contexts/old.toml", "a = 2\n")
	clone := testkit.Clone(t, origin.URL(), "--filter=blob:none")
	clone.Git("remote", "set-url", "origin", clone.Path("gone"))
	repo, err := gitrepo.Open(clone.Dir)
	testkit.Must(t, err)
	tree, err := repo.Tree(gitrepo.Hash(old))
	testkit.Must(t, err)
	defer tree.Close()
	if data, err := tree.Content("contexts/old.toml"); !gitrepo.IsAbsent(err) {
		t.Errorf("got %q, %v", data, err)
	}
}
