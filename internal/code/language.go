// Package code reads source files as tokens and statements, and finds code patterns in them. It has no grammar
// of any language, only a table of what each one's comments, strings and statements look like, so broken code
// is read too. It knows nothing of lessons or changes, and does no I/O.
package code

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// A Language is one row of the table.
type Language struct {
	Name     string
	files    list // extensions with their dot, and whole names
	programs list // that a first line with "#!" may name

	comments      list // each runs to the end of its line
	blockComments [][2]string
	quotes        []quote               // the longest opening first
	heredoc       func() *regexp.Regexp // matches a marker; its first group is the word that ends the text
	inNames       string                // what a name may hold besides letters, digits and "_"

	ends       ending
	joinsAfter list   // a line that ends in one of these goes on
	joinsAt    list   // a line that starts with one of these belongs to the one before
	labels     list   // a statement that starts with one of these opens a block at its ":"
	branches   list   // each starts another branch of the statement before it
	clauses    list   // each starts a further piece of the statement before it
	groups     list   // after one of these, round brackets hold statements
	actions    list   // in a statement that starts with the first, each of these starts an item
	optional   []list // words that a pattern need not name
	separator  string // alone on a line, it ends a statement
	decorator  string

	sections func() *regexp.Regexp // matches a line that opens all up to the next such line
	traits   trait
}

type list []string

func (l list) has(word string) bool { return slices.Contains(l, word) }

func fields(s string) list { return strings.Fields(s) }

type quote struct {
	open, close string
	embeds      string // opens code within the string, up to the matching bracket
	prefix      byte   // that must stand before it, if any
	raw         bool   // a backslash escapes nothing
	long        bool   // it may span lines
}

// An ending says where a statement ends, if no ";" does it.
type ending int

const (
	atLineEnd   ending = iota // deeper-indented lines are the block that it opens
	atDedent                  // deeper-indented lines are its own
	atSemicolon               // and nowhere else
)

type trait uint

const (
	foldsCase     trait = 1 << iota
	unquotedText        // words need no quotes, so an apostrophe or a "#" within one is only a character
	bareWords           // quotes around a word do not count
	plainLines          // ";" ends nothing, and a round or square bracket is given up where its lines dedent
	regexLiterals       // /like this/
	markup              // JSX
	lifetimes           // 'a is no string
	literalBraces       // braces never hold a block of statements
	members             // each comma-separated item counts as a statement
	listItems           // "- " opens a block
	markedNames         // a name may end in "?" or "!"
	inPage              // code stands between "<?" and "?>"
	joinsStrings        // strings that follow each other are one
	unread              // each line is a statement, and nothing else is known
)

func (l *Language) is(t trait) bool { return l.traits&t != 0 }

// HasFormatters reports whether the layout and the quotes of a statement are known to mean nothing.
func (l *Language) HasFormatters() bool { return !l.is(unquotedText | unread) }

var (
	double, single = quote{open: `"`, close: `"`}, quote{open: `'`, close: `'`}
	triple         = quote{open: `"""`, close: `"""`, long: true}
	slashStar      = [][2]string{{"/*", "*/"}}
	operators      = fields(", . = + - * / % && || | & => -> := == != += ??")
)

// likeC gives a row what the languages with braces have in common.
func likeC(l Language) *Language {
	l.comments, l.blockComments = append(l.comments, "//"), slices.Concat(l.blockComments, slashStar)
	l.quotes = append(l.quotes, double, single)
	l.joinsAfter, l.joinsAt = operators, append(l.joinsAt, ".", "{")
	l.labels, l.branches = fields("case default"), fields("else elseif catch finally")
	return &l
}

func javaScript(name, files string, traits trait) *Language {
	return likeC(Language{Name: name, files: fields(files), programs: fields("node"), inNames: "$", ends: atDedent, decorator: "@",
		quotes: []quote{{open: "`", close: "`", embeds: "${", long: true}}, traits: traits | regexLiterals})
}

// Languages is the table.
var Languages = []*Language{
	{
		Name: "Python", files: fields(".py .pyi .pyw .bzl"), programs: fields("python"), comments: fields("#"),
		quotes: []quote{triple, {open: `'''`, close: `'''`, long: true}, double, single},
		labels: fields("if elif else for while try except finally with def class async"), branches: fields("elif else except finally"),
		decorator: "@", traits: literalBraces | joinsStrings,
	},
	javaScript("JavaScript", ".js .jsx .mjs .cjs .tsx", markup),
	javaScript("TypeScript", ".ts .mts .cts", 0),
	likeC(Language{Name: "Go", files: fields(".go"), groups: fields("import var const type"),
		quotes: []quote{{open: "`", close: "`", raw: true, long: true}}}),
	{
		Name: "Ruby", files: fields(".rb .rake .gemspec .ru Gemfile Rakefile"), programs: fields("ruby"), comments: fields("#"),
		blockComments: [][2]string{{"=begin", "\n=end"}},
		quotes:        []quote{{open: `"`, close: `"`, embeds: "#{", long: true}, single, {open: "%w[", close: "]", long: true}},
		heredoc:       text.LazyRegexp(`^<<[~-]?['"]?([A-Z_][A-Z_0-9]*)['"]?`), inNames: "@",
		joinsAfter: fields(", . = + - && || => and or"), joinsAt: fields(". &"),
		branches: fields("else elsif"), clauses: fields("when in rescue ensure end"), traits: regexLiterals | markedNames,
	},
	likeC(Language{Name: "Java", files: fields(".java"), quotes: []quote{triple}, inNames: "$", ends: atDedent, decorator: "@"}),
	likeC(Language{Name: "Kotlin", files: fields(".kt .kts"), ends: atDedent, decorator: "@",
		quotes: []quote{{open: `"""`, close: `"""`, raw: true, long: true}, {open: `"`, close: `"`, embeds: "${"}}}),
	likeC(Language{Name: "C#", files: fields(".cs"), ends: atDedent, decorator: "[",
		quotes: []quote{{open: `"""`, close: `"""`, raw: true, long: true}, {open: `@"`, close: `"`, raw: true, long: true}}}),
	likeC(Language{Name: "PHP", files: fields(".php"), programs: fields("php"), comments: fields("#"), blockComments: [][2]string{{"?>", "<?"}},
		quotes:  []quote{{open: `"`, close: `"`, long: true}, {open: `'`, close: `'`, long: true}},
		heredoc: text.LazyRegexp(`^<<< ?['"]?(\w+)['"]?`), inNames: "$", ends: atDedent, decorator: "#[", traits: inPage}),
	likeC(Language{Name: "Rust", files: fields(".rs"), ends: atDedent, joinsAt: fields("where"), decorator: "#[", traits: lifetimes,
		quotes: []quote{{open: `##"`, close: `"##`, raw: true, long: true}, {open: `#"`, close: `"#`, raw: true, long: true},
			{prefix: 'r', open: `"`, close: `"`, raw: true, long: true}, {open: `"`, close: `"`, long: true}}}),
	likeC(Language{Name: "C", files: fields(".c .h .cc .cpp .hpp .cxx"), ends: atDedent, traits: joinsStrings,
		quotes: []quote{{prefix: 'R', open: `"`, close: `)"`, raw: true, long: true}}}),
	{
		Name: "SQL", files: fields(".sql .ddl .pgsql .psql"), comments: fields("--"), blockComments: slashStar,
		quotes:  []quote{{open: `'`, close: `'`, raw: true, long: true}, {open: `"`, close: `"`, raw: true}, {open: "`", close: "`", raw: true}},
		actions: fields("ALTER ADD DROP MODIFY CHANGE RENAME VALIDATE"), separator: "GO",
		optional: []list{fields("IF NOT EXISTS"), fields("IF EXISTS"), fields("ONLY"), fields("COLUMN"), fields("public .")},
		ends:     atSemicolon, traits: foldsCase | bareWords | literalBraces,
		sections: text.LazyRegexp(`(?im)^--\s*(\+goose |\+migrate |migrate:|!|\+micrate )?(up|down)s?\b[ \w:]{0,20}\r?$`),
	},
	{
		Name: "HCL", files: fields(".tf .tfvars .hcl .nomad .tofu"), comments: fields("# //"), blockComments: slashStar,
		quotes: []quote{{open: `"`, close: `"`, embeds: "${"}}, heredoc: text.LazyRegexp(`^<<-?(\w+)`), inNames: "-",
	},
	{
		Name: "YAML", files: fields(".yaml .yml"), comments: fields("#"), quotes: []quote{double, {open: `'`, close: `'`, raw: true}},
		inNames: "-", sections: text.LazyRegexp(`(?m)^---`), traits: unquotedText | bareWords | plainLines | literalBraces | listItems,
	},
	{
		Name: "JSON", files: fields(".json .jsonc .json5 .ipynb"), comments: fields("//"), blockComments: slashStar,
		quotes: []quote{double}, ends: atSemicolon, traits: members,
	},
	{
		Name: "TOML", files: fields(".toml .ini .cfg"), comments: fields("#"), inNames: "-",
		quotes:   []quote{triple, double, {open: `'`, close: `'`, raw: true}},
		sections: text.LazyRegexp(`(?m)^\[.*\]`), traits: unquotedText | plainLines | literalBraces,
	},
	{
		Name: "shell", files: fields(".sh .bash .zsh .ksh .bats"), programs: fields("sh bash zsh ksh dash ash"), comments: fields("#"),
		quotes:  []quote{{open: `"`, close: `"`, embeds: "$(", long: true}, {open: `'`, close: `'`, raw: true, long: true}},
		heredoc: text.LazyRegexp(`^<<-? ?['"\\]?([A-Za-z_]\w*)['"]?`), inNames: "-$",
		joinsAfter: fields("| && ||"), joinsAt: fields("{"), branches: fields("else elif"), clauses: fields("then do done fi esac"),
		traits: unquotedText | bareWords,
	},
	{
		Name: "Dockerfile", files: fields("Dockerfile Containerfile .dockerfile"), comments: fields("#"),
		quotes: []quote{double, {open: `'`, close: `'`, raw: true}}, inNames: "-$",
		sections: text.LazyRegexp(`(?im)^FROM `), traits: unquotedText | bareWords | plainLines | literalBraces,
	},
	{
		Name: "Make", files: fields("Makefile GNUmakefile .mk"), comments: fields("#"),
		quotes: []quote{double, {open: `'`, close: `'`, raw: true}}, inNames: "-$", traits: unquotedText | bareWords | plainLines,
	},
}

var (
	// Other is for the files of no language in the table.
	Other = &Language{Name: "other", quotes: []quote{double, single}, joinsAt: fields("{"), traits: unquotedText | plainLines}

	// Lines is for a piece of a file, where nothing is known of what stands around it.
	Lines = &Language{Name: "lines", traits: unread}
)

// templates are the extensions that follow that of the file which they make.
var templates = fields(".erb .j2 .jinja .tmpl .tpl .template")

// LanguageOf goes by a file's extension, then by its name up to the first dot, and then by the program that its first line names.
func LanguageOf(name, content string) *Language {
	base := path.Base(name)
	if templates.has(path.Ext(base)) {
		base = strings.TrimSuffix(base, path.Ext(base))
	}
	stem, _, _ := strings.Cut(base, ".")
	for _, key := range []string{strings.ToLower(path.Ext(base)), stem} {
		for _, l := range Languages {
			if l.files.has(key) {
				return l
			}
		}
	}
	if first, _, _ := strings.Cut(content[:min(len(content), 100)], "\n"); strings.HasPrefix(first, "#!") {
		for _, word := range strings.Fields(first) {
			for _, l := range Languages {
				if l.programs.has(strings.TrimRight(path.Base(word), "0123456789.")) {
					return l
				}
			}
		}
	}
	return Other
}

// signsOf are what gives an example's language away, as far as that matters to how it is read.
var signsOf = []struct {
	name    string
	matches func() *regexp.Regexp
}{
	{".sql", text.LazyRegexp(`(?im)\A\s*(--|(select|insert|update|delete|create|alter|drop|truncate|lock|begin)\s+\w)`)},
	{".rb", text.LazyRegexp(`(?m)^\s*end\s*$| do( \|.*\|)?$|\w[ ,] ?:\w|\.\w+[!?]`)},
	{".js", text.LazyRegexp(`(?m)(^|\s)//|/\*|[;{]\s*$|=>`)},
	{".yaml", text.LazyRegexp(`\A\s*(- )?[\w.-]+:(\s|$)`)},
	{".sh", text.LazyRegexp(`\s--?[a-z]`)},
}

// Guess returns the language of a few lines that have no file name. If nothing gives it away, that is Python, and it is not sure.
func Guess(example string) (l *Language, isSure bool) {
	for _, signs := range signsOf {
		if signs.matches().MatchString(example) {
			return LanguageOf(signs.name, ""), true
		}
	}
	return LanguageOf(".py", ""), false
}
