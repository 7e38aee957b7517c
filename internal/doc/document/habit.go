package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/text"
)

// firstStatus is that of a new record, where the team's template offers none.
const firstStatus = "Proposed"

var (
	dateLabels = wordSet("date, last updated, datum, fecha, data, дата, 日付, 日期, 날짜")

	// fieldLine parts a line such as "**Date:** 2024-01-06" or "| Status | Accepted |" into what
	// stands before the label, the label, what stands between it and the value, the value, and the rest.
	fieldLine = text.LazyRegexp(`^([ *_:|+-]*)(\pL[\pL ]*?)([ *_]*[:|：][ *_]*)(.*?)([*_]* *(?:\||\\|<br ?/?>|<!--.*-->)? *)$`)
)

// startedOn returns a line as a record of that day has it, and reports whether it gives the record's date or its status.
func startedOn(today time.Time, line string) (string, bool) {
	m := fieldLine().FindStringSubmatch(line)
	if m == nil {
		return line, false
	}
	label, said := m[2], m[4]
	isHeader := strings.Contains(m[3], "|") && (strings.Contains(said, "|") || fieldLabels.has(said))
	switch {
	case said == "" || isHeader:
		return line, false
	case statusLabels.has(label) && (isMenu(choices().Split(said, -1)) || !strings.Contains(said, ": ")):
		said = openStatusIn(said)
	case dateLabels.has(label) && strings.HasPrefix(said, today.Format(time.DateOnly)) && !strings.Contains(said, ": "):
	case dateLabels.has(label) && !strings.Contains(said, ": "): // with a colon, another field shares the line
		said = today.Format(time.DateOnly)
	default:
		return line, false
	}
	return m[1] + label + m[3] + said + m[5], true
}

// openStatusIn returns the first of a template's choices that suits a record on which nobody has decided yet.
func openStatusIn(offered string) string {
	for _, choice := range choices().Split(offered, -1) {
		choice = strings.TrimFunc(choice[strings.LastIndex(choice, ":")+1:], isNoLetter)
		if openWords.has(choice) {
			return choice
		}
	}
	if offered == text.Lower(offered) {
		return text.Lower(firstStatus)
	}
	return firstStatus
}

// parting returns the headings that part a document, which are all but its title and the captions of boxes.
func (o *outline) parting() []span {
	return slices.DeleteFunc(slices.Clone(o.headings), func(sp span) bool {
		return sp.level > markup.MaxLevel || sp.head == o.title
	})
}

// headLength returns how many of a document's lines stand above its first section.
func (o *outline) headLength(lines []string) int {
	if sections := o.parting(); len(sections) > 0 {
		return sections[0].head.TopLine() - 1
	}
	return len(lines)
}

// A Habit is how a team writes its records, as far as a new one can follow without a blank. The zero value is none.
type Habit struct {
	like      markup.Document     // whose adornments of headings to use
	level     int                 // of the sections' headings
	headings  map[string][]string // by section, as each record words it
	matter    []string            // the lines of YAML front matter that give the date and the status
	titled    bool                // the front matter gives the title too
	fields    string              // the lines below the title that give them
	hasStatus bool                // in one of these, and under no heading
}

// HabitOf reads the habit from a folder's records, the latest last. Its date is today's.
func HabitOf(records []*Document, today time.Time) Habit {
	h := Habit{headings: map[string][]string{}}
	var last *Document
	for _, record := range records {
		if record.page == nil {
			continue
		}
		last = record
		for name, spans := range record.page.spans {
			if sp := spans[0]; sp.fit == exact && sp.level <= markup.MaxLevel {
				h.headings[name] = append(h.headings[name], strings.TrimFunc(sp.bare, isDecoration))
			}
		}
	}
	if last != nil {
		h.follow(last, today)
	}
	return h
}

// follow takes the look of one record, and the fields at its top that a new record can fill in by itself.
func (h *Habit) follow(record *Document, today time.Time) {
	pg, lines := record.page, strings.Split(record.Source.Text, "\n")
	if pg.title != nil && pg.title.Level == 1 { // otherwise its levels are counted from another place than ours
		h.like = pg.Document
		_, h.level = pg.placeOfLessons()
	}
	matterEnd := 0
	if lines[0] == "---" {
		matterEnd = slices.Index(lines[1:], "---") + 1
		h.titled = !pg.Metadata.Get("title").Empty()
	}
	for i, line := range lines[:pg.headLength(lines)] {
		field, isField := startedOn(today, line)
		switch {
		case !isField || strings.HasPrefix(line, "|"): // a row is nothing without its table
			continue
		case i < matterEnd:
			h.matter = append(h.matter, field)
		case h.fields != "" && text.Blank(lines[i-1]):
			h.fields += "\n" + field + "\n"
		default:
			h.fields += field + "\n"
		}
		h.hasStatus = h.hasStatus || statusLabels.has(fieldLine().FindStringSubmatch(line)[2])
	}
	if spans := pg.spans[catalog.StatusSection]; len(spans) > 0 && spans[0].level <= markup.MaxLevel {
		h.hasStatus = false
	}
}

// head writes what stands above a new record's sections.
func (h Habit) head(w writer, title string) (written string) {
	matter := h.matter
	if h.titled {
		matter = append([]string{"title: " + strconv.Quote(text.OneLine(title))}, matter...)
	}
	if len(matter) > 0 {
		written = "---\n" + strings.Join(matter, "\n") + "\n---\n\n"
	}
	written += w.Heading(1, title)
	if h.fields != "" {
		written += h.fields + "\n"
	}
	return written
}

func (h Habit) sectionLevel() int { return cmp.Or(h.level, sectionLevel) }
