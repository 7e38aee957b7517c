package document

import (
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A retelling writes an analysis as prose and lists. It adds only labels, and drops only the ids that no text cites.
type retelling struct {
	writer
	sections value.Value
	cited    map[string]bool // every word of its texts, and so every id that they cite
}

func newRetelling(w writer, sections value.Value) retelling {
	r := retelling{w, sections, map[string]bool{}}
	for _, name := range sections.Names() {
		for _, item := range r.items(name) {
			for _, field := range saying(name, item) {
				for _, w := range word().FindAllString(field.Value.Joined(), -1) {
					r.cited[w] = true
				}
			}
		}
	}
	return r
}

// items returns those of a list, or a section that is no list as its only item.
func (r retelling) items(section string) []value.Value {
	v := r.sections.Get(section).Decoded(value.List).Decoded(value.Object)
	if v.Kind != value.List {
		v.Items = []value.Value{v}
	}
	items := slice.Map(v.Items, func(item value.Value) value.Value { return item.Decoded(value.Object) })
	return slice.Keep(items, func(item value.Value) bool { return len(scalars(item)) > 0 })
}

// scalars returns the texts and the numbers at any depth of v. The first of a field has its name.
func scalars(v value.Value) (all []string) {
	if !text.Blank(v.Text) {
		return []string{strings.TrimSpace(v.Text)}
	}
	for _, item := range v.Items {
		all = append(all, scalars(item)...)
	}
	for _, field := range v.Fields {
		if within := scalars(field.Value); len(within) > 0 && !text.Blank(field.Name) {
			all = append(append(all, analysis.Label(field.Name)+": "+within[0]), within[1:]...)
		}
	}
	return all
}

// saying returns the fields of an item that hold text, in the order of its section. Ids and marks are left out.
func saying(section string, item value.Value) []value.Field {
	if item.Kind != value.Object {
		return []value.Field{{Name: section, Value: item}}
	}
	s, _ := analysis.SectionNamed(section)
	names := slices.Concat(s.Fields, slice.Without(item.Names(), s.Fields))
	var fields []value.Field
	for _, name := range slice.Without(names, []string{s.IDField, analysis.Primary, analysis.References}) {
		if v := item.Get(name); len(scalars(v)) > 0 && !text.Blank(name) {
			fields = append(fields, value.Field{Name: name, Value: v})
		}
	}
	return fields
}

// plainLabels stand before a field in a team's record, where the native label would be jargon.
var plainLabels = map[string]string{
	"risk": "Risk", "dependency": "Dependency", "blind_spots": "Blind spot", "tensions": "", analysis.FalsificationTest: "To test it",
	analysis.FirstOrderEffect: "If it happens", analysis.SecondOrderEffect: "Then", "sub_analysis": "",
}

// labelledText writes one text of a field as a sentence. An item's own text needs no label, unless it would be mistaken without one.
func labelledText(field, said string, isOwn bool) string {
	label, isKnown := plainLabels[field]
	if !isKnown && !isOwn {
		label = analysis.Label(field)
	}
	if label != "" {
		label += ": "
	}
	return label + asSentence(said)
}

// asSentence ends a text with a full stop, or if it has lines of its own, with a line's end.
func asSentence(said string) string {
	if strings.Contains(said, "\n") {
		return said + "\n"
	}
	return text.AsSentence(said)
}

// citedID returns an item's id if a text cites it, and otherwise "".
func (r retelling) citedID(section string, item value.Value) string {
	s, _ := analysis.SectionNamed(section)
	id := item.Get(s.IDField).Text
	// An id that is a number or a plain word stands in a text by chance.
	if !r.cited[id] || !strings.ContainsFunc(id, isNoLetter) || !strings.ContainsFunc(id, unicode.IsLetter) {
		return ""
	}
	return id
}

// entries returns each item of a section as a few sentences.
func (r retelling) entries(section string) (entries []string) {
	_, isKnown := analysis.SectionNamed(section)
	for _, item := range r.items(section) {
		var sentences []string
		if id := r.citedID(section, item); id != "" {
			sentences = []string{"(" + id + ")"}
		}
		for i, field := range saying(section, item) {
			said := strings.Join(slice.Map(scalars(field.Value), asSentence), " ")
			sentences = append(sentences, labelledText(field.Name, said, field.Name == section || i == 0 && isKnown))
		}
		entries = append(entries, strings.Join(sentences, " "))
	}
	return entries
}

// crossTalk returns each text of one of that section's fields.
func (r retelling) crossTalk(isWanted func(field string) bool) (entries []string) {
	for _, item := range r.items(analysis.CrossTalk) {
		for _, field := range slice.Keep(saying(analysis.CrossTalk, item), func(f value.Field) bool { return isWanted(f.Name) }) {
			for _, said := range scalars(field.Value) {
				entries = append(entries, labelledText(field.Name, said, false))
			}
		}
	}
	return entries
}

func (r retelling) list(entries ...[]string) (written string) {
	for _, entry := range slices.Concat(entries...) {
		written += r.Item(1, entry)
	}
	return asBlock(written)
}

var (
	blankLine = text.LazyRegexp(`\n\s*\n`)
	bullet    = text.LazyRegexp(`(?:^|\n)\s*(?:[-*•] +|\d{1,2}[.)] +)`)
	fenced    = text.LazyRegexp("(?ms)^```[^`\n]*\n(.*?)\n```$")
)

// prose keeps the paragraphs, the lists and the blocks of code that an author typed into a text.
func (r retelling) prose(texts ...string) (written string) {
	all := strings.ReplaceAll(strings.Join(texts, "\n\n"), "\r\n", "\n")
	codes := fenced().FindAllStringSubmatch(all, -1)
	for i, between := range fenced().Split(all, -1) {
		for _, paragraph := range blankLine().Split(between, -1) {
			pieces := bullet().Split(paragraph, -1)
			if !text.Blank(pieces[0]) {
				written += r.Paragraph(pieces[0])
			}
			written += r.list(pieces[1:])
		}
		if i < len(codes) {
			written += r.Code(strings.Join(slice.Map(strings.Split(codes[i][1], "\n"), text.Printable), "\n"))
		}
	}
	return written
}

// factsInParagraph is how many facts make one paragraph of the context.
const factsInParagraph = 3

func (r retelling) context() (written string) {
	for some := range slices.Chunk(r.entries(analysis.Facts), factsInParagraph) {
		written += r.prose(strings.Join(some, " "))
	}
	return written
}

// consequences writes those that the author added as a section, and then the risks.
func (r retelling) consequences() string {
	name, _ := slice.Find(r.sections.Names(), func(name string) bool { return strings.EqualFold(name, forConsequences) })
	if own := r.entries(name); len(own) == 1 && strings.Contains(own[0], "\n") {
		return r.prose(own...) + r.list(r.entries(analysis.SecondOrderRisks))
	}
	return r.list(r.entries(name), r.entries(analysis.SecondOrderRisks))
}

// asProse returns the parts of a record in a team's template. If the decision has a heading, a summary gets its first sentence.
func (r retelling) asProse(hasDecision bool) []*part {
	decision := r.entries(analysis.Synthesis)
	decided := &part{written: r.prose(decision...), suits: []string{analysis.Synthesis, forDesign}, heading: "Decision"}
	summary := &part{suits: []string{forSummary}}
	if !hasDecision {
		decided.suits = append(decided.suits, forSummary)
	} else if len(decision) > 0 {
		summary.written = r.prose(slice.First(text.Sentences(flowed(blankLine().Split(decision[0], 2)[0])), 1)...)
	}
	isBlindSpot := func(field string) bool { return field == "blind_spots" }
	tensions := r.crossTalk(func(field string) bool { return !isBlindSpot(field) })
	parts := []*part{
		{written: r.context(), suits: []string{analysis.Facts}, heading: "Context"},
		decided,
		summary,
		{written: r.list(r.entries(analysis.DecisionCriteria)), suits: []string{analysis.DecisionCriteria, forGoals},
			serves: []string{forRationale}, heading: "What matters", isNote: true},
		{written: r.list(r.entries(analysis.Alternatives)), suits: []string{analysis.Alternatives},
			serves: []string{forRationale}, heading: "Alternatives considered"},
		{written: r.list(r.entries(analysis.Hypotheses), r.entries(analysis.HiddenDependencies)), suits: []string{analysis.Hypotheses},
			heading: "Assumptions", isNote: true},
		{written: r.consequences(), suits: []string{forConsequences},
			heading: "Consequences"},
		{written: r.list(r.entries(analysis.Contradictions), tensions), suits: []string{analysis.Contradictions},
			heading: "Tensions", isNote: true},
		{written: r.prose(r.entries(analysis.Premortem)...), suits: []string{analysis.Premortem},
			heading: "An imagined failure", isNote: true},
		{written: r.prose(r.entries(analysis.TargetedRecursion)...), suits: []string{analysis.TargetedRecursion},
			heading: "A closer look", isNote: true},
		{written: r.list(r.entries(analysis.OpenQuestions), r.crossTalk(isBlindSpot)), suits: []string{analysis.OpenQuestions},
			heading: "Open questions", isNote: true},
	}
	return append(parts, slice.Keep(r.ownSections(), func(p *part) bool { return !strings.EqualFold(p.suits[0], forConsequences) })...)
}

// ownSections returns the sections that the author added to the frame's.
func (r retelling) ownSections() (parts []*part) {
	for _, name := range r.sections.Names() {
		if _, isKnown := analysis.SectionNamed(name); !isKnown && !text.Blank(name) {
			parts = append(parts, &part{written: r.prose(r.entries(name)...), suits: []string{name}, heading: analysis.Label(name)})
		}
	}
	return parts
}

// An answered is a lesson's heading and its answer.
type answered struct{ heading, written string }

func (r retelling) answers(c *catalog.Catalog) (answers []answered) {
	for _, item := range r.items(analysis.TrapAnswers) {
		heading := item.Get(analysis.TrapID).Text
		id, _, _ := strings.Cut(heading, ":")
		if file := c.LessonFile(id); file != nil {
			heading = file.Lesson.ID + ": " + file.Lesson.Question
		}
		if said := item.Get(analysis.Answer).Joined(); !text.Blank(said) {
			answers = append(answers, answered{heading, r.prose(said)})
		}
	}
	return answers
}
