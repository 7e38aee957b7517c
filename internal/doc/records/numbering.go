package records

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

// A Numbering is how a record's name begins: "ADR-DB-007-queues" has the prefix
// "ADR-DB-", the number 7 in three digits, the separator "-" and the title "queues".
type Numbering struct {
	Prefix     string
	Number     int
	Width      int    // digits, with the zeros in front
	DateLayout string // for package time, if a date stands in place of the number
	Separator  string // "" if no title follows
	Title      string
}

var (
	datedName = text.LazyRegexp(`^(\pL{0,8}[-_]?)(?:19|20)\d\d(?:([-_.]?)(?:0[1-9]|1[0-2])[-_.]?([0-3]\d)(?:T?\d{4,6})?|([-_.])(?:0[1-9]|1[0-2]))(?:([-_. ]+)(.*))?$`)
	digitRun  = text.LazyRegexp(`(\d+)[a-z]?([-_. ]+|$)`) // with a letter, as in 007b, records share a number
	yearAlone = text.LazyRegexp(`^(19|20)\d\d$`)

	// seriesMark is a prefix that says a number follows, unlike the "s" of "s3" or the "oauth" of "oauth2".
	seriesMark = text.LazyRegexp(`^(?:(?i:adr|rfc|rfd|[a-z][ei]p|dr|decision|design|proposal|spec)(?:[-_ .]\pL+)?[-_ .]?|(?:\p{Lu}{2,}[-_ .])+)$`)
)

const (
	maxDigits     = 6  // a longer run of digits is a time or a hash
	maxPrefix     = 24 // bytes; digits further on belong to the title
	maxPrefixGaps = 3  // as in "ADR-EU-DB-"
)

// NumberingOf reads the name of a record, without its folder and extension.
func NumberingOf(own string) (Numbering, bool) {
	if m := datedName().FindStringSubmatch(own); m != nil {
		layout := "2006" + m[2] + m[4] + "01"
		if m[3] != "" {
			layout += m[2] + "02"
		}
		return Numbering{Prefix: m[1], DateLayout: layout, Separator: m[5], Title: m[6]}, true
	}
	for _, at := range digitRun().FindAllStringSubmatchIndex(own, -1) {
		prefix, digits, separator, title := own[:at[2]], own[at[2]:at[3]], own[at[4]:at[5]], own[at[5]:]
		startsWithDigit := title != "" && unicode.IsDigit(rune(title[0]))
		switch {
		case len(digits) > maxDigits || len(prefix) > maxPrefix || gapsIn(prefix) > maxPrefixGaps:
			return Numbering{}, false
		case separator == "." && startsWithDigit:
			return Numbering{}, false // a version, or an amendment such as 12.1
		case yearAlone().MatchString(digits) && strings.HasPrefix(title, "0"):
			continue // "2026-007" is the seventh of that year
		case prefix == "" && at[3] == at[4] || len(digits) > 1 && digits[0] == '0' || seriesMark().MatchString(prefix): // "2fa" and "3d" are words
			number, _ := strconv.Atoi(digits)
			return Numbering{Prefix: prefix, Number: number, Width: len(digits), Separator: separator, Title: title}, true
		}
	}
	return Numbering{}, false
}

func isGap(r rune) bool { return strings.ContainsRune("-_. ", r) }

func gapsIn(prefix string) int { return len(strings.FieldsFunc(prefix, isGap)) }

// Series is equal for the names that count together, however their prefix is spelled.
func (n Numbering) Series() string {
	series := strings.Join(strings.FieldsFunc(strings.ToLower(n.Prefix), isGap), "-")
	if n.DateLayout != "" {
		return series + "/dated"
	}
	return series
}

// IsPadded reports whether the number has zeros in front, which no number in a title has.
func (n Numbering) IsPadded() bool { return n.Width > len(strconv.Itoa(n.Number)) }

// IsCounted reports whether the number is a place in a series. A date is not,
// nor is the 0000 or 9999 that a draft has until it gets its own.
func (n Numbering) IsCounted() bool {
	return n.Number > 0 && !slices.Contains([]int{9999, 99999, 999999}, n.Number)
}
