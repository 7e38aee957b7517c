package document

import (
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/markup"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var (
	titleLabels = wordSet("title, titel, titre, título, название, заголовок, タイトル, 件名, 标题, 標題, 제목, short title, decision title, adr title")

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
		if !text.Blank(title.Text) && !titleLabels.has(title.Text) {
			titles = append(titles, title)
		}
	}
	add(pg.Metadata.Get("title"))
	if pg.title != nil {
		add(value.Text(pg.title.Text(), pg.title.Line))
	}
	if field := pg.titleField(); len(field.Text) <= maxFieldTitle {
		add(field)
	}
	if !slices.ContainsFunc(titles, saysSomething) {
		add(pg.subtitle())
	}
	return titles
}

func saysSomething(title value.Value) bool {
	return len(title.Text) > maxID || !onlyAnID().MatchString(title.Text)
}

// titleField returns what follows the label "Title" at the top of the document.
func (pg *page) titleField() value.Value {
	top := pg.top()
	for i, b := range top {
		if b.Kind == markup.Code || !titleLabels.mayBeIn(b.Unparsed()) {
			continue
		}
		if title, below := fieldIn(b.Text(), titleLabels); title != "" {
			return value.Text(title, b.Line+below)
		}
		if titleLabels.has(b.Text()) && i+1 < len(top) && top[i+1].Kind == markup.Paragraph {
			return value.Text(flowed(top[i+1].Text()), top[i+1].Line)
		}
	}
	return pg.columnOf(titleLabels)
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
	base := strings.TrimSuffix(path.Base(fileName), path.Ext(fileName))
	if dir := path.Base(path.Dir(fileName)); dir != "." && slices.Contains(namedByFolder, strings.ToLower(base)) {
		base = dir
	}
	if title := strings.NewReplacer("-", " ", "_", " ").Replace(base); !text.Blank(title) {
		return value.Text(title, 1)
	}
	return value.Text("untitled", 1)
}

// namedByFolder are the files whose folder says what they are about.
var namedByFolder = []string{"readme", "index", "proposal", "spec", "requirements"}
