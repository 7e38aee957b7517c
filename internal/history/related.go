package history

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Decision is an earlier document that is close to the work at hand.
type Decision struct {
	Path   string `json:"path"` // from the working directory
	Title  string `json:"title"`
	Status string `json:"status"` // as the document gives it, or ""
}

// The ranking is BM25, with the title as a field of its own. docs/figures.md says how it was measured.
const (
	maxRelated = 3
	maxTerms   = 64  // different words of a task; its subject is among the first
	maxTitle   = 200 // characters
	shortlist  = 24  // documents that are parsed for their title; the rest are only skimmed

	// saturation is BM25's k1: the mentions at which a word counts half. It is far above
	// the usual 1.2, because a long document mentions nearly everything once or twice.
	saturation   = 8
	lengthWeight = 0.75           // BM25's b: how far a long document's mentions are discounted
	titleWeight  = 8 * saturation // mentions that a word in the title is worth: it counts nearly in full
	bodyShare    = 1.0 / 3        // of its score that a document keeps if the task has no word of its title

	// closeFrom is the score from which a document is close. About one unrelated task in seven reaches it.
	closeFrom = 0.25

	// A document is also close if it is one of very few that discuss what most of the task is about. That is how
	// a record is found by an option that it rejected, and that its title does not name.
	discussedFrom = 2 // mentions
	mostOfTheTask = 0.5
)

// Related returns the few of the named documents that are closest to a task, and none if none is close.
func Related(p *check.Project, names []string, task string) []Decision {
	related := []Decision{}
	for _, c := range rank(p, names, task) {
		if len(related) < maxRelated && (c.score >= closeFrom || c.rareShare >= mostOfTheTask) {
			related = append(related, Decision{p.Shown(c.name), c.title, c.status})
		}
	}
	return related
}

// A candidate is a document, and how often it holds each of a task's terms.
type candidate struct {
	name, title, status string
	size                int // in bytes
	counts              []int
	inTitle             []bool
	titleShare          float64 // of the title's terms that the task holds
	rareShare           float64 // of the task's weight, in the terms that this document discusses and few others hold
	score               float64
}

// rank returns the shortlist, closest first.
func rank(p *check.Project, names []string, task string) []*candidate {
	terms := termsOf(task)
	if len(terms) == 0 {
		return nil
	}
	index := words.NewIndex[int](len(terms))
	for i, term := range terms {
		index.Add(term, i)
	}
	candidates := parallel.Map(len(names), func(i int) *candidate {
		data, _ := p.Read(names[i]) // check reports a document that cannot be read
		content, _ := text.Decode(data)
		c := &candidate{name: names[i], size: len(content.Text), counts: make([]int, len(terms))}
		for paragraph := range strings.SplitSeq(content.Text, "\n\n") { // so that one accent slows only its paragraph
			for _, hit := range index.Skim(paragraph) {
				c.counts[hit.Value]++
			}
		}
		c.inTitle = holds(index, len(terms), names[i]) // until the real title is known
		return c
	})
	scorer := newScorer(candidates, len(terms))
	scorer.sort(candidates)
	candidates = slice.Keep(slice.First(candidates, shortlist), func(c *candidate) bool { return c.score > 0 })
	candidates = parallel.Map(len(candidates), func(i int) *candidate {
		c := candidates[i]
		data, _ := p.Read(c.name)
		doc, _ := p.Parse(c.name, data)
		if doc == nil || doc.Claim.Request.Subject == "" {
			return nil
		}
		c.title, c.status = text.Clip(doc.Claim.Request.Subject, maxTitle), doc.Status
		c.inTitle = holds(index, len(terms), c.title)
		shared := slice.Keep(c.inTitle, func(held bool) bool { return held })
		c.titleShare = min(1, float64(len(shared))/float64(max(1, len(termsOf(c.title)))))
		return c
	})
	candidates = slice.Keep(candidates, func(c *candidate) bool { return c != nil })
	scorer.sort(candidates)
	return candidates
}

// holds says which of the terms are in s.
func holds(index *words.Index[int], terms int, s string) []bool {
	found := make([]bool, terms)
	for _, hit := range index.Skim(s) {
		found[hit.Value] = true
	}
	return found
}

// termsOf returns the words that say what a task is about, each once. In a script without spaces, a term is two characters.
func termsOf(task string) (terms []words.Pattern) {
	tokens, seen := words.Tokenize(task), map[string]bool{}
	for i, token := range tokens {
		word := token.Text
		switch {
		case token.Kind == words.Unspaced && token.Glued && tokens[i-1].Kind == words.Unspaced:
			word = tokens[i-1].Text + word
		case token.Kind != words.Word, len(word) == 1, words.FunctionWords()[word], words.EmptyWords()[word]:
			continue
		}
		if term := words.Compile(word); !seen[term.Form()] && len(terms) < maxTerms {
			terms, seen[term.Form()] = append(terms, term), true
		}
	}
	return terms
}

// A scorer knows what is usual among all the documents.
type scorer struct {
	holders  []int     // how many documents hold each term
	weights  []float64 // BM25's inverse document frequency of each, as its share of the task's
	meanSize float64
}

func newScorer(all []*candidate, terms int) scorer {
	s := scorer{holders: make([]int, terms)}
	for _, c := range all {
		s.meanSize += float64(c.size) / float64(len(all))
		for term, count := range c.counts {
			s.holders[term] += min(count, 1)
		}
	}
	total := 0.0
	for _, n := range s.holders {
		rarity := math.Log(1 + (float64(len(all)-n)+0.5)/(float64(n)+0.5))
		s.weights, total = append(s.weights, rarity), total+rarity
	}
	for term := range s.weights {
		s.weights[term] /= total
	}
	return s
}

// sort scores the candidates, and puts the highest first.
func (s scorer) sort(candidates []*candidate) {
	for _, c := range candidates {
		s.score(c)
	}
	slices.SortFunc(candidates, func(a, b *candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.name, a.name)) })
}

func (s scorer) score(c *candidate) {
	c.score, c.rareShare = 0, 0
	length := 1 - lengthWeight + lengthWeight*float64(c.size)/max(s.meanSize, 1)
	for term, count := range c.counts {
		mentions := float64(count) / length
		if c.inTitle[term] {
			mentions += titleWeight
		}
		c.score += s.weights[term] * mentions / (mentions + saturation)
		if count >= discussedFrom && s.holders[term] <= maxRelated {
			c.rareShare += s.weights[term]
		}
	}
	c.score *= bodyShare + (1-bodyShare)*c.titleShare
	c.score *= math.Sqrt(float64(len(c.counts))) // the longer a task, the less of it any one document is about
}
