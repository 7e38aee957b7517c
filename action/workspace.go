package action

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
)

// openWorkspace returns the repository at dir, which git then trusts if it is the job's own.
func openWorkspace(runner *githubactions.Action, dir string) (*gitrepo.Repo, error) {
	repo, err := gitrepo.Open(dir)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, hint.Errorf("the workspace is %w", err).Fix("run actions/checkout before this step, with git installed")
	} else if err != nil {
		return nil, err
	}
	return repo, trust(repo.Root, runner.Getenv("GITHUB_WORKSPACE"))
}

// findChange returns the change to judge in the repository at dir, and fetches its head if the checkout lacks it.
func findChange(runner *githubactions.Action, dir, givenBase string) (change, error) {
	repo, err := openWorkspace(runner, dir)
	if err != nil {
		return change{}, err
	}
	var checkout gitrepo.CommitInfo
	head, err := repo.Head()
	if head.Commit != "" {
		checkout, err = repo.Show(head.Commit)
	}
	if err != nil {
		return change{}, err
	}
	c, err := changeOfEvent(runner, checkout, givenBase)
	if err != nil || c.rev == string(checkout.Hash) {
		return c, err
	}
	repo.MayFetch = true
	// Only objects are fetched: no file of the pull request reaches the workspace.
	if _, _, err := repo.FindBase(c.rev, checkout.Hash, nil); err == nil {
		return c, nil
	} else if runner.Getenv("GITHUB_EVENT_NAME") != "pull_request" {
		return c, hint.Errorf("the pull request's head is not checked out: %w", err).
			Fix("run on the pull_request event, or let the checkout keep its credentials so that the head can be fetched")
	}
	// That event checks the change out by itself, so the workflow chose this commit, perhaps of another repository.
	c.rev = string(checkout.Hash)
	return c, nil
}

// trust lets the git programs that this process starts use the repository at root, if it
// lies in the workspace. In a container job the workspace has another owner, which git refuses.
func trust(root, workspace string) error {
	within, _ := filepath.Rel(store.Absolute(workspace, root), root)
	if workspace == "" || !filepath.IsLocal(within) {
		return nil
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // of the settings that the job passes in the same way
	return cmp.Or(
		os.Setenv("GIT_CONFIG_KEY_"+strconv.Itoa(count), "safe.directory"),
		os.Setenv("GIT_CONFIG_VALUE_"+strconv.Itoa(count), filepath.ToSlash(root)),
		os.Setenv("GIT_CONFIG_COUNT", strconv.Itoa(count+1)))
}
