package gate

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A slot is one number of one series, which one record should have.
type slot struct {
	folder, series string
	number         int
}

func slotOf(r records.Record) (slot, bool) {
	n, _ := records.NumberingOf(r.Own)
	return slot{records.SeriesFolder(r.Folder), n.Series(), n.Number}, n.IsCounted() && !document.IsAnalysisFile(r.Name)
}

// duplicateNumbers returns a finding for each of the named documents that takes a number
// which the base branch has today, or which another of them takes. The base branch
// may have more numbers than it had when the change began.
func (g *Gate) duplicateNumbers(names []string, edited *editedSet) (map[string][]analysis.Finding, error) {
	base, after := g.InBase(), g.Project
	holders, listed := map[slot][]records.Record{}, map[string]bool{}
	added := map[slot][]records.Record{}
	findings := map[string][]analysis.Finding{}
	// A record comes before its appendices, whose names go on from its own.
	for _, name := range slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return len(a) - len(b) }) {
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
		staying := slice.Keep(holders[taken], func(r records.Record) bool { return exists(after, r.Name) || !exists(edited.before, r.Name) })
		holder, rivals := "the base branch has", staying
		if len(staying) == 0 {
			holder, rivals = "this change also adds", added[taken]
		}
		if len(rivals) > 0 && !slices.ContainsFunc(rivals, func(r records.Record) bool { return isSameRecord(record, r) }) {
			findings[name] = after.Catalog.Settings.Rules.Apply([]analysis.Finding{analysis.DuplicateNumber.At(analysis.WholeDocument, "", 1,
				"number %d is taken: %s %s", taken.number, holder, text.OneLine(after.Shown(rivals[0].Name)))})
		}
		added[taken] = append(added[taken], record)
	}
	return findings, nil
}

func addHolders(holders map[slot][]records.Record, base *check.Project, folder string) error {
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
func isSameRecord(a, b records.Record) bool {
	continues := func(long, short string) bool {
		rest, ok := strings.CutPrefix(strings.ToLower(long), strings.ToLower(short))
		return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_. "))
	}
	tagOf := func(r records.Record) string { return strings.ToLower(languageTag().FindString(r.Own)) }
	return tagOf(a) != tagOf(b) || continues(a.Own, b.Own) || continues(b.Own, a.Own)
}
