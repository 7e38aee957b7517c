package gate

import (
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/document"
	"github.com/multidim-go/multidim/internal/text"
)

// A slot is one number of one series, which one record should have.
type slot struct {
	folder, series string
	number         int
}

func slotOf(r check.Record) (slot, bool) {
	n, _ := check.NumberingOf(r.Own)
	return slot{check.SeriesFolder(r.Folder), n.Series(), n.Number}, n.IsCounted() && !document.IsAnalysisFile(r.Name)
}

// duplicateNumbers returns a finding for each of the named documents that takes a number
// which the base branch has today. That may be more than it had when the change began.
func (g *gate) duplicateNumbers(names []string, edited *editedSet, after *check.Project) (map[string][]analysis.Finding, error) {
	base := &check.Project{Rules: after.Rules, Files: g.baseFiles, Dir: after.Dir}
	holders, listed := map[slot][]check.Record{}, map[string]bool{}
	findings := map[string][]analysis.Finding{}
	for _, name := range names {
		record := after.Selection.RecordOf(name)
		taken, counted := slotOf(record)
		had, _ := slotOf(after.Selection.RecordOf(edited.earlier[name]))
		if !counted || had == taken || exists(edited.before, name) || exists(base, name) {
			continue
		}
		if !listed[taken.folder] {
			listed[taken.folder] = true
			if err := addHolders(holders, base, taken.folder); err != nil {
				return nil, err
			}
		}
		staying := check.Keep(holders[taken], func(r check.Record) bool { return exists(after, r.Name) || !exists(edited.before, r.Name) })
		others := check.Keep(staying, func(r check.Record) bool { return !isSameRecord(record, r) })
		if len(others) > 0 && len(others) == len(staying) {
			findings[name] = after.Catalog.Settings.Rules.Apply([]analysis.Finding{analysis.DuplicateNumber.At(analysis.WholeDocument, "", 1,
				"number %d is taken: the base branch has %s", taken.number, text.OneLine(after.Shown(others[0].Name)))})
		}
	}
	return findings, nil
}

func addHolders(holders map[slot][]check.Record, base *check.Project, folder string) error {
	records, err := base.Records(folder)
	for _, r := range records {
		if held, counted := slotOf(r); counted && held.folder == folder {
			holders[held] = append(holders[held], r)
		}
	}
	return err
}

// languageTag ends the name of a translation. After a dot, any tag counts; after a hyphen, "it", "no" and "id" are words.
var languageTag = text.LazyRegexp(`(?i)(\.[a-z]{2}|[-_](en|de|fr|es|pt|ru|ja|jp|zh|cn|ko|kr|nl|pl|tr|sv|vi))([-_][a-z]{2}|[-_]han[st])?$`)

// isSameRecord reports whether two documents of one number belong together: one
// is a translation, or goes on from the other's name as "7-queues-appendix" does.
func isSameRecord(a, b check.Record) bool {
	continues := func(long, short string) bool {
		rest, ok := strings.CutPrefix(strings.ToLower(long), strings.ToLower(short))
		return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_. "))
	}
	tagOf := func(r check.Record) string { return strings.ToLower(languageTag().FindString(r.Own)) }
	return tagOf(a) != tagOf(b) || continues(a.Own, b.Own) || continues(b.Own, a.Own)
}
