package adopt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// addTo returns the settings file, which says old, with what was found added to it. It only inserts lines.
func (d *discovery) addTo(data []byte, old catalog.Settings) ([]byte, catalog.Settings, error) {
	source, err := text.Decode(data)
	if err != nil {
		return nil, old, err
	}
	lines := strings.Split(source.Text, "\n")
	written, _ := value.ParseTOML(source.Text) // it gave old
	var headers []int                          // the index in lines of each [[documents]]
	for i := range old.Documents {
		headers = append(headers, value.TOMLLine(source.Text, "documents", strconv.Itoa(i))-1)
	}
	cannotAdd := hint.Errorf("%s is written in a form that init cannot add to, and was left alone", catalog.SettingsFile).
		Fix("give each table a [[documents]] or [templates.NAME] line of its own, and run it again")
	if len(headers) > 0 && value.EditTOML(source.Text).Inline("documents") {
		return nil, old, cannotAdd
	}
	d.collections = slices.DeleteFunc(d.collections, func(c *collection) bool { // "auto" names a template too
		return c.own > 0 && (c.Template == "" || !written.Get("documents").Items[c.own-1].Get("template").Empty())
	})
	additions := d.additions(lines, headers, old)
	for i := len(lines); i >= 0; i-- {
		if additions[i] != "" {
			data = source.Insert(i+1, additions[i])
			source, _ = text.Decode(data) // Insert keeps the encoding
		}
	}
	settings, err := catalog.ParseSettings(data)
	if err != nil {
		return nil, old, cannotAdd
	}
	return data, settings, nil
}

// additions returns the text to put before each of the lines, by its index. One past the last is the end.
func (d *discovery) additions(lines []string, headers []int, old catalog.Settings) map[int]string {
	additions, end := map[int]string{}, len(lines)
	rest, tables := records.Defaults, ""
	for _, c := range d.collections {
		if c.own > 0 {
			additions[headers[c.own-1]+1] = keysFor(c.Template, c.Blank, old.Documents[c.own-1].Blank == "")
			continue
		}
		rest.Exclude = append(rest.Exclude, slice.Keep(c.Exclude, records.Selection{records.Defaults}.Takes)...)
		c.Exclude = append(c.Exclude, excludedByPeople(c, old.Documents)...)
		tables += "\n" + documentsTable(c.Documents)
	}
	if i := slices.IndexFunc(old.Documents, isCatchAll); i >= 0 && tables != "" {
		at := headers[i]
		for at > 0 && strings.HasPrefix(lines[at-1], "#") {
			at--
		}
		additions[at] += tables[1:] + "\n"
	} else if len(old.Documents) == 0 && tables != "" {
		additions[end] = tables + "\n# The default paths, for documents that come later.\n" + documentsTable(rest)
	} else {
		additions[end] = tables
	}
	for _, t := range d.templates {
		isTheirs := slices.ContainsFunc(old.Templates, func(own catalog.Template) bool { return own.Name == t.Name })
		isUsed := slices.ContainsFunc(d.collections, func(c *collection) bool { return c.Template == t.Name })
		if !isTheirs && !t.IsFree() && isUsed {
			additions[end] += "\n" + templateTable(t)
		}
	}
	return additions
}

// excludedByPeople returns the patterns that keep a new table from taking what the catch-all table leaves out.
func excludedByPeople(c *collection, tables []catalog.Documents) (patterns []string) {
	for _, table := range tables {
		for _, pattern := range table.Exclude {
			isOurs := strings.HasPrefix(pattern, "**/{README,") || pattern == "**/testdata/**"
			applies := strings.HasPrefix(pattern, "*") || strings.HasPrefix(pattern, c.home+"/")
			if isCatchAll(table) && !isOurs && applies {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

func documentsTable(d catalog.Documents) string {
	written := "[[documents]]\npaths = " + value.TOMLStrings(d.Paths) + "\n"
	if len(d.Exclude) > 0 {
		written += "exclude = " + value.TOMLStrings(d.Exclude) + "\n"
	}
	if d.RecordsOnly {
		written += "records_only = true # no indexes, templates, task lists, agents' files or vendored folders\n"
	}
	return written + keysFor(d.Template, d.Blank, true)
}

func keysFor(template, blank string, withBlank bool) (written string) {
	if template != "" {
		written = "template = " + value.TOMLString(template) + "\n"
	}
	if blank != "" && withBlank {
		written += "blank = " + value.TOMLString(blank) + "\n"
	}
	return written
}

// templateTable writes a template with one line for each section. For a
// built-in one it leaves out the headings, so that the table adjusts it and does not replace it.
func templateTable(t catalog.Template) string {
	written := "# A required section must have content. An expected one may be absent or say \"None\", and warns if it is unfinished.\n"
	written += "[templates." + tomlKey(t.Name) + "]\n"
	builtIn, _ := catalog.DefaultSettings().Template(t.Name)
	if !t.BuiltIn {
		written += "subject_from = " + value.TOMLStrings(t.SubjectFrom) + " # where lessons look for their triggers, beside the title\n"
	}
	for i, s := range t.Sections {
		keys, comment := []string{"headings = " + onOneLine(s.Headings)}, ""
		if i < len(builtIn.Sections) && slices.Equal(s.Headings, builtIn.Sections[i].Headings) {
			keys, comment = nil, " # built in: "+text.List(s.Headings, maxNamed)
		}
		switch {
		case s.Required:
			keys = append(keys, "required = true")
		case s.Expected:
			keys = append(keys, "expected = true")
		case keys == nil:
			keys = append(keys, "required = false")
		}
		written += fmt.Sprintf("sections.%s = { %s }%s\n", tomlKey(s.Name), strings.Join(keys, ", "), comment)
	}
	return written
}

// onOneLine writes a list as an inline table needs it.
func onOneLine(list []string) string {
	return "[" + strings.Join(slice.Map(list, value.TOMLString), ", ") + "]"
}

func tomlKey(name string) string {
	if text.IsASCII(name) {
		return name // it is a slug
	}
	return value.TOMLString(name)
}
