package gitrepo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/multidim-go/multidim/internal/hint"
)

// Files lists the files below dir that are tracked, or untracked and not
// ignored, relative to dir. Some may have been deleted since.
func (r *Repo) Files(dir string) ([]string, error) {
	var names []string
	if HasGit() {
		out, err := r.run(call{args: []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", dir}})
		if err != nil {
			return nil, r.checkoutUnreadable(err)
		}
		names = fields(out)
	} else {
		index, _, _ := r.readIndex()
		for _, e := range index.Entries {
			names = append(names, e.Name)
		}
		ignored := r.ignoreRules()
		err := fs.WalkDir(os.DirFS(r.Root), dir, func(name string, e fs.DirEntry, err error) error {
			switch {
			case err != nil || name == dir:
				return err
			case e.IsDir() && (e.Name() == ".git" || ignored(name, true) || exists(r.Root, name, ".git")):
				return fs.SkipDir
			case !e.IsDir() && !ignored(name, false):
				names = append(names, name)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var below []string
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok || dir == "." {
			below = append(below, rest)
		}
	}
	slices.Sort(below)
	return slices.Compact(below), nil
}

// ignoreRules reads the ignore files on a path's way, as they are needed.
func (r *Repo) ignoreRules() func(name string, isDir bool) bool {
	read := func(file string, domain []string) (patterns []gitignore.Pattern) {
		data, _ := os.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			line = strings.TrimRight(line, "\r\n")
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, domain))
			}
		}
		return patterns
	}
	home, _ := os.UserHomeDir()
	global := cmp.Or(strings.Replace(r.configFromFiles()["core.excludesfile"], "~", home, 1), filepath.Join(xdgGitDir(), "ignore"))
	byFolder := map[string][]gitignore.Pattern{".": slices.Concat(read(global, nil),
		read(filepath.Join(r.commonDir, "info", "exclude"), nil), read(filepath.Join(r.Root, ".gitignore"), nil))}
	var rules func(dir string) []gitignore.Pattern
	rules = func(dir string) []gitignore.Pattern {
		if _, known := byFolder[dir]; !known {
			byFolder[dir] = slices.Concat(rules(path.Dir(dir)), read(filepath.Join(r.Root, dir, ".gitignore"), strings.Split(dir, "/")))
		}
		return byFolder[dir]
	}
	return func(name string, isDir bool) bool {
		return gitignore.NewMatcher(rules(path.Dir(name))).Match(strings.Split(name, "/"), isDir)
	}
}

// readWorking returns a working file, or nil if there is none. It refuses a
// path through a link or another repository, where a write would land elsewhere.
func (r *Repo) readWorking(name string) ([]byte, error) {
	at := r.Root
	for part := range strings.SplitSeq(name, "/") {
		at = filepath.Join(at, part)
		info, err := os.Lstat(at)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, cannotWrite(filepath.Dir(at), err)
		case !info.IsDir() && !info.Mode().IsRegular():
			return nil, hint.Errorf("%s is a link, which multidim does not write through", at).Fix("replace it with a real file or folder")
		case info.IsDir() && exists(at, ".git"):
			return nil, hint.Errorf("%s is a repository of its own", at).Fix("name the store inside that repository with --repo")
		}
	}
	return os.ReadFile(at)
}

// Busy says which unfinished operation the checkout is in, or returns "".
func (r *Repo) Busy() string {
	for _, state := range []struct{ file, name string }{
		{"MERGE_HEAD", "merge"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		// With reftable, CHERRY_PICK_HEAD and REVERT_HEAD are refs, and no files.
		if exists(r.gitDir, state.file) || r.refsByGit && strings.HasSuffix(state.file, "_HEAD") && r.refOrNone(state.file) != "" {
			return state.name
		}
	}
	return ""
}

// Writable says why nothing can be committed on the checkout now, or returns nil.
func (r *Repo) Writable() error {
	head, err := r.Head()
	switch busy := r.Busy(); {
	case err != nil:
		return err
	case r.Bare:
		return hint.Errorf("%s is a bare repository, which is served read-only", r.Root).Fix("learn in a clone, and push")
	case busy != "":
		return hint.Errorf("a %s is in progress in %s", busy, r.Root).Fix("finish or abort it first, or learn on another branch with --branch")
	case head.Branch == "":
		return hint.Errorf("HEAD is detached in %s, so a commit would belong to no branch", r.Root).Fix("switch to a branch, or name one with --branch")
	}
	return nil
}
