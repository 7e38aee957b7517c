// Package markup turns a document's source into a flat run of blocks with line
// ranges, and writes headings, comments and items in the same syntax. Only plain
// text that a reader sees leaves it. It knows nothing of templates or lessons.
package markup

import (
	"cmp"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// A Syntax reads and writes one markup language. Its writers take plain text
// and escape it, so that a user's words are never read back as markup.
type Syntax interface {
	// Parse reads decoded text. It fails with a *value.SyntaxError.
	// If only the metadata is broken, it also returns the blocks.
	Parse(source string) (Document, error)

	// Like returns the syntax as a parsed document writes it, such as with its adornments of headings.
	Like(doc Document) Syntax

	// NameHeading says in a few words of a remedy how a heading is written.
	NameHeading(level int, title string) string

	Heading(level int, title string) string // with a blank line below
	Comment(lines ...string) string         // with a blank line below
	Code(lines string) string               // a block of code, with a blank line below
	Metadata(key, yaml string) string       // what opens a file to give one key this value

	// These two keep `code`, **bold words** and a link such as [words](address), in the syntax's own form.
	Paragraph(content string) string       // with a blank line below
	Item(depth int, content string) string // one line of a list; the outermost depth is 1

	// Retitle returns source with a new title. old is the heading that holds the present one, or nil.
	Retitle(source string, old *Block, title string) string
}

// MaxLevel is the level of the deepest heading.
const MaxLevel = 6

// CaptionLevel is the level of the title of a box, a tab or a fold. As a heading
// it says nothing itself. It lies below every heading that is written as one.
const CaptionLevel = MaxLevel + 1

// A Document is a parsed file. It is not safe for concurrent use.
type Document struct {
	Metadata value.Value // the front matter, attributes or fields, with its keys in lower case
	Blocks   []*Block
	Headers  []*Block // the row that heads each table. It says nothing itself, so it is not among the Blocks
	Comments []Comment

	adornments []adornment // of reStructuredText's headings, by level
}

// A Comment is what stands between the marks of a comment.
type Comment struct {
	Text string
	Line int
}

// Kind is the type of a Block.
type Kind uint8

// The kinds of block. Lists and quotations are no blocks; what they hold is.
const (
	Paragraph Kind = iota
	Heading
	Row // of a table, below its header, with " | " between its cells
	Code
)

// A Block is a leaf of a document.
type Block struct {
	Kind          Kind
	Line, EndLine int
	Level         int      // of a heading, from 1
	FoldEnd       int      // of a fold's caption: the line that closes the fold, which may hold headings
	Depth         int      // how many lists it lies in
	OpensItem     bool     // it is the first block of a list item
	Unticked      bool     // it starts with an empty checkbox, which is not in its text
	Header        *Block   // of a row's table, or nil
	Images        []string // the address of each image; "" for one that is given elsewhere
	BoldLead      string   // the bold text that it starts with

	// Label is set if a paragraph starts like a heading: with a line of bold
	// text or of words alone, or with either before a colon.
	Label string

	source     string              // with its inline markup, while toPlain is set
	toPlain    func(string) string // strips inline markup
	linked     string              // the source, once it has been stripped, if it may hold an address
	afterLabel *Block
	topLine    int

	emptyBefore, emptyAfter uint8 // the empty cells at either end of a row
}

// TopLine is the first line of the markup that belongs to a block, such as an
// anchor or an overline. What is put before the block goes above that line.
func (b *Block) TopLine() int { return cmp.Or(b.topLine, b.Line) }

// Plain returns a paragraph that holds no markup.
func Plain(content string, line, endLine int) *Block {
	return &Block{source: content, Line: line, EndLine: endLine}
}

// Text is what a reader sees, with its line breaks, and with inline code in
// backticks. Most blocks are never asked, so their markup is not parsed until then.
func (b *Block) Text() string {
	if b.toPlain != nil {
		if strings.Contains(b.source, "://") || strings.Contains(b.source, "](") {
			b.linked = b.source
		}
		b.source, b.toPlain = b.toPlain(b.source), nil
	}
	return b.source
}

var linkAddress = text.LazyRegexp(`\]\(([^()\s<>]+)|(https?://[^\s<>\[\]()"'` + "`" + `]+)`)

// Addresses returns where the block's links lead, as far as its Text does not show that.
func (b *Block) Addresses() (addresses []string) {
	shown := b.Text()
	for _, m := range linkAddress().FindAllStringSubmatch(b.linked, -1) {
		if address := m[1] + m[2]; !strings.Contains(shown, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// AfterLabel is the text that follows the Label, or "" in a block that has none.
func (b *Block) AfterLabel() string {
	if b.afterLabel == nil {
		return ""
	}
	return b.afterLabel.Text()
}
