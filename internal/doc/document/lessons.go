package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// findAnswers returns the span of each subheading of the Lessons section that names a lesson.
func (pg *page) findAnswers(f *frame.Frame) (answers []span) {
	for _, section := range pg.spans[analysis.TrapAnswers] {
		first, _ := slices.BinarySearchFunc(pg.headings, section.start+1, func(sp span, start int) int {
			return sp.start - start
		})
		for _, sp := range pg.headings[first:] {
			if sp.start > section.end || len(answers) == max(analysis.MaxItems, len(f.Asked)) {
				break
			}
			if sp.level < runInLevel {
				sp.name = lessonNamed(sp.head.Text(), f.Asked)
			}
			if sp.name == "" {
				continue
			}
			if last := len(answers) - 1; last >= 0 {
				answers[last].end = min(answers[last].end, sp.start-1) // an answer holds no other
			}
			answers = append(answers, sp)
		}
	}
	return answers
}

const (
	maxLessonHeading = 2000 // characters that are searched for a question
	maxWordsAroundID = 4    // in a longer heading, an id that is a plain word may stand by chance

	// An id before a colon outranks any question, and a longer match a shorter one.
	rankOfWord, rankOfQuestion, rankOfLeadingID = 1, 2, 3000
)

// lessonNamed returns the lesson whose id or question a heading holds, or "".
func lessonNamed(heading string, asked []lesson.Firing) string {
	heading = text.Clip(strings.ReplaceAll(heading, "`", ""), maxLessonHeading)
	folded, key := text.Fold(heading), " "+words.Key(heading)+" "
	parts := word().FindAllString(folded, -1)
	best, bestRank := "", 0
	for _, fired := range asked {
		id, rank := text.Fold(text.OneLine(strings.ReplaceAll(fired.Lesson.ID, "`", ""))), 0
		rest, leads := strings.CutPrefix(folded, id)
		switch {
		case leads && (rest == "" || rest[0] == ':'):
			rank = rankOfLeadingID + len(id)
		case strings.Contains(key, " "+words.Key(fired.Lesson.Question)+" "):
			rank = rankOfQuestion + len(fired.Lesson.Question)
		case slices.Contains(parts, id) && (leads || len(parts) <= maxWordsAroundID || strings.ContainsAny(id, "-_") || strings.Contains(folded, "("+id+")")):
			rank = rankOfWord
		}
		if rank > bestRank {
			best, bestRank = fired.Lesson.ID, rank
		}
	}
	return best
}

func (pg *page) answers(f *frame.Frame) value.Value {
	list := value.Value{Kind: value.List}
	for _, sp := range pg.findAnswers(f) {
		var parts []string
		answer := value.Text("", sp.head.Line)
		for _, b := range pg.Blocks[sp.start:sp.end] {
			s := pg.blank.without(b.Text())
			if !text.Blank(s) {
				s = withAddresses(s, b)
			}
			if isCode(b) {
				s = asCodeSpan(b)
			}
			if b.Kind == markup.Heading || text.Blank(s) {
				continue
			}
			if len(parts) == 0 {
				answer.Line = b.Line
			}
			parts = append(parts, s)
			answer.ExtendTo(b.EndLine)
		}
		answer.Text = strings.Join(parts, "\n")
		item := value.Value{Kind: value.Object, Line: sp.head.Line}
		item.ExtendTo(pg.lastLine(sp))
		item.Set(analysis.TrapID, valueOf(sp.name, sp.head))
		item.Set(analysis.Answer, answer)
		list.Items = append(list.Items, item)
	}
	return list
}

// HasLessons reports whether the document has a section for answers to lessons.
func (d *Document) HasLessons() bool {
	if d.page == nil {
		return d.sections.Get(analysis.TrapAnswers).Kind != value.Null
	}
	return len(d.page.spans[analysis.TrapAnswers]) > 0
}

// Unasked returns the frame's lessons that a design document has no subheading for.
func (d *Document) Unasked(f *frame.Frame) []lesson.Firing {
	if d.page == nil {
		return nil
	}
	answers := d.page.findAnswers(f)
	return slice.Keep(f.Asked, func(asked lesson.Firing) bool {
		return !slices.ContainsFunc(answers, func(answer span) bool { return answer.name == asked.Lesson.ID })
	})
}

// Questions returns the text that asks lessons in this document, in its own syntax,
// and the line that it belongs before, which may lie past the end.
func (d *Document) Questions(asked []lesson.Firing) (written string, line int) {
	pg, w := d.page, d.page.writer()
	section, level := pg.placeOfLessons()
	end := len(d.Source.Text) + 2
	if section != nil {
		if section.end < len(pg.Blocks) {
			end = pg.Blocks[section.end].TopLine()
		}
		return w.questions(asked, level+1), end
	}
	if spans := pg.spans[analysis.Synthesis]; pg.template.Name == catalog.Native && len(spans) > 0 && spans[0].level == level {
		end = spans[0].head.TopLine()
	}
	return w.lessons(pg.template, asked, level), end
}

// writer writes as the document does.
func (pg *page) writer() writer { return writer{pg.syntax.Like(pg.Document)} }

// placeOfLessons returns the Lessons section and its level, or nil and the level for a new one.
func (pg *page) placeOfLessons() (section *span, level int) {
	for _, sp := range pg.spans[analysis.TrapAnswers] {
		if sp.level < markup.MaxLevel {
			return &sp, sp.level
		}
	}
	// A new Lessons section ranks with the highest of the others, unless all are very deep.
	const tooDeep = markup.MaxLevel - 1
	level = tooDeep
	for _, sp := range pg.opened {
		level = min(level, sp.level)
	}
	if level == tooDeep {
		return nil, sectionLevel
	}
	return nil, level
}

// nameAnswerHeading says where and how an answer's heading is written in this document.
func (pg *page) nameAnswerHeading(id string) string {
	_, level := pg.placeOfLessons()
	w := pg.writer()
	return w.NameHeading(level+1, id) + " under a " + w.NameHeading(level, "Lessons") + " heading"
}

// WithQuestions returns the file with lessons asked in it, and no other byte changed.
func (d *Document) WithQuestions(asked []lesson.Firing) []byte {
	written, line := d.Questions(asked)
	lines := strings.Split(strings.TrimSuffix(d.Source.Text, "\n"), "\n")
	if line > len(lines) {
		written = strings.TrimSuffix(written, "\n")
	}
	if above := min(line-1, len(lines)); above > 0 && strings.TrimSpace(lines[above-1]) != "" {
		written = "\n" + written
	}
	return d.Source.Insert(line, written)
}
