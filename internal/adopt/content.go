package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/check"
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
		if f.recordName() == path.Base(folder) && (mayBeRecord(f) || inFolder[folder] == 1) && folder != "." {
			folder = path.Dir(folder)
		} else if isIndex(f) || folder == "." && !f.numbered && f.recordName() == strings.ToUpper(f.recordName()) {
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
	for _, folder := range slices.SortedFunc(maps.Keys(below), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		if slices.ContainsFunc(taken, func(home string) bool { return home == "." || strings.HasPrefix(folder, home+"/") }) {
			continue
		}
		if homesBelow[folder] > 1 && share(below[folder], argues) >= mostFiles && !liesInOneSubfolder(folder, check.Keep(below[folder], argues)) {
			taken = append(taken, folder)
			d.addHome(folder, below[folder], true)
		} else if d.isHome(folder, folders[folder]) {
			d.addHome(folder, folders[folder], false)
		}
	}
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
	arguing, numbered := check.Keep(files, argues), check.Keep(files, isNumbered)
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
