package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

const (
	maxSlugWords = 12
	firstWidth   = 4 // digits in the number of a folder's first record
)

// A place is a folder, and the records that a new one there follows.
type place struct {
	folder   string
	siblings []records.Record // the folder's records, or failing those its archived ones, the latest last
	series   []records.Record // all that share its numbers
}

func (p project) placeAt(folder string) (place, error) {
	home := records.SeriesFolder(folder)
	top := home
	if above := path.Dir(home); above != "." && (records.IsYear(path.Base(home)) || p.takesRecordsIn(above)) {
		top = above
	}
	if !p.isFolder(top) {
		return place{folder: folder}, nil // a new folder has no records; any other fault shows when it is written to
	}
	all, err := p.Records(top)
	at := place{folder: folder, series: sharingNumbers(home, all)}
	// A folder that the settings do not take still has records, and their names tell them from its other files.
	isRecord := func(r records.Record) bool {
		numbering, _ := records.NumberingOf(r.Own)
		return p.Selection.Takes(r.Name) || numbering.IsCounted() || numbering.DateLayout != ""
	}
	at.siblings = slice.Keep(all, func(r records.Record) bool { return r.Folder == folder && isRecord(r) })
	if len(at.siblings) == 0 {
		at.siblings = slice.Keep(at.series, isRecord)
	}
	slices.SortStableFunc(at.siblings, func(a, b records.Record) int { return numberOf(a) - numberOf(b) })
	return at, err
}

func numberOf(r records.Record) int {
	numbering, _ := records.NumberingOf(r.Own)
	return numbering.Number
}

// sharingNumbers returns the records of a folder, and of the folders near it that
// count on with it. One that repeats a number of this folder, or starts at 1 beside it, counts for itself.
func sharingNumbers(home string, all []records.Record) []records.Record {
	var own []int
	for _, r := range all {
		if records.SeriesFolder(r.Folder) == home {
			own = append(own, numberOf(r))
		}
	}
	apart := map[string]bool{}
	for _, r := range all {
		folder, number := records.SeriesFolder(r.Folder), numberOf(r)
		isNewSeries := len(own) == 0 && !records.IsYear(path.Base(folder)) && path.Dir(folder) != home
		if folder != home && (isNewSeries || number > 0 && slices.Contains(own, number)) {
			apart[folder] = true
		}
	}
	return slice.Keep(all, func(r records.Record) bool { return !apart[records.SeriesFolder(r.Folder)] })
}

// nextName continues the folder's numbering, or its dates. The number is 0 if the name has none.
func (p project) nextName(at place, d Draft) (name string, number int) {
	layout := p.layoutOf(at)
	own := cmp.Or(words.Slug(d.Title, maxSlugWords, false), "untitled")
	last, numbered := lastNumbering(at)
	if len(at.siblings) == 0 {
		last, numbered = records.Numbering{Width: firstWidth, Separator: "-", Title: own}, true
	}
	if strings.HasSuffix("/"+at.folder, "/openspec/changes") || strings.HasSuffix("/"+at.folder, "/.kiro/specs") {
		// These tools name a folder by its title alone, and OpenSpec adds a date only as it archives one.
		numbered = numbered && last.IsCounted()
	}
	if !numbered {
		return layout.nameFor(at.folder, own), 0
	}
	if endsInNumbers(at.siblings) {
		number = numberOf(at.siblings[len(at.siblings)-1]) + 1
		return layout.nameFor(at.folder, fmt.Sprintf("%s%s%0*d", own, last.Prefix[len(last.Prefix)-1:], last.Width, number)), number
	}
	if strings.Contains(last.Title, "_") && !strings.Contains(last.Title, "-") {
		own = strings.ReplaceAll(own, "-", "_")
	}
	separator := last.Separator
	if strings.Contains(separator, " ") || separator == "" {
		separator = "-"
	}
	if last.DateLayout != "" {
		return layout.nameFor(at.folder, last.Prefix+d.Today.Format(last.DateLayout)+separator+own), 0
	}
	if year := strings.Trim(last.Prefix, "-_. "); records.IsYear(year) {
		last.Prefix = strings.Replace(last.Prefix, year, strconv.Itoa(d.Today.Year()), 1)
	}
	number = highestNumber(last.Series(), at.series) + 1
	counted := fmt.Sprintf("%s%0*d", last.Prefix, last.Width, number)
	if last.Title == "" {
		return layout.nameFor(at.folder, counted), number
	}
	return layout.nameFor(at.folder, counted+separator+own), number
}

// endsInNumbers reports whether each record has a title of its own before its number, as "queues-007" and "fonts-008" do.
func endsInNumbers(found []records.Record) bool {
	titles, numbers := map[string]bool{}, map[int]bool{}
	for _, r := range found {
		n, _ := records.NumberingOf(r.Own)
		if n.Title != "" || !n.IsCounted() || !startsTitle().MatchString(n.Prefix) {
			return false
		}
		titles[n.Series()], numbers[n.Number] = true, true
	}
	return len(found) > 1 && len(titles) == len(found) && len(numbers) == len(found)
}

var startsTitle = text.LazyRegexp(`^\p{Ll}.*[-_.]$`)

// lastNumbering returns the numbering of the last record in the series that most of the folder's records are in.
func lastNumbering(at place) (records.Numbering, bool) {
	var numberings []records.Numbering
	var votes []string
	for _, r := range at.siblings {
		if n, ok := records.NumberingOf(r.Own); ok {
			numberings, votes = append(numberings, n), append(votes, n.Series())
		}
	}
	series := slice.MostFrequent(votes)
	numberings = slice.Keep(numberings, func(n records.Numbering) bool { return n.Series() == series })
	if padded := slice.Keep(numberings, records.Numbering.IsPadded); len(padded) > 0 {
		return padded[len(padded)-1], true
	}
	// Among names without numbers, "12-factor-app" has none either.
	if len(numberings) == 0 || 2*len(votes) < len(at.siblings) {
		return records.Numbering{}, false
	}
	last := numberings[len(numberings)-1]
	last.Width = numberings[0].Width
	return last, true
}

// A number that is more than strayFactor times the one before it, plus strayGap, is
// part of a title: "2025-roadmap" or "404-pages" among the first few records.
const strayFactor, strayGap = 10, 100

func highestNumber(series string, found []records.Record) (highest int) {
	var all []records.Numbering
	for _, r := range found {
		if n, ok := records.NumberingOf(r.Own); ok && n.IsCounted() && n.Series() == series {
			all = append(all, n)
		}
	}
	slices.SortFunc(all, func(a, b records.Numbering) int { return a.Number - b.Number })
	for i, n := range all {
		if isFew := 2*i >= len(all); isFew && !n.IsPadded() && n.Number > strayFactor*highest+strayGap {
			break
		}
		highest = n.Number
	}
	return highest
}

// A layout is the kind of file that a record is.
type layout struct {
	extension string
	inner     string // the document's name without the extension, if each record has a folder
}

// likeFolder stands for the inner name of a document that is called as its folder is.
const likeFolder = "*"

func (l layout) nameFor(folder, own string) string {
	if l.inner == "" {
		return path.Join(folder, own+l.extension)
	}
	return path.Join(folder, own, strings.Replace(l.inner, likeFolder, own, 1)+l.extension)
}

// layoutOf follows the latest records, or with none the settings.
func (p project) layoutOf(at place) layout {
	recent := at.recent()
	if len(recent) == 0 {
		taken, _ := p.takenLayout(at.folder)
		return taken
	}
	var extensions, inners []string
	for _, r := range recent {
		extensions = append(extensions, path.Ext(r.Name))
		if inner := strings.TrimSuffix(r.Inner, path.Ext(r.Inner)); inner == r.Own {
			inners = append(inners, likeFolder)
		} else if inner != "" {
			inners = append(inners, inner)
		}
	}
	l := layout{extension: slice.MostFrequent(extensions)}
	if 2*len(inners) > len(recent) {
		rank := func(inner string) int { return slices.Index(document.InnerNames, strings.ToLower(inner)) }
		l.inner = slices.MinFunc(inners, func(a, b string) int { return rank(a) - rank(b) })
	}
	return l
}

// recentRecords is how many of the last records are followed, so that a team's change of habit shows soon.
const recentRecords = 15

func (at place) recent() []records.Record {
	return at.siblings[max(0, len(at.siblings)-recentRecords):]
}

// takenLayout returns the plainest kind of record that the settings take in a folder, and Markdown if they take none.
func (p project) takenLayout(folder string) (layout, bool) {
	for _, inner := range slices.Concat([]string{""}, document.InnerNames) {
		if inner == "readme" {
			inner = "README"
		}
		for _, extension := range []string{".md", ".mdx", ".markdown", ".qmd", ".rst", ".adoc", ".asciidoc"} {
			l := layout{extension, inner}
			name := l.nameFor(folder, "0001-new")
			if !p.Selection.Takes(name) {
				continue
			}
			ofBlank := layout{path.Ext(p.Selection.TableFor(name).Blank), inner}
			if ofBlank.extension != "" && p.Selection.Takes(ofBlank.nameFor(folder, "0001-new")) {
				return ofBlank, true
			}
			return l, true
		}
	}
	return layout{extension: ".md"}, false
}
