package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const (
	maxStatus        = 100 // characters; a status is a word or two, and perhaps a date
	maxStatusEntries = 30  // a longer Status section is prose
)

var (
	statusLabels = wordSet("status, state, current status, decision status, adr status, statut, état, estado, estatus, situação, статус, состояние, ステータス, 状態, 状态, 狀態, 상태")
	statusBadge  = text.LazyRegexp(`(?i)/badge/status-([\pL_%0-9]+)`)

	// checkbox matches one in text. Its group is set if it is empty.
	checkbox = text.LazyRegexp(`(\[ ?\]|\( \)|[☐⬜🔲○])|[\[(][xX*][\])]|[☑☒]`)
)

// status looks in the metadata, then under a Status heading, then at the top.
func (pg *page) status() string {
	for _, key := range []string{"status", "state"} {
		if status := pg.Metadata.Get(key).Joined(); status != "" {
			return status
		}
	}
	if section, ok := pg.statusSection(); ok {
		return current(pg.statusEntries(pg.content(section), pg.headersBetween(section.head.Line, pg.lineBelow(section))))
	}
	top := pg.top()
	if end := slices.IndexFunc(top, pg.opensArgument); end >= 0 {
		top = top[:end]
	}
	for i, b := range top {
		if status := statusField(b); status != "" {
			return status
		}
		if b.Kind == markup.Paragraph && statusLabels.has(b.Unparsed()) {
			options := top[i+1:]
			end := slices.IndexFunc(options, func(option *markup.Block) bool { return option.Depth <= b.Depth })
			if end >= 0 {
				options = options[:end]
			}
			return current(pg.statusEntries(options, nil))
		}
	}
	return current(textsOf(pg.column(pg.topHeaders(), statusLabels)))
}

// opensArgument reports whether a block is the heading of a required section. A "status:" below that is about something else.
func (pg *page) opensArgument(b *markup.Block) bool {
	sp := pg.opened[b]
	return b.Kind == markup.Heading && sp.fit > partial && pg.requires(sp.name)
}

func (pg *page) statusSection() (span, bool) {
	if spans := pg.spans[catalog.StatusSection]; len(spans) > 0 && (spans[0].fit > partial || spans[0].start <= topBlocks && !strings.Contains(text.Lower(spans[0].head.Text()), "quo")) {
		return spans[0], true
	}
	for _, sp := range pg.headings {
		if sp.start > topBlocks {
			break
		}
		if sp.level < runInLevel && sp.head != pg.title && statusLabels.has(sp.head.Text()) {
			return sp, true
		}
	}
	return span{}, false
}

// statusField returns what a badge or a "Status:" line in the block says.
func statusField(b *markup.Block) string {
	if b.Kind == markup.Code {
		return ""
	}
	if len(b.Images) > 0 {
		if found := statusBadge().FindStringSubmatch(strings.Join(b.Images, " ")); found != nil {
			return strings.NewReplacer("_", " ", "%20", " ").Replace(found[1])
		}
	}
	if !statusLabels.mayBeIn(b.Unparsed()) {
		return ""
	}
	status, _ := fieldIn(b.Text(), statusLabels)
	return withoutUnticked(status)
}

// statusEntries returns what a Status section says, one entry for each line of a history, less the boxes that are not ticked.
func (pg *page) statusEntries(section, headers []*markup.Block) (entries []string) {
	section = slice.First(section, maxStatusEntries)
	if cells := pg.column(headers, statusLabels); len(cells) > 0 {
		return textsOf(cells)
	}
	if len(section) == 0 {
		section = slice.First(headers, 1) // a table of one row, which serves as a frame
	}
	for _, b := range section {
		if status := statusField(b); status != "" {
			return []string{status}
		}
		if b.Kind == markup.Code || b.Unticked {
			continue
		}
		for i, line := range strings.Split(text.Clip(b.Text(), maxStatusEntries*maxStatus), "\n") {
			line = withoutUnticked(line)
			first, _ := utf8.DecodeRuneInString(line)
			if i > 0 && len(entries) > 0 && unicode.IsLower(first) {
				entries[len(entries)-1] += " " + line
			} else if !text.Blank(line) {
				entries = append(entries, line)
			}
		}
	}
	return entries
}

// withoutUnticked returns a line less each empty checkbox and the choice that follows it.
func withoutUnticked(line string) string {
	if text.IsASCII(line) && !strings.ContainsAny(line, "[(") {
		return line
	}
	line = text.Clip(line, maxStatusEntries*maxStatus)
	var kept strings.Builder
	from, isUnticked := 0, false
	for _, box := range checkbox().FindAllStringSubmatchIndex(line, -1) {
		if !isUnticked {
			kept.WriteString(line[from:box[0]])
		}
		from, isUnticked = box[1], box[2] >= 0
	}
	if !isUnticked {
		kept.WriteString(line[from:])
	}
	return strings.TrimSpace(kept.String())
}

func textsOf(values []value.Value) []string {
	return slice.Map(values, func(v value.Value) string { return v.Text })
}

var isoDate = text.LazyRegexp(`\d{4}-\d\d-\d\d`)

// current returns the entry of a status's history that holds today: the one with
// the latest date, and without dates the one that has come furthest.
func current(entries []string) string {
	if len(entries) < 2 {
		return strings.Join(entries, "")
	}
	if isMenu(entries) {
		return ""
	}
	best, bestStage := entries[0], stageOf(entries[0])
	for _, entry := range entries[1:] {
		stage := stageOf(entry)
		if stage == unknown || stage == closed && !slices.ContainsFunc(clausesOf(entry), clause.isAboutTheRecord) {
			continue
		}
		// "Proposed by Ann" reopens nothing, and a record that has a successor stays closed.
		isLater := stage == closed || stage == settled && bestStage != settled && !namesSuccessor(best)
		if date, bestDate := isoDate().FindString(entry), isoDate().FindString(best); date != "" && bestDate != "" && date != bestDate {
			isLater = date > bestDate
		}
		if isLater {
			best, bestStage = entry, stage
		}
	}
	return best
}
