package history

import (
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/lesson"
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

func (r *Report) addFlags(replay *Replay, project *check.Project) error {
	watched, err := r.allFiles(project)
	set := replay.Set()
	for _, u := range r.Lessons {
		setAside := slice.Keep(u.Answers, func(a PastAnswer) bool { return a.NotApplicable })
		if lesson.NoisyOnCommits(len(u.Commits), r.CommitsSeen) || lesson.NoisyOnDocuments(len(u.Documents), r.DocumentsSeen) {
			u.flag(Noisy, "It fires on "+lesson.Noise+". Narrow its paths, patterns or triggers, or else", u.quieter())
		}
		if len(u.Answers) >= wavedOffFrom && 2*len(setAside) > len(u.Answers) {
			u.flagWavedOff(setAside)
		}
		if u.mayBeDead() && !slices.ContainsFunc(watched, func(e source.Entry) bool { return set.Concerns(u.Lesson, replay.Origin, e) }) {
			u.flag(Dead, "Its paths match no file, and it never fired. Unless such files are still to come, correct them with --path, or else", u.offCode())
		}
	}
	return err
}

// offCode returns the arguments that keep a lesson from code, and leave it to its triggers and commands if it has any.
func (u *Usage) offCode() string {
	if len(u.Lesson.Triggers)+len(u.Lesson.Commands) == 0 {
		return "--retire"
	}
	return "--clear paths,adds,removes,touches,fires_on" // an example of a line would no longer hold
}

// mayBeDead leaves out a lesson that was answered, since it must have fired before the commits that were seen.
func (u *Usage) mayBeDead() bool {
	return len(u.Lesson.Paths) > 0 && len(u.Commits)+len(u.Documents)+len(u.Answers) == 0
}

// allFiles lists the files of the repository, if any lesson may be dead.
func (r *Report) allFiles(project *check.Project) ([]source.Entry, error) {
	if !slices.ContainsFunc(r.Lessons, (*Usage).mayBeDead) {
		return nil, nil
	}
	return project.Files.Top().Find(func(source.Entry) bool { return true })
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
	for _, a := range u.Answers {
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
