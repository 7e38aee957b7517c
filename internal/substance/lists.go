package substance

import (
	"embed"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/words"
)

//go:embed words/*.txt
var wordFiles embed.FS

var lists = words.Lists{FS: wordFiles}

// phraseList loads a list of comma-separated phrases on first use.
func phraseList(name string) func() *words.Index[struct{}] {
	return sync.OnceValue(func() *words.Index[struct{}] {
		return indexOf(strings.Split(strings.Join(lists.Lines(name), ","), ","))
	})
}

func indexOf(phrases []string) *words.Index[struct{}] {
	index := words.NewIndex[struct{}](len(phrases))
	for _, phrase := range phrases {
		index.Add(words.Compile(phrase), struct{}{})
	}
	return index
}

var (
	loremWords = lists.Words("lorem")

	stockPhrases    = phraseList("stock")
	standInPhrases  = phraseList("stand-ins")
	deferralPhrases = phraseList("deferrals")
	pointerPhrases  = phraseList("pointers")
	promptPhrases   = phraseList("prompts")
	plainOptions    = phraseList("plain-options")
)
