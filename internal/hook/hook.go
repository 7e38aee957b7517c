// Package hook brings lessons to a coding agent while it works. An adapter for
// each client reads an event and words the reply; all between is one behaviour.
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

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A Request is one run of a hook.
type Request struct {
	Client string
	Event  string // its name, if stdin does not give one
	Stdin  io.Reader
	Dir    string // the working directory, if the event gives none
	Repo   string // the store, if it was named
}

// patience is how long an agent is kept waiting at most. It is shorter than the
// timeout in the clients' settings, since a client reports a hook that it had to end.
const patience = 4 * time.Second

// Run returns what to print, which is nothing if no lesson applies or there is an
// error. Work that outlasts its patience is left running, so the caller should exit.
func Run(r Request) ([]byte, error) {
	return guarded(patience, func() ([]byte, error) { return respond(r) })
}

// guarded turns a panic, and work that takes too long, into errors.
func guarded(limit time.Duration, work func() ([]byte, error)) ([]byte, error) {
	type outcome struct {
		output []byte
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

func respond(r Request) ([]byte, error) {
	c, known := clients[r.Client]
	if !known {
		return nil, hint.Errorf("there is no client %s", text.Quote(r.Client)).Fix("%s", text.Suggest(r.Client, Clients()))
	}
	e, err := readEvent(r.Stdin, c, r.Event)
	if err != nil || e.moment == unknown {
		return nil, err
	}
	e.dir = store.Absolute(cmp.Or(e.dir, r.Dir), r.Dir)
	s, err := openSession(e)
	if err != nil {
		return nil, err
	}
	t := &turn{event: e, session: s, namedStore: r.Repo}
	answer, err := t.reply()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.OneLine(e.name), err)
	}
	if answer.text == "" && e.moment != stop {
		answer = t.tellOfDropped()
	}
	return c.encode(e, s.timed(answer, c.hears(e))), nil
}

// A reply is what the agent is told. The zero reply is silence.
type reply struct {
	text string
	hold bool // the command, the plan or the stop does not go through
}

// A turn is the handling of one event.
type turn struct {
	event
	session    *session
	namedStore string
}

func (t *turn) reply() (reply, error) {
	switch t.moment {
	case sessionStart:
		return reply{}, t.start()
	case compaction:
		t.session.forgetSaid()
		return reply{}, t.start()
	case prompt:
		return t.onPrompt()
	case plan:
		return t.onPlan()
	case command:
		return t.onCommand()
	case afterTool:
		return reply{}, t.arrive()
	case edit:
		return t.onEdit()
	case stop:
		return t.onStop()
	}
	return reply{}, nil
}

func (t *turn) start() error {
	_, err := t.layersBeforeWork()
	return err
}

// arrive takes the note where a tool has brought the agent to a store: by a change of folder, a switch or a pull.
func (t *turn) arrive() error {
	if s := t.teamStore(t.dir); s == nil || t.session.claimed(startsFolder, s.Root) {
		return nil
	}
	return t.start()
}
