package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Options say what to check.
type Options struct {
	Dir      string       // the working directory
	Repo     string       // the store, if it was named
	Store    *store.Store // or the store itself, if it is already open
	Paths    []string     // files, folders or patterns; none means every document
	Template string
	Base     string // judge only what changed since the merge base with this revision
	Rev      string // judge a commit, not the working tree
	Fix      bool
	Terminal io.Writer // where a fetch shows its progress, or nil
}

// A project is a store's working tree, ready to judge documents.
type project struct {
	view
	*judge
	store    *store.Store
	problems []*catalog.Problem
	notices  []string
	close    func()
}

const noStore = "there is no multidim.toml here, so the default settings apply; `multidim init` makes one"

func findStore(o Options) (s *store.Store, found bool, err error) {
	if o.Store != nil && !o.Store.Personal {
		return o.Store, true, nil
	}
	s, found, err = store.FindProject(o.Repo, o.Dir)
	if !found && err == nil && len(o.Paths) > 0 && o.Store == nil && o.Rev == "" {
		// A document named from outside is judged by its own repository's lessons.
		if theirs, found, err := store.FindProject("", store.Absolute(o.Paths[0], o.Dir)); found {
			return theirs, true, err
		}
	}
	return s, found, err
}

// soundOnly is for a repository that never opted in: its contexts folder may be something else entirely.
func soundOnly(c *catalog.Catalog) *catalog.Catalog {
	return catalog.New(c.Settings, slices.DeleteFunc(slices.Clone(c.Files()), func(f *catalog.File) bool { return f.Problem != nil }))
}

func newProject(s *store.Store, dir string) *project {
	p := &project{store: s, close: func() {}}
	p.site = site{root: s.Root, dir: store.Absolute(dir, dir)}
	p.place, _ = s.Place() // none is needed to judge files
	return p
}

func open(o Options) (*project, error) {
	s, found, err := findStore(o)
	if err != nil {
		return nil, err
	}
	p := newProject(s, o.Dir)
	c, err := p.load(o.Rev, found)
	if err == nil {
		p.judge, p.problems, err = newJudge(c, p.fs, o.Template)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.problems = append(p.problems, c.Problems...)
	if !found && len(o.Paths) == 0 {
		p.notices = append(p.notices, noStore)
	}
	return p, nil
}

func (p *project) load(rev string, found bool) (c *catalog.Catalog, err error) {
	if rev != "" {
		c, err = p.loadCommit(rev)
	} else {
		c, err = p.loadWorking()
	}
	if !found && err == nil {
		c = soundOnly(c)
	}
	return c, err
}

func (p *project) loadCommit(rev string) (*catalog.Catalog, error) {
	if _, err := p.store.Place(); err != nil {
		return nil, err
	}
	commit, err := p.place.Resolve(rev)
	if err != nil {
		return nil, err
	}
	if p.tree, err = p.place.At(commit); err != nil {
		return nil, err
	}
	p.fs, p.close = p.tree, p.tree.Close
	return catalog.Load(p.tree)
}

func (p *project) loadWorking() (*catalog.Catalog, error) {
	files, done, err := p.store.Files()
	if err != nil {
		return nil, err
	}
	p.fs, p.close = files, done
	p.tree, _ = files.(*gitrepo.Tree) // a bare repository has nothing else
	snapshot, err := p.store.Current()
	if err != nil {
		return nil, err
	}
	return snapshot.Strict()
}

// Run judges documents.
func Run(o Options) (*Result, error) {
	if o.Fix && o.Rev != "" {
		return nil, hint.Errorf("--fix cannot change a commit").Fix("leave out --rev, to fix the working tree")
	}
	if o.Base != "" {
		if result, err := runGate(o); !errors.Is(err, errFirstCommit) {
			return result, err
		}
	}
	p, err := open(o)
	if err != nil {
		return nil, err
	}
	defer p.close()
	names, err := p.documents(p.selection, o.Paths)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		p.notices = append(p.notices, nothingMatches(p.selection, o.Paths))
	}
	files, err := p.judgeAll(p.view, names, o.Fix, nil)
	return newResult(append(files, p.storeFiles(p.catalog.Settings.Rules, p.problems, nil)...), p.notices), err
}

func nothingMatches(s selection, given []string) string {
	if len(given) == 0 {
		given = s.patterns()
	}
	return fmt.Sprintf("no document matches %s, so nothing can be judged; set `paths` under [[documents]] in multidim.toml", text.OneLine(text.List(given, 6)))
}

// An excuser returns the findings that a document must answer for.
type excuser func(name string, m judgment) []analysis.Finding

func (j *judge) judgeAll(v view, names []string, fix bool, excuse excuser) ([]File, error) {
	errs := make([]error, len(names))
	files := parallel.Map(len(names), func(i int) File {
		name := names[i]
		once := func(data []byte, err error) (judgment, []analysis.Finding) {
			m := j.judge(name, data, err, "")
			if excuse == nil {
				return m, m.findings
			}
			return m, excuse(name, m)
		}
		m, findings := once(v.read(name))
		f := v.file(name)
		if traps := m.unasked(findings); fix && len(traps) > 0 {
			data := m.doc.WithQuestions(traps)
			// An unclosed comment or code fence would swallow the questions, on every run.
			if fixed, after := once(data, nil); fixed.frame != nil && len(fixed.unasked(after)) == 0 {
				if errs[i] = replaceFile(v.onDisk(name), data); errs[i] == nil {
					m, findings, f.Added = fixed, after, len(traps)
				}
			}
		}
		f.Existing = len(m.findings) - len(findings)
		return m.describe(f, findings)
	})
	return files, cmp.Or(errs...)
}

// replaceFile swaps a file's content in one step, so that a full disk cannot cut it short.
func replaceFile(name string, data []byte) error {
	name = store.Absolute(name, "")
	err := func() error {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		temp, err := os.CreateTemp(filepath.Dir(name), ".multidim-")
		if err != nil {
			return err
		}
		defer os.Remove(temp.Name())
		_, err = temp.Write(data)
		if err := errors.Join(err, temp.Close(), os.Chmod(temp.Name(), info.Mode().Perm())); err != nil {
			return err
		}
		return os.Rename(temp.Name(), name)
	}()
	if err != nil {
		return hint.Errorf("cannot fix %s: %s", name, reason(err)).Fix("check that the disk has room and that you may write there; the file is as it was")
	}
	return nil
}

// One judges a single document of the store's folder, or content that would be
// saved there. It reads nothing outside that folder.
func One(o Options, given string, content *string) (*Result, error) {
	p, err := open(o)
	if err != nil {
		return nil, err
	}
	defer p.close()
	p.dir = p.root
	if given == "" {
		if given = "document.md"; len(*content) > 0 && (*content)[0] == '{' {
			given = "document.analysis.json"
		}
	}
	name := p.nameOf(given)
	if !fs.ValidPath(name) || content == nil && p.place.Repo == nil && o.Store.Personal {
		return nil, hint.Errorf("path %s is not in a repository that this server was started for", text.Quote(given)).
			Fix("give a path below %s, or send the text as content", p.root)
	}
	if o.Store.Personal {
		p.notices = []string{"a check never uses the personal store's lessons, so that it agrees with the pull request"}
	}
	var files []File
	if content != nil {
		m := p.judge.judge(name, []byte(*content), nil, "")
		files = append(files, m.describe(p.file(name), m.findings))
	} else {
		names, err := p.documents(p.selection, []string{given})
		if err != nil {
			return nil, err
		}
		files, _ = p.judgeAll(p.view, names, false, nil)
	}
	return newResult(append(files, p.storeFiles(p.catalog.Settings.Rules, p.problems, nil)...), p.notices), nil
}
