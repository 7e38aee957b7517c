package history

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Framed is a frame, and what is to be said beside it.
type Framed struct {
	*frame.Frame
	Notices  []string
	settings catalog.Settings
}

// Markdown writes the frame as a document to fill in.
func (f Framed) Markdown() string {
	native, _ := f.settings.Template(catalog.Native) // it is built in
	return document.Scaffold("", f.Frame, native, document.Habit{})
}

// A Framer builds frames. It lists a repository's documents once for each commit, since that costs far more than a frame does.
type Framer struct {
	mu        sync.Mutex
	listedFor listing
	documents []string
}

type listing struct {
	root string
	head gitrepo.Hash
}

// Frame builds the frame that a store gives for a request. The notices name the personal lessons that its subject sets off,
// and the related decisions, from the working directory dir. Those stay out of the frame, so that it is the same for everyone.
func (fr *Framer) Frame(s, personal *store.Store, dir string, request frame.Request) (Framed, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return Framed{}, err
	}
	own, notices := gate.PersonalBeside(s.Root, personal)
	request.Lessons = gate.WithPersonal(snapshot.Lessons(), own)
	f, err := frame.Build(snapshot.Catalog, request)
	if err != nil {
		return Framed{}, err
	}
	for _, suggested := range slice.First(f.Suggested, maxNamed) {
		l := suggested.Lesson
		notices = append(notices, fmt.Sprintf("your personal lesson %s applies too; it is not in the frame, and needs no answer. %s %s",
			text.OneLine(l.ID), text.AsSentence(text.Clip(l.Incident(), maxTitle)), text.Clip(l.Question+" "+l.Guidance(), 2*maxTitle)))
	}
	if len(f.Suggested) > maxNamed {
		notices = append(notices, "more of your personal lessons apply; `multidim lessons` with this subject lists them")
	}
	return Framed{f, slices.Concat(notices, fr.relatedNotice(s, dir, f.Subject), snapshot.Notices), snapshot.Settings}, nil
}

// relatedNotice names the decisions that are close to a subject, if there are any.
func (fr *Framer) relatedNotice(s *store.Store, dir, subject string) []string {
	if s.Personal {
		return nil // it has no documents, and the working directory may be a whole home folder
	}
	p, err := check.Open(check.Options{Dir: dir, Store: s})
	if err != nil {
		return nil // the store's own notices name the fault
	}
	defer p.Files.Close()
	var named []string
	for _, d := range Related(p, fr.documentsOf(s, p), subject) {
		about := text.Quote(d.Title)
		if d.Status != "" {
			about += ", " + text.OneLine(d.Status)
		}
		named = append(named, text.OneLine(d.Path)+" ("+about+")")
	}
	if len(named) == 0 {
		return nil
	}
	return []string{"related decisions, to read first: " + strings.Join(named, "; ")}
}

func (fr *Framer) documentsOf(s *store.Store, p *check.Project) []string {
	now := listing{root: s.Root}
	if place, err := s.Place(); err == nil {
		head, _ := place.Head()
		now.head = head.Commit
	}
	fr.mu.Lock()
	defer fr.mu.Unlock()
	if now != fr.listedFor || now.head == "" {
		fr.listedFor, fr.documents = now, p.AllDocuments()
	}
	return fr.documents
}
