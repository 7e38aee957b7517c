package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
)

// A session is what is remembered of one conversation, as small files in a folder
// of the user's cache. A file is made once and never changed, and of the events
// that try at the same time one succeeds. So there is no lock to wait for.
type session struct {
	cache string // multidim's part of the user's cache folder
	dir   string
	agent string
}

// The folders of the cache.
const (
	sessionsCache = "sessions"
	lessonsCache  = "lessons"
)

// The folders of a session.
const (
	saidFolder      = "said"      // what a model has been told; compaction empties it
	askedFolder     = "asked"     // the rejections that held a stop, and the lessons that sent a plan back
	answeredFolder  = "answered"  // the commands that go through
	roundsFolder    = "rounds"    // the stops that were held in a row
	startsFolder    = "starts"    // for each store, where the session began
	notesFolder     = "notes"     // and what fired there already
	editedFolder    = "edited"    // the files that the agent's tools changed
	onCodeFolder    = "on-code"   // the lessons that were said of the agent's code
	countedFolder   = "counted"   // the outcomes that the report knows of
	postponedFolder = "postponed" // context that waits for an event that can carry it
)

// keepFor is how long a session that is not used can still be resumed.
const keepFor = 30 * 24 * time.Hour

func openSession(e agent.Event) (*session, error) {
	cache, err := disk.Cache("")
	if err != nil {
		return nil, cannotRemember(err)
	}
	// Events without an id are taken for one session a day in each folder.
	id := cmp.Or(e.SessionID, e.Dir+time.Now().Format(time.DateOnly))
	s := &session{cache, filepath.Join(cache, sessionsCache, disk.NameFor(id)), e.AgentID}
	now := time.Now()
	_ = os.Chtimes(s.dir, now, now) // the folder is made only once there is something to remember
	return s, nil
}

func cannotRemember(err error) error {
	return hint.Errorf("the session cannot be remembered, so no lesson is said: %w", err).Fix("make the user's cache folder writable")
}

// claim reports whether this event is the first to ask for a key. If that cannot
// be remembered it is false, so that nothing is repeated or held without end.
func (s *session) claim(folder string, key ...string) bool {
	_ = os.MkdirAll(filepath.Join(s.dir, folder), 0o700) // the next step fails too
	f, err := os.OpenFile(filepath.Join(s.dir, folder, disk.NameFor(key...)), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	return err == nil && f.Close() == nil
}

func (s *session) claimed(folder string, key ...string) bool {
	_, err := os.Lstat(filepath.Join(s.dir, folder, disk.NameFor(key...)))
	return err == nil
}

// release reports whether this event is the one that takes a claim back.
func (s *session) release(folder string, key ...string) bool {
	return os.Remove(filepath.Join(s.dir, folder, disk.NameFor(key...))) == nil
}

func (s *session) empty(folder string) {
	_ = os.RemoveAll(filepath.Join(s.dir, folder)) // what stays only keeps the hooks quiet
}

// said is the folder for what this agent's model has been told. Each subagent has its own.
func (s *session) said() string { return filepath.Join(saidFolder, disk.NameFor(s.agent)) }

func (s *session) forgetSaid() { s.empty(s.said()) }

// save stores a record, and reports whether it is the first under that key.
func (s *session) save(folder, key string, record any) (bool, error) {
	data, err := json.Marshal(record)
	if err := cmp.Or(err, os.MkdirAll(s.dir, 0o700)); err != nil {
		return false, cannotRemember(err)
	}
	err = disk.Create(s.dir, folder+"/"+disk.NameFor(key), data, disk.Private)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return false, cannotRemember(err)
	}
	return err == nil, nil
}

// load reports whether there is a sound record under that key.
func (s *session) load(folder, key string, record any) bool {
	return readRecord(filepath.Join(s.dir, folder, disk.NameFor(key)), record)
}

func readRecord(name string, record any) bool {
	data, err := os.ReadFile(name)
	return err == nil && json.Unmarshal(data, record) == nil
}

// recordsIn returns all that a folder of the session holds.
func recordsIn[T any](s *session, folder string) []T {
	entries, _ := os.ReadDir(filepath.Join(s.dir, folder))
	var all []T
	for _, entry := range entries {
		var record T
		if !strings.HasPrefix(entry.Name(), disk.TempPrefix) && readRecord(filepath.Join(s.dir, folder, entry.Name()), &record) {
			all = append(all, record)
		}
	}
	return all
}

// timed returns what to reply now. Context that the model would not hear waits for the next event that has nothing to say.
func (s *session) timed(r agent.Reply, heard bool) agent.Reply {
	switch {
	case r.Text != "" && !r.Hold && !heard:
		_, _ = s.save(postponedFolder, r.Text, r.Text) // if it is lost, the stop still asks
		return agent.Reply{}
	case r.Text == "" && heard:
		for _, waiting := range recordsIn[string](s, postponedFolder) {
			if s.release(postponedFolder, waiting) {
				return agent.Reply{Text: waiting}
			}
		}
	}
	return r
}

// expireOthers removes the sessions that nobody has used for long, and parsed stores of that age.
func (s *session) expireOthers() {
	expire(filepath.Join(s.cache, sessionsCache))
	expire(filepath.Join(s.cache, lessonsCache))
	expire(filepath.Join(s.cache, gate.HeldFolder))
}

func expire(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // the next session tries again
		}
	}
}
