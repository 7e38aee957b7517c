// Package hook brings lessons to a coding agent while it works. Package agent
// reads each event and words the reply, and package gate says which lessons apply and how they stand.
//
// It must be quiet and harmless. It says nothing unless a lesson applies, says
// that once, and lets the agent go on whenever it cannot do its job. It writes
// only to the user's cache folder.
package hook

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A Request is one run of a hook.
type Request struct {
	Client string
	Event  string // its name, if stdin does not give one
	Stdin  io.Reader
	Stdout io.Writer
	Dir    string // the working directory, if the event gives none
	Repo   string // the store, if it was named
}

// patience is how long an agent is kept waiting at most. It is shorter than the
// timeout in the clients' settings, since a client reports a hook that it had to end.
const patience = 4 * time.Second

// Run writes the reply, which is nothing if no lesson applies or there is an error.
// Work that outlasts its patience is left running, so the caller should exit.
func Run(r Request) error {
	deliver, err := guarded(patience, func() (func(), error) { return respond(r) })
	if deliver != nil {
		deliver()
	}
	return err
}

// guarded turns a panic, and work that takes too long, into errors.
func guarded(limit time.Duration, work func() (func(), error)) (func(), error) {
	type outcome struct {
		output func()
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: hint.Errorf("the hook failed: %v", cause).Fix("report this as a bug")}
			}
		}()
		output, err := work()
		done <- outcome{output, err}
	}()
	select {
	case o := <-done:
		return o.output, o.err
	case <-time.After(limit):
		return nil, hint.Errorf("the hook gave up after %v", limit).Fix("send one event on stdin, and see that `git status` is quick here")
	}
}

// respond works out the reply, and returns the step that delivers it.
func respond(r Request) (deliver func(), err error) {
	e, err := agent.ReadEvent(r.Stdin, r.Client, r.Event)
	if err != nil || e.Moment == agent.Unknown {
		return nil, err
	}
	e.Dir = store.Absolute(cmp.Or(e.Dir, r.Dir), r.Dir)
	e.Folders = slice.Map(e.Folders, func(folder string) string { return store.Absolute(folder, e.Dir) })
	if _, _, err := store.NewSearch(r.Repo, e.Dir).OnDisk(); err != nil && r.Repo != "" {
		return nil, err
	}
	s, err := openSession(e)
	if err != nil {
		return nil, err
	}
	t := &turn{Event: e, session: s, namedStore: r.Repo}
	answer, err := t.reply()
	if err != nil && answer.Text == "" {
		return nil, fmt.Errorf("%s: %w", text.OneLine(e.Name), err)
	}
	answer = t.withOffer(answer)
	if answer.Text == "" && e.Moment != agent.Stop {
		answer = t.tellOfDropped()
	}
	return func() {
		if t.deliver(answer, r.Stdout) {
			t.countSaid()
		}
		for _, o := range t.outcomes {
			t.count(o)
		}
	}, nil
}

// A turn is the handling of one event.
type turn struct {
	agent.Event
	session    *session
	namedStore string

	marks    []mark    // that its reply will make
	saying   []told    // in that reply
	outcomes []outcome // to count
	insists  bool      // it holds a command, whatever was said before
}

func (t *turn) reply() (agent.Reply, error) {
	switch t.Moment {
	case agent.SessionStart:
		return agent.Reply{}, t.start()
	case agent.Compaction:
		t.session.forgetSaid()
		return agent.Reply{}, t.start()
	case agent.Prompt:
		return t.onPrompt()
	case agent.Plan:
		return t.onPlan()
	case agent.Command:
		return t.onCommand()
	case agent.AfterTool:
		return agent.Reply{}, t.arrive()
	case agent.Edit:
		return t.onEdit()
	case agent.Stop:
		return t.onStop()
	}
	return agent.Reply{}, nil
}

func (t *turn) start() error {
	_, err := t.sitesBeforeWork(nil)
	return err
}

// arrive takes the note where a tool has brought the agent to a store: by a change of folder, a switch or a pull.
func (t *turn) arrive() error {
	if root := t.teamStore(t.Dir); root == "" || t.session.claimed(startsFolder, root) {
		return nil
	}
	return t.start()
}
