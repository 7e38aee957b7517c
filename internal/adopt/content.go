package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
)

// findByContent makes homes of the folders whose files are design documents. Where
// several lie below one folder that holds little else, that one is their home.
func (d *discovery) findByContent(files []*file) {
	folders, inFolder := map[string][]*file{}, map[string]int{}
	for _, f := range files {
		inFolder[path.Dir(f.name)]++
	}
	for _, f := range files {
		folder := path.Dir(f.name)
		if records.NameOf(f.name) == path.Base(folder) && (mayBeRecord(f) || inFolder[folder] == 1) && folder != "." {
			folder = path.Dir(folder)
		} else if isIndex(f) || folder == "." && !f.numbered && records.NameOf(f.name) == strings.ToUpper(records.NameOf(f.name)) {
			continue // the top folder's ROADMAP and its like are no series
		}
		folders[folder] = append(folders[folder], f)
	}
	below, homesBelow := map[string][]*file{}, map[string]int{}
	for folder, own := range folders {
		for above := folder; ; above = path.Dir(above) {
			below[above] = append(below[above], own...)
			if share(own, argues) >= halfFiles {
				homesBelow[above]++
			}
			if above == "." {
				break
			}
		}
	}
	var taken []string
	shortestFirst := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, folder := range slices.SortedFunc(maps.Keys(below), shortestFirst) {
		if slices.ContainsFunc(taken, func(home string) bool { return home == "." || strings.HasPrefix(folder, home+"/") }) {
			continue
		}
		if homesBelow[folder] > 1 && areOfOneKind(below[folder]) && !liesInOneSubfolder(folder, slice.Keep(below[folder], argues)) {
			taken = append(taken, folder)
			d.addHome(folder, below[folder], true)
		} else if d.isHome(folder, folders[folder]) {
			d.addHome(folder, folders[folder], false)
		}
	}
}

// areOfOneKind reports whether most of the files are design documents, or some are and nearly all share a heading with those.
func areOfOneKind(files []*file) bool {
	if arguing := share(files, argues); arguing >= mostFiles || arguing < fewFiles {
		return arguing >= mostFiles
	}
	return slices.ContainsFunc(slice.Keep(files, argues)[0].headings, func(h document.Heading) bool {
		return meaningOf(h).role.isMain() && share(files, func(f *file) bool { return keysOf(f)[h.Key] }) >= nearlyAll
	})
}

// liesInOneSubfolder reports whether over nine in ten of the files below a folder lie below one of its subfolders.
func liesInOneSubfolder(folder string, files []*file) bool {
	counts := map[string]int{}
	for _, f := range files {
		if subfolder, _, ok := strings.Cut(strings.TrimPrefix(f.name, folder+"/"), "/"); ok {
			counts[subfolder]++
			if counts[subfolder]*oneIn > len(files)*(oneIn-1) {
				return true
			}
		}
	}
	return false
}

// minSeries is how many records of one series stand out among other files.
const minSeries = 3

// isHome reports whether the files of a folder with no telling name are records. A lone one needs a number or a blank.
func (d *discovery) isHome(folder string, files []*file) bool {
	arguing, numbered := slice.Keep(files, argues), slice.Keep(files, isNumbered)
	switch {
	case len(arguing) == 0:
		return false
	case len(numbered) >= minSeries && share(numbered, argues) >= fewFiles:
		return true
	case len(arguing) == 1 && !arguing[0].numbered && !d.awaitsRecords(folder):
		return false
	}
	return share(files, argues) >= halfFiles
}
