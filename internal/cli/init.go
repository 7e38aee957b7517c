package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

// initialised is the result of an init.
type initialised struct {
	Store     string   `json:"store"`
	Created   bool     `json:"repository_created"`
	Commit    string   `json:"commit"`
	Files     []string `json:"files"`
	Found     int      `json:"documents_found"`
	WouldFail int      `json:"documents_failing"`
	Notices   []string `json:"notices"`
}

func (e *env) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Opt a repository in, making one if need be",
		Long: `Commit a multidim.toml, after looking for the design records that the repository
already has. Nothing else that is staged or edited goes into the commit, and a
file that exists is never replaced.`,
		Example: `  multidim init
  multidim init --github --mcp
  multidim init ~/team-lessons`,
		Args: arguments(0, 1),
	}
	github := cmd.Flags().Bool("github", false, "also add a workflow that checks pull requests")
	mcp := cmd.Flags().Bool("mcp", false, "also add the server to .mcp.json, for Claude Code")
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir := cmp.Or(strings.Join(args, ""), e.repo, os.Getenv("MULTIDIM_REPO"))
		if dir == "" {
			dir = e.dir
			if found, _, err := store.FindProject("", e.dir); err == nil {
				if _, err := found.Place(); err == nil {
					dir = found.Root // the store that is there, else the top of the repository
				}
			}
		}
		s, created, err := store.At(store.Absolute(dir, e.dir))
		if err != nil {
			return err
		}
		result := initialised{Store: s.Root, Created: created, Files: []string{}, Notices: []string{}}
		if err := e.initialise(s, &result, *github, *mcp); err != nil {
			return err
		}
		return e.print(*format, result, result.text(s, *github))
	}
	return cmd
}

func (e *env) initialise(s *store.Store, result *initialised, github, mcp bool) error {
	place, err := s.Place()
	if err != nil {
		return err
	}
	existing := func(name string) ([]byte, bool) {
		data, err := os.ReadFile(filepath.Join(place.Root, name))
		return data, !errors.Is(err, os.ErrNotExist)
	}
	var files []gitrepo.File
	settingsPath := path.Join(place.Folder, catalog.SettingsFile)
	if _, ok := existing(settingsPath); !ok {
		settings, err := firstSettings(s)
		if err != nil {
			return err
		}
		files = append(files, gitrepo.File{Path: settingsPath, Data: settings})
	}
	if _, ok := existing(adopt.WorkflowPath); github && ok {
		result.Notices = append(result.Notices, adopt.WorkflowPath+" exists, and was left alone")
	} else if github {
		files = append(files, gitrepo.File{Path: adopt.WorkflowPath, Data: adopt.Workflow(e.version, place)})
	}
	if old, _ := existing(adopt.ClientPath); mcp {
		if data, err := adopt.WithClientEntry(old, place.Folder); err != nil {
			result.Notices = append(result.Notices, err.Error())
		} else if err := place.CanCommit(adopt.ClientPath); err != nil {
			result.Notices = append(result.Notices, fmt.Sprintf("%v; add this under mcpServers in it yourself: %s", err, adopt.ClientEntry(place.Folder)))
		} else {
			files = append(files, gitrepo.File{Path: adopt.ClientPath, Data: data})
		}
	}
	if len(files) > 0 {
		done, err := s.CommitFiles("Set up multidim", files)
		if err != nil {
			return err
		}
		result.Commit, result.Files = string(done.Commit), append(result.Files, done.Paths...)
	}
	checked, err := check.Run(check.Options{Store: s, Dir: s.Root})
	if err != nil {
		return err
	}
	result.Found = checked.Checked
	for _, f := range checked.Files {
		if f.Verdict == analysis.Reject && f.Template != check.StoreFile {
			result.WouldFail++
		}
	}
	return nil
}

func (r initialised) text(s *store.Store, github bool) string {
	var b strings.Builder
	if r.Created {
		fmt.Fprintf(&b, "Made a git repository in %s.\n", r.Store)
	}
	if r.Commit == "" {
		fmt.Fprintf(&b, "%s is a store already, and nothing was changed.\n", r.Store)
	} else {
		fmt.Fprintf(&b, "Committed %s: %s\n", gitrepo.Hash(r.Commit).Short(), strings.Join(r.Files, ", "))
	}
	fmt.Fprintf(&b, "Design documents: %d found, %d would fail.\n", r.Found, r.WouldFail)
	if r.WouldFail > 0 {
		b.WriteString("`multidim check` shows why. A pull request is never blocked for a fault that was already there.\n")
	}
	if github {
		b.WriteString(adopt.Protection(s))
	}
	b.WriteString(report.Notices(r.Notices))
	b.WriteString("Next: `multidim new TITLE` starts a document, and `multidim learn` adds a lesson.\n")
	return b.String()
}

// firstSettings writes a multidim.toml for the records and folders that a repository already has.
func firstSettings(s *store.Store) ([]byte, error) {
	tables, err := check.Discover(s)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	settings := "# Marks a store of lessons for multidim: https://github.com/multidim-go/multidim\n" + store.MinimalSettings
	// A project that has a contexts folder of its own keeps it to itself.
	if entries, _ := os.ReadDir(filepath.Join(s.Root, snapshot.Settings.Contexts)); len(entries) > 0 && len(snapshot.Written.Files()) == len(snapshot.Written.Problems) {
		settings += "contexts = \"multidim-lessons\"\n"
	}
	for _, table := range tables {
		settings += "\n[[documents]]\npaths = " + value.TOMLStrings(table.Paths) + "\n"
		if len(table.Exclude) > 0 {
			settings += "exclude = " + value.TOMLStrings(table.Exclude) + "\n"
		}
		if table.Blank != "" {
			settings += "blank = " + value.TOMLString(table.Blank) + "\n"
		}
	}
	return []byte(settings), nil
}
