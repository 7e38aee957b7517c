package gate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// pairVersions returns the name that each of the new documents had before.
func pairVersions(before *check.Project, oldNames []string, after *check.Project, names []string) (map[string]string, error) {
	olds, oldErr := readVersions(before, oldNames)
	news, newErr := readVersions(after, names)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	earlier, taken := alike.Pair(olds, news), map[string]bool{}
	for _, was := range earlier {
		taken[was] = true
	}
	for _, name := range names {
		// A record that was written over, and did not move away, is still that file's past.
		if _, wasThere := slices.BinarySearch(oldNames, name); wasThere && !taken[name] {
			earlier[name] = name
		}
	}
	return earlier, nil
}

func readVersions(p *check.Project, names []string) ([]alike.Version, error) {
	versions := make([]alike.Version, len(names))
	for i, name := range names {
		data, err := p.Read(name)
		if gitrepo.IsAbsent(err) {
			return nil, err // an object that the clone lacks must not pass for an unreadable document
		}
		content, _ := text.Decode(data)
		versions[i] = alike.Version{Name: name, Short: records.NameOf(name), Bag: wordingOf(content.Text)}
	}
	return versions, nil
}

// wordingOf leaves out the words of grammar, since any two texts share them.
func wordingOf(s string) alike.Bag {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }
	return alike.BagOf(func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text.Lower(s), isGap) {
			if !words.FunctionWords()[word] && !yield(word) {
				return
			}
		}
	})
}
