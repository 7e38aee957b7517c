package adopt

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// ownAction is the Action's repository. Whoever holds that name could move a branch or a tag, so a workflow names a commit.
const ownAction = "multidim-go/multidim"

var (
	actionName = text.LazyRegexp(`^[\w.-]+/[\w./-]+@[\w./+-]+$`)

	// These find what differs between the workflows that init writes, and what a bot that bumps Actions changes.
	varyingValue  = text.LazyRegexp(`(?m)^(\s*(?:- uses|branches):).*$`)
	varyingFolder = text.LazyRegexp(`(?m)(^        with:\n)?^          working-directory:.*\n`)

	usedAction   = text.LazyRegexp(`(?s)- uses:.*?- uses: *([^\n]*)`) // the step after the checkout
	usedFolder   = text.LazyRegexp(`working-directory: "?([^"\n]*)`)
	pushedBranch = text.LazyRegexp(`branches: \["(.*)"\]`)
)

// formerShape is that of the workflow which held the report too.
const formerShape = "335f76c06b70d413"

// shapeOf returns a hash that is equal for workflows which init wrote alike, and nobody has edited.
func shapeOf(workflow string) string {
	fixed := varyingFolder().ReplaceAllString(varyingValue().ReplaceAllString(workflow, "$1"), "")
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(fixed)))
}

// A workflow is one of the two files, as it stands in a repository.
type workflow struct {
	path, text string
	exists     bool
	isCurrent  bool // init would write it so today
	isOurs     bool // or an earlier version did
}

func (a *adoption) workflows() (check, report workflow) {
	read := func(path string, current []byte) workflow {
		data, exists := a.existing(path)
		w := workflow{path: path, text: strings.ReplaceAll(string(data), "\r\n", "\n"), exists: exists}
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

func (o Options) checkAction() error {
	switch {
	case o.Action != "" && !o.GitHub:
		return hint.Errorf("--action names what the workflow runs").Fix("add --github")
	case o.Action != "" && !actionName().MatchString(o.Action):
		return hint.Errorf("--action cannot be %s", text.Quote(o.Action)).Fix("write it as OWNER/REPO@REF, best with a whole commit for REF")
	}
	return nil
}

// actionFor returns the Action that the workflows are to run, or "". One that they run already stays, unless it follows our own main branch.
func (a *adoption) actionFor(check workflow) string {
	used, built := check.found(usedAction()), ""
	if a.Built != "" {
		built = ownAction + "@" + a.Built
	}
	if used == ownAction+"@main" {
		used = ""
	}
	return cmp.Or(a.Action, used, built)
}

// planWorkflows writes the workflows, or brings up to date those that init wrote.
func (a *adoption) planWorkflows() error {
	check, report := a.workflows()
	if isUpdate := a.asksForNothing() && check.isOurs; !a.GitHub && !isUpdate {
		return nil
	}
	if check.exists && !check.isOurs {
		a.Notices = append(a.Notices, WorkflowPath+" exists, and was left alone")
		return nil
	}
	action := a.actionFor(check)
	const unknown, remedy = "this multidim does not know the commit that it was built from", "name the Action with `multidim init --github --action OWNER/REPO@COMMIT`"
	if action == "" && a.GitHub {
		return hint.Errorf(unknown).Fix(remedy)
	} else if action == "" {
		a.Notices = append(a.Notices, WorkflowPath+" follows a branch, and "+unknown+"; "+remedy)
		return nil
	}
	branch, folder := a.place.DefaultBranchName(), a.place.Folder
	if check.isOurs { // it may be another store's
		branch, folder = cmp.Or(check.found(pushedBranch()), branch), cmp.Or(check.found(usedFolder()), ".")
	}
	newCheck, newReport := Workflows(action, branch, folder)
	isMoved := action != check.found(usedAction())
	if !check.isCurrent || isMoved {
		a.planUnlessHeld(check, newCheck)
	}
	if !report.exists && !check.isCurrent || report.isOurs && isMoved { // beside a current check, a report that is gone is not wanted
		a.planUnlessHeld(report, newReport)
	}
	return nil
}

// planUnlessHeld plans to write a workflow, or with nil to delete it, unless it has changes that are not committed.
func (a *adoption) planUnlessHeld(w workflow, data []byte) {
	if err := a.place.CanCommit(w.path); err != nil && w.exists {
		a.Notices = append(a.Notices, w.path+" was left alone: "+hint.Text(err))
		return
	}
	a.plan(w.path, data)
}
