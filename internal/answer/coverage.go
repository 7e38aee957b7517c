package answer

import (
	"slices"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
)

// A coverage pairs the places of one firing with the entries of some answers. An entry
// that names a match is spent on it, so a second match of the same text asks again.
type coverage struct {
	places []lesson.Place
	by     []*Answer // for each place, or nil while it is open
	used   map[*Answer]bool

	files  []string // that fired, in order
	inFile map[string][]int
	equal  map[match][]int
}

// A match is a statement in one file, or with no file, in any.
type match struct {
	file   string
	digest pattern.Digest
}

// An offer is an entry that is not spent yet.
type offer struct {
	match
	isHash bool
	answer *Answer
}

func cover(places []lesson.Place, answers []*Answer) *coverage {
	c := &coverage{places: places, by: make([]*Answer, len(places)), used: map[*Answer]bool{},
		inFile: map[string][]int{}, equal: map[match][]int{}}
	if len(answers) == 0 {
		return c
	}
	c.index()
	var named, wide []offer
	for _, a := range answers {
		for _, e := range a.Covers {
			o := offer{match{fileKey(e.Path), e.Digest()}, e.Text == "", a}
			switch {
			case e.IsCommand():
				c.coverCommand(e.Command, a)
			case o.digest == 0:
				wide = append(wide, o)
			default:
				named = append(named, o)
			}
		}
	}
	// The most exact go first, so that each answer is shown beside what it was given for.
	named = slices.DeleteFunc(named, c.coverInPlace)
	named = slices.DeleteFunc(named, c.coverMoved)
	c.coverTogether(slice.Keep(named, func(o offer) bool { return o.isHash }))
	for _, o := range wide {
		c.coverWide(o)
	}
	return c
}

func (c *coverage) index() {
	file := ""
	for i, p := range c.places {
		if i == 0 || p.Path != c.places[i-1].Path {
			file = fileKey(p.Path)
			c.files = append(c.files, file)
		}
		if p.Path != "" {
			c.inFile[file] = append(c.inFile[file], i)
			c.equal[match{file, p.Digest}] = append(c.equal[match{file, p.Digest}], i)
			c.equal[match{"", p.Digest}] = append(c.equal[match{"", p.Digest}], i)
		}
	}
}

func (c *coverage) isOpen(place int) bool { return c.by[place] == nil }

func (c *coverage) give(a *Answer, places ...int) {
	for _, i := range places {
		c.used[a] = true
		if c.isOpen(i) {
			c.by[i] = a
		}
	}
}

func (c *coverage) open() (places []lesson.Place) {
	for i, p := range c.places {
		if c.isOpen(i) {
			places = append(places, p)
		}
	}
	return places
}

func (c *coverage) coverCommand(line string, a *Answer) {
	for _, call := range pattern.ReadScript(line).Calls {
		if i := slices.IndexFunc(c.places, func(p lesson.Place) bool { return p.Command != "" && p.Digest == call.Digest() }); i >= 0 {
			c.give(a, i)
		}
	}
}

// spend covers the first open place that is that match.
func (c *coverage) spend(m match, a *Answer) bool {
	equal, known := c.equal[m]
	for len(equal) > 0 && !c.isOpen(equal[0]) {
		equal = equal[1:]
	}
	if known {
		c.equal[m], c.used[a] = equal, true
		c.give(a, slice.First(equal, 1)...)
	}
	return len(equal) > 0
}

// coverInPlace knows that a lesson of paths alone is answered for the file, whatever that becomes.
func (c *coverage) coverInPlace(o offer) bool {
	places := c.inFile[o.file]
	if o.isHash && len(places) == 1 && c.places[places[0]].Text == "" && c.places[places[0]].Unread == "" {
		c.give(o.answer, places...)
		return true
	}
	return o.file != "" && c.spend(o.match, o.answer)
}

func (c *coverage) hasMoved(o offer) bool { return len(c.inFile[o.file]) == 0 }

func (c *coverage) coverMoved(o offer) bool {
	return c.hasMoved(o) && c.spend(match{"", o.digest}, o.answer)
}

// coverTogether tries the hashes that are left as sums of a file's open matches.
func (c *coverage) coverTogether(offers []offer) {
	own, moved := map[string][]offer{}, map[pattern.Digest][]offer{}
	for _, o := range offers {
		if c.hasMoved(o) {
			moved[o.digest] = append(moved[o.digest], o)
		} else {
			own[o.file] = append(own[o.file], o)
		}
	}
	for _, file := range c.files {
		open := slice.Keep(c.inFile[file], c.isOpen)
		var sum pattern.Digest
		for _, i := range open {
			sum += c.places[i].Digest
		}
		if len(open) > 0 && len(moved[sum]) > 0 {
			c.give(moved[sum][0].answer, open...)
			moved[sum] = moved[sum][1:]
			continue
		}
		// All the offers together are tried first, and then each alone, since the others' matches may have been mended.
		for _, tried := range slices.AppendSeq([][]offer{own[file]}, slices.Chunk(own[file], 1)) {
			if len(open) > 1 && c.coverSum(open, sum, tried) {
				break
			}
		}
	}
}

// coverSum covers open places if the offers add up to them, or to all but one that has come since.
func (c *coverage) coverSum(open []int, sum pattern.Digest, offers []offer) bool {
	for _, o := range offers {
		sum -= o.digest
	}
	further := slices.IndexFunc(open, func(i int) bool { return c.places[i].Digest == sum })
	if len(offers) == 0 || sum != 0 && further < 0 {
		return false
	}
	if further >= 0 {
		open = slices.Delete(slices.Clone(open), further, further+1)
	}
	for _, o := range offers {
		c.give(o.answer, open...)
	}
	return true
}

func (c *coverage) coverWide(o offer) {
	if o.file != "" {
		c.give(o.answer, c.inFile[o.file]...)
		return
	}
	for _, file := range c.files {
		c.give(o.answer, c.inFile[file]...)
	}
}
