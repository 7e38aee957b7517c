package rules

import (
	"math/rand/v2"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
)

// JudgeShuffled is Judge with the rules run in a random order.
func JudgeShuffled(random *rand.Rand, f *frame.Frame, a analysis.Analysis) []analysis.Finding {
	rules := slices.Clone(all)
	random.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	return judge(rules, f, a)
}

// BrokenYields returns the codes in a yieldsTo that name no rule with a function, and so would do nothing.
func BrokenYields() (codes []analysis.Code) {
	for _, r := range all {
		for _, code := range r.yieldsTo {
			if !slices.ContainsFunc(all, func(other rule) bool { return other.code == code && other.run != nil }) {
				codes = append(codes, code)
			}
		}
	}
	return codes
}
