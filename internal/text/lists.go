package text

import (
	"embed"
	"strings"
	"sync"
)

//go:embed words/*.txt
var wordFiles embed.FS

// lines returns the entries of a word list, one for each line.
func lines(name string) []string {
	data, err := wordFiles.ReadFile("words/" + name + ".txt")
	if err != nil {
		panic(err) // the lists are part of the binary
	}
	var entries []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			entries = append(entries, line)
		}
	}
	return entries
}

// wordSet loads a list of words on first use, so that starting costs nothing.
func wordSet(name string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, line := range lines(name) {
			for w := range strings.FieldsSeq(line) {
				set[Fold(w)] = true
			}
		}
		return set
	})
}

// phraseList loads a list of comma-separated phrases on first use.
func phraseList(name string) func() *Index[struct{}] {
	return sync.OnceValue(func() *Index[struct{}] {
		return indexOf(strings.Split(strings.Join(lines(name), ","), ","))
	})
}

func indexOf(phrases []string) *Index[struct{}] {
	index := NewIndex[struct{}](len(phrases))
	for _, phrase := range phrases {
		index.Add(Compile(phrase), struct{}{})
	}
	return index
}

var (
	emptyWords    = wordSet("empty")
	negations     = wordSet("negations")
	functionWords = wordSet("function")
	numberWords   = wordSet("numbers")
	loremWords    = wordSet("lorem")
	activityWords = wordSet("activities")

	stockPhrases    = phraseList("stock")
	standInPhrases  = phraseList("stand-ins")
	deferralPhrases = phraseList("deferrals")
	pointerPhrases  = phraseList("pointers")
	promptPhrases   = phraseList("prompts")
	openerPhrases   = phraseList("openers")
	askingPhrases   = phraseList("askings")
	plainOptions    = phraseList("plain-options")
)
