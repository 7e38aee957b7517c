package document

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var (
	titleLabels = wordSet("title, titel, titre, título, название, заголовок, タイトル, 件名, 标题, 標題, 제목, short title, decision title, adr title")

	// subjectLabels name the title only where nothing else does.
	subjectLabels = wordSet("subject, name, topic")

	// onlyAnID is a heading that says which record this is, and not what it is about.
	onlyAnID = text.LazyRegexp(`^\W*(?:(?:\p{Lu}{1,5}[-_ #]*){0,3}\d+|(?i:adr|rfc|(?:architectur(?:e|al) )?decision(?: record)?)[-_ #:]*\d*)\W*$`)
)

// maxID is the size of the longest heading that onlyAnID can be meant for.
const maxID = 40

// maxFieldTitle is the size of the longest text in a Title field that is still a title.
const maxFieldTitle = 300

// titles returns all that the document gives as its title: in the metadata, as
// its first heading, and in a field or a section called Title.
func (pg *page) titles() (titles []value.Value) {
	add := func(title value.Value) {
		if !text.Blank(title.Text) && !titleLabels.has(title.Text) && !subjectLabels.has(title.Text) {
			titles = append(titles, title)
		}
	}
	add(pg.Metadata.Get("title"))
	if pg.title != nil {
		add(value.Text(pg.title.Text(), pg.title.Line))
	}
	add(pg.secondTitle())
	add(pg.titleField(titleLabels))
	if !slices.ContainsFunc(titles, saysSomething) {
		add(pg.subtitle())
		add(pg.titleField(subjectLabels))
	}
	return titles
}

func saysSomething(title value.Value) bool {
	return len(title.Text) > maxID || !onlyAnID().MatchString(title.Text)
}

// secondTitle returns a heading of the first level that stands below a banner or a
// table of contents, above all sections. Where sections are of that level too, it is one of them.
func (pg *page) secondTitle() (found value.Value) {
	inSections := false
	for _, sp := range pg.headings {
		_, opens := pg.opened[sp.head]
		if sp.level == 1 && sp.head != pg.title {
			if opens || inSections || sp.start > topBlocks || found.Line > 0 {
				return value.Value{}
			}
			found = value.Text(sp.head.Text(), sp.head.Line)
		}
		inSections = inSections || opens && sp.level < runInLevel
	}
	if !inSections {
		return value.Value{}
	}
	return found
}

// titleField returns what follows one of the labels at the top of the document, if that is short enough for a title.
func (pg *page) titleField(labels vocabulary) value.Value {
	field := pg.topField(labels)
	if len(field.Text) > maxFieldTitle {
		return value.Value{}
	}
	return field
}

func (pg *page) topField(labels vocabulary) value.Value {
	top := pg.top()
	for i, b := range top {
		if b.Kind == markup.Code || !labels.mayBeIn(b.Unparsed()) {
			continue
		}
		field, below := fieldIn(b.Text(), labels)
		if field != "" {
			return value.Text(field, b.Line+below)
		}
		if labels.has(b.Text()) && i+1 < len(top) && top[i+1].Kind == markup.Paragraph {
			return value.Text(flowed(top[i+1].Text()), top[i+1].Line)
		}
	}
	if cells := pg.column(pg.topHeaders(), labels); len(cells) > 0 {
		return cells[0]
	}
	return value.Value{}
}

// subtitle returns the heading directly below the first, unless it opens a section.
func (pg *page) subtitle() value.Value {
	at := slices.Index(pg.top(), pg.title)
	if at < 0 || at+2 >= len(pg.Blocks) {
		return value.Value{}
	}
	below := pg.Blocks[at+1]
	if _, opens := pg.opened[below]; opens || below.Kind != markup.Heading || !strings.Contains(below.Text(), " ") {
		return value.Value{}
	}
	if _, opens := pg.opened[pg.Blocks[at+2]]; !opens {
		return value.Value{} // it has content of its own, so it is a section that the template lacks
	}
	return value.Text(below.Text(), below.Line)
}

// subjectOf is the first title that is more than an id, else the first, else the file's name.
func subjectOf(titles []value.Value, fileName string) value.Value {
	if len(titles) > 0 {
		return titles[max(0, slices.IndexFunc(titles, saysSomething))]
	}
	return value.Text(cmp.Or(titleInName(fileName), "untitled"), 1)
}

// titleInName returns the words of a file's name, or of its folder's, or "".
func titleInName(fileName string) string {
	base, dir := strings.TrimSuffix(path.Base(fileName), path.Ext(fileName)), path.Base(path.Dir(fileName))
	if dir != "." && slices.Contains(InnerNames, strings.ToLower(base)) {
		base = dir
	}
	title := strings.NewReplacer("-", " ", "_", " ").Replace(base)
	if text.Blank(title) {
		return ""
	}
	return title
}

// InnerNames are what the documents in a record's own folder are called. The one that is written first comes first.
var InnerNames = []string{"proposal", "spec", "requirements", "readme", "index", "_index", "adr", "rfc", "decision", "design", "plan", "tasks"}
