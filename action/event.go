package action

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
)

// An event is the part of GitHub's payloads that says where a change starts and ends.
type event struct {
	PullRequest *pullRequest `json:"pull_request"`
	Issue       struct {
		PullRequest *pullRequest `json:"pull_request"` // without its commits
	}
	WorkflowRun earlierRun `json:"workflow_run"`
	CheckSuite  earlierRun `json:"check_suite"`
	CheckRun    struct {
		CheckSuite earlierRun `json:"check_suite"`
	} `json:"check_run"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"` // the entry before this one, which need not have passed
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`

	// Of a push.
	Before, Ref string
	Forced      bool
	Repository  struct {
		DefaultBranch string `json:"default_branch"`
	}
}

type pullRequest struct {
	Base, Head struct {
		SHA, Ref string
		Repo     struct {
			FullName string `json:"full_name"`
		}
	}
}

// An earlierRun is the workflow or the checks that an event follows.
type earlierRun struct {
	Event        string
	HeadBranch   string        `json:"head_branch"`
	HeadSHA      string        `json:"head_sha"`
	PullRequests []pullRequest `json:"pull_requests"` // empty for a fork's
}

// A change is what a run judges: rev against base. Without a base, every document is judged.
type change struct {
	base, rev     string
	isPullRequest bool
	branch        render.Branch // where an answer can be added
}

// changeOfEvent returns the change that started the run. A base given as an input replaces the event's.
func changeOfEvent(runner *githubactions.Action, checkout gitrepo.CommitInfo, givenBase string) (change, error) {
	name := runner.Getenv("GITHUB_EVENT_NAME")
	isPullRequest := strings.HasPrefix(name, "pull_request")
	needsBase := isPullRequest || name == "merge_group"

	var e event
	data, err := os.ReadFile(runner.Getenv("GITHUB_EVENT_PATH"))
	if err := cmp.Or(err, json.Unmarshal(data, &e)); err != nil && givenBase == "" && (needsBase || name == "push") {
		return change{}, hint.Errorf("the %s event cannot be read: %w", name, err).Fix("set the input `base` to the commit or branch to compare with")
	}
	c := change{base: e.MergeGroup.BaseSHA, rev: string(checkout.Hash), isPullRequest: isPullRequest}
	if request := e.pullRequest(); request != nil {
		c = request.change(checkout)
		c.branch = render.Branch{Repository: request.Head.Repo.FullName, Name: cmp.Or(request.Head.Ref, runner.Getenv("GITHUB_HEAD_REF"))}
	} else if target, ok := strings.CutPrefix(e.MergeGroup.BaseRef, "refs/heads/"); ok {
		c.base = "origin/" + target
	} else if name == "push" {
		c.base = e.baseOfPush()
		if pushed, ok := strings.CutPrefix(cmp.Or(e.Ref, runner.Getenv("GITHUB_REF")), "refs/heads/"); ok {
			c.branch.Name = pushed
		}
	}
	c.branch.Base = runner.Getenv("GITHUB_REPOSITORY")
	c.branch.Repository = cmp.Or(c.branch.Repository, c.branch.Base)
	c.branch.Server, c.branch.Now = cmp.Or(runner.Getenv("GITHUB_SERVER_URL"), "https://github.com"), time.Now()
	c.base = cmp.Or(givenBase, c.base)
	if c.base == "" && (needsBase || c.isPullRequest) {
		return c, hint.Errorf("the %s event names no base commit", name).
			Fix("check the change out, and set the input `base` to the commit or branch to compare it with")
	}
	return c, nil
}

// pullRequest returns the pull request that the event is about, or nil.
func (e event) pullRequest() *pullRequest {
	for _, run := range []earlierRun{e.WorkflowRun, e.CheckSuite, e.CheckRun.CheckSuite} {
		// A run on the default branch lists the pull requests that other repositories take from it.
		if len(run.PullRequests) > 0 && run.HeadBranch != e.Repository.DefaultBranch {
			return &run.PullRequests[0]
		}
		if strings.HasPrefix(run.Event, "pull_request") {
			var fromFork pullRequest
			fromFork.Head.SHA = run.HeadSHA
			return &fromFork
		}
	}
	return cmp.Or(e.PullRequest, e.Issue.PullRequest)
}

// change is GitHub's merge of the pull request if that is checked out, and otherwise its head:
// events such as pull_request_target check out a branch that does not hold the change.
func (p pullRequest) change(checkout gitrepo.CommitInfo) change {
	if len(checkout.Parents) == 2 && string(checkout.Parents[1]) == p.Head.SHA {
		// The payload's base may be older than the one that GitHub merged into.
		return change{base: string(checkout.Parents[0]), rev: string(checkout.Hash), isPullRequest: true}
	}
	return change{base: p.Base.SHA, rev: cmp.Or(p.Head.SHA, string(checkout.Hash)), isPullRequest: true}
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
