package adopt

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// ownAction is the Action's repository. Whoever holds that name could move a branch or a tag, so a workflow names a commit.
const ownAction = "multidim-go/multidim"

var (
	actionName = text.LazyRegexp(`^[\w.-]+/[\w./-]+@[\w./+-]+$`)

	// These find what differs between the workflows that init writes, and what a bot that bumps Actions changes.
	varyingValue  = text.LazyRegexp(`(?m)^(\s*- uses:).*$|^(\s*branches:) \["[^"]*"\]$`)
	varyingFolder = text.LazyRegexp(`(?m)(^        with:\n)?^          working-directory:.*\n`)

	usedAction   = text.LazyRegexp(`(?m)^[ -]*uses: *([\w.-]+/[\w./-]+@[\w./+-]+)`)
	usedFolder   = text.LazyRegexp(`working-directory: "?([^"\n]*)`)
	pushedBranch = text.LazyRegexp(`branches: \["(.*)"\]`)
)

// formerShape is that of the workflow which held the report too.
const formerShape = "335f76c06b70d413"

// shapeOf returns a hash that is equal for workflows which init wrote alike, and nobody has edited.
func shapeOf(workflow string) string {
	fixed := varyingFolder().ReplaceAllString(varyingValue().ReplaceAllString(workflow, "$1$2"), "")
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(fixed)))
}

// A workflow is one of the two files, as it stands in a repository.
type workflow struct {
	path, text string
	saved      string // with its own line ends
	exists     bool
	isCurrent  bool // init would write it so today
	isOurs     bool // or an earlier version did
}

func (a *adoption) workflows() (check, report workflow) {
	read := func(path string, current []byte) workflow {
		data, exists := a.existing(path)
		w := workflow{path: path, saved: string(data), text: strings.ReplaceAll(string(data), "\r\n", "\n"), exists: exists}
		w.isCurrent = shapeOf(w.text) == shapeOf(string(current))
		w.isOurs = w.isCurrent || shapeOf(w.text) == formerShape
		return w
	}
	currentCheck, currentReport := Workflows("", "", ".")
	return read(WorkflowPath, currentCheck), read(ReportWorkflowPath, currentReport)
}

// found returns the first group of a pattern in a workflow of ours, or "".
func (w workflow) found(pattern *regexp.Regexp) string {
	if m := pattern.FindStringSubmatch(w.text); m != nil && w.isOurs {
		return m[1]
	}
	return ""
}

// action returns the step of a workflow that runs multidim, or "". A fork may have any name, but then must be the only step that is not GitHub's.
func (w workflow) action() string {
	var others []string
	for _, m := range usedAction().FindAllStringSubmatch(w.text, -1) {
		if !strings.HasPrefix(m[1], "actions/") && !strings.HasPrefix(m[1], "github/") && !slices.Contains(others, m[1]) {
			others = append(others, m[1])
		}
	}
	if named := slice.Keep(others, func(name string) bool { return strings.Contains(name, "multidim") }); len(named) > 0 {
		others = named
	}
	if len(others) != 1 {
		return ""
	}
	return others[0]
}

func (o Options) checkAction() error {
	switch {
	case o.Action != "" && !o.GitHub:
		return hint.Errorf("--action names what the workflow runs").Fix("add --github")
	case o.Action != "" && !actionName().MatchString(o.Action):
		return hint.Errorf("--action cannot be %s", text.Quote(o.Action)).Fix("write it as OWNER/REPO@REF, best with a whole commit for REF")
	}
	return nil
}

// planWorkflows writes the workflows, or brings up to date those that are there.
func (a *adoption) planWorkflows() error {
	check, report := a.workflows()
	if isUpdate := a.asksForNothing() && check.isOurs; !a.GitHub && !isUpdate {
		return nil
	}
	action := a.Action
	if used := check.action(); action == "" && check.exists && (used != ownAction+"@main" || !check.isOurs) {
		action = used // only --action moves one that is pinned, or that stands in an edited workflow
	} else if action == "" && a.Built != "" {
		action = ownAction + "@" + a.Built
		a.notice("the workflows run %s, which is not published yet; push multidim's clone to a repository of yours, and %s", ownAction, nameTheAction)
	}
	switch {
	case check.exists && !check.isOurs && a.Action == "":
		a.notice("%s exists, and was left alone", WorkflowPath)
	case action == "" && a.GitHub:
		return hint.Errorf("this multidim does not know the commit that it was built from").Fix(nameTheAction)
	case action == "":
		a.notice("%s follows a branch; %s", WorkflowPath, nameTheAction)
	case check.exists && (check.isCurrent || !check.isOurs):
		a.planMove(check, action)
		a.planMove(report, action)
	default:
		a.planAnew(check, report, action)
	}
	return nil
}

const nameTheAction = "name the Action with `multidim init --github --action OWNER/REPO@COMMIT`"

func (a *adoption) notice(format string, args ...any) {
	a.Notices = append(a.Notices, fmt.Sprintf(format, args...))
}

// planMove changes which Action a workflow runs, and no other byte of it.
func (a *adoption) planMove(w workflow, action string) {
	switch used := w.action(); {
	case !w.exists || used == action:
	case used == "":
		a.notice("%s was left alone, since it is not plain which step runs multidim; change its `uses` yourself", w.path)
	case a.Action != "" || used == ownAction+"@main":
		a.planUnlessHeld(w, []byte(strings.ReplaceAll(w.saved, used, action)))
	}
}

// planAnew writes both workflows, in place of none or of an earlier version's.
func (a *adoption) planAnew(check, report workflow, action string) {
	branch, folder := a.place.DefaultBranchName(), a.place.Folder
	if base, _ := a.place.DefaultBase(); check.exists { // it may be another store's
		branch, folder = cmp.Or(check.found(pushedBranch()), branch), cmp.Or(check.found(usedFolder()), ".")
	} else if head, _ := a.place.Head(); base == "" && head.Commit != "" {
		a.notice("no default branch is known, so the workflow runs on pushes to %s; correct `branches` in %s if need be", text.Quote(branch), WorkflowPath)
	}
	newCheck, newReport := Workflows(action, branch, folder)
	a.planUnlessHeld(check, newCheck)
	if !report.exists {
		a.plan(report.path, newReport)
	}
}

// planUnlessHeld plans to write a workflow, or with nil to delete it, unless it has changes that are not committed.
func (a *adoption) planUnlessHeld(w workflow, data []byte) {
	if w.exists {
		if err := a.place.CanCommit(w.path); err != nil {
			a.notice("%s was left alone: %s", w.path, hint.Text(err))
			return
		}
	}
	a.plan(w.path, data)
}
