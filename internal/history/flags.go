package history

import (
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// A Flag is a sign that a lesson does not earn its keep.
type Flag string

const (
	Noisy    Flag = "noisy"     // it fires too often
	WavedOff Flag = "waved_off" // most answers say that it does not apply
	Dead     Flag = "dead"      // its paths match no file, and it never fired
)

// wavedOffFrom is the least number of answers of which "most" means anything.
const wavedOffFrom = 3

// A Mend is what to do about a flag.
type Mend struct {
	Flag    Flag   `json:"flag"`
	Reason  string `json:"reason"`
	Command string `json:"command"`
}

// addFlags goes by all the repositories together.
func (r *Report) addFlags(all []*observation) {
	for _, u := range r.Lessons {
		var commits, commitsSeen, documents, documentsSeen int
		var hasCode, watches bool
		for _, seen := range all {
			commits, commitsSeen = commits+len(seen.replayed.Fired[u.Lesson]), commitsSeen+seen.replayed.Seen
			documents, documentsSeen = documents+len(seen.asked[u.Lesson]), documentsSeen+seen.documents
			hasCode, watches = hasCode || seen.hasCode, watches || seen.watching[u.Lesson]
		}
		answers := u.allAnswers()
		setAside := slice.Keep(answers, func(a PastAnswer) bool { return a.NotApplicable })
		if lesson.NoisyOnCommits(commits, commitsSeen) || lesson.NoisyOnDocuments(documents, documentsSeen) {
			u.flag(Noisy, "It fires on "+lesson.Noise+". Narrow its paths, patterns or triggers, or else", u.quieter())
		}
		if len(answers) >= wavedOffFrom && 2*len(setAside) > len(answers) {
			u.flagWavedOff(setAside)
		}
		// One that was answered must have fired before the commits that were seen.
		if len(u.Lesson.Paths) > 0 && commits+documents+len(answers)+u.Local.Asked == 0 && hasCode && !watches {
			u.flag(Dead, "Its paths match no file, and it never fired. Unless such files are still to come, correct them with --path, or else", u.offCode())
		}
	}
}

// offCode returns the arguments that keep a lesson from code, and leave it to its triggers and commands if it has any.
func (u *Usage) offCode() string {
	if len(u.Lesson.Triggers)+len(u.Lesson.Commands) == 0 {
		return "--retire"
	}
	return "--clear paths,adds,removes,touches,fires_on" // an example of a line would no longer hold
}

// besideAStore are the files that a repository has even if it holds only lessons for others.
var besideAStore = pattern.NewPaths([]string{".*", "*.md", "README*", "LICEN[CS]E*", "CODEOWNERS"})

// findWatched looks for a file that each lesson's paths take, if some lesson never fired.
func (seen *observation) findWatched(replay *Replay, top *source.Tree, lessons []*lesson.Lesson) error {
	seen.watching = map[*lesson.Lesson]bool{}
	silent := slice.Keep(lessons, func(l *lesson.Lesson) bool { return len(l.Paths) > 0 && len(seen.replayed.Fired[l]) == 0 })
	if len(silent) == 0 {
		return nil
	}
	set := replay.Set()
	files, err := top.Find(func(e source.Entry) bool { return !replay.Settings.IsStoreFile(replay.Place.Folder, e.Name) })
	seen.hasCode = slices.ContainsFunc(files, func(e source.Entry) bool { return !besideAStore.Takes(e.Name) })
	for _, l := range silent {
		seen.watching[l] = slices.ContainsFunc(files, func(e source.Entry) bool { return set.Concerns(l, replay.Origin, e) })
	}
	return err
}

// flag notes a flag. The reason leads up to the command, which is a learn with those arguments.
func (u *Usage) flag(flag Flag, reason, arguments string) {
	command := "multidim learn --id " + text.ShellWord(text.Printable(u.ID)) + " " + arguments
	u.Flags, u.Mends = append(u.Flags, flag), append(u.Mends, Mend{flag, reason, command})
}

// quieter returns the arguments that take a lesson one step down.
func (u *Usage) quieter() string {
	if u.Lesson.Severity == lesson.Low {
		return "--retire"
	}
	return "--severity low"
}

// maxLeftOut is how many files a mend may leave out one by one. Past that, the pattern is at fault.
const maxLeftOut = 5

// flagWavedOff offers to leave out the files in which the lesson did not apply, if they are few and it never applied there.
func (u *Usage) flagWavedOff(setAside []PastAnswer) {
	const reason = "Most answers say that it does not apply. "
	files := map[string]bool{}
	for _, a := range setAside {
		for _, name := range a.Files {
			files[name] = true
		}
	}
	for _, a := range u.allAnswers() {
		for i := 0; i < len(a.Files) && !a.NotApplicable; i++ {
			delete(files, a.Files[i])
		}
	}
	if len(files) == 0 || len(files) > maxLeftOut || !u.Lesson.OnCode() {
		u.flag(WavedOff, reason+"Narrow its paths, patterns or triggers, or else", u.quieter())
		return
	}
	var arguments []string
	for _, pattern := range u.Lesson.Paths {
		arguments = append(arguments, "--path "+text.ShellWord(text.Printable(pattern)))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		arguments = append(arguments, "--path "+text.ShellWord("!/"+asPattern.Replace(text.Printable(name))))
	}
	u.flag(WavedOff, reason+"To leave out the files that they name", strings.Join(arguments, " "))
}

// asPattern keeps the brackets and braces in a file's name from being read as a pattern's.
var asPattern = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
