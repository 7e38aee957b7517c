package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
)

// event is the part of GitHub's payloads that says where a change starts.
type event struct {
	PullRequest struct {
		Base, Head struct{ SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`

	// Of a push.
	Before, Ref string
	Forced      bool
	Repository  struct {
		DefaultBranch string `json:"default_branch"`
	}
}

func checkedOut(dir string) (gitrepo.CommitInfo, error) {
	repo, err := gitrepo.Open(store.Absolute(dir, dir))
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return gitrepo.CommitInfo{}, hint.Errorf("the workspace is %w", err).Fix("run actions/checkout before this step, with git installed")
	} else if err != nil {
		return gitrepo.CommitInfo{}, err
	}
	head, err := repo.Head()
	if err != nil || head.Commit == "" {
		return gitrepo.CommitInfo{}, err
	}
	return repo.Show(head.Commit)
}

// baseOfEvent returns the revision that the event's change is judged against, or "" to judge everything.
func baseOfEvent(runner *githubactions.Action, head gitrepo.CommitInfo) (string, error) {
	const remedy = "set the input `base` to the commit or branch to compare with"
	name := runner.Getenv("GITHUB_EVENT_NAME")
	if name != "pull_request" && name != "merge_group" && name != "push" {
		return "", nil
	}
	var e event
	data, err := os.ReadFile(runner.Getenv("GITHUB_EVENT_PATH"))
	if err = cmp.Or(err, json.Unmarshal(data, &e)); err != nil {
		return "", hint.Errorf("the %s event cannot be read: %w", name, err).Fix(remedy)
	}
	base := e.MergeGroup.BaseSHA
	switch name {
	case "push":
		return e.baseOfPush(), nil
	case "pull_request":
		// The payload's base may be older than the one that GitHub merged into.
		if base = e.PullRequest.Base.SHA; len(head.Parents) == 2 && string(head.Parents[1]) == e.PullRequest.Head.SHA {
			base = string(head.Parents[0])
		}
	}
	if base == "" {
		return "", hint.Errorf("the %s event names no base commit", name).Fix(remedy)
	}
	return base, nil
}

// baseOfPush falls back on the default branch for a new branch, a tag or a
// forced push, whose earlier commit is nothing or may be gone.
func (e event) baseOfPush() string {
	main := e.Repository.DefaultBranch
	onMain := main == "" || e.Ref == "refs/heads/"+main
	switch {
	case strings.Trim(e.Before, "0") != "" && (!e.Forced || onMain):
		return e.Before
	case onMain:
		return ""
	}
	return "origin/" + main
}
