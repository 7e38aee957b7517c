package pattern

import (
	"slices"
	"strings"
)

// This file finds the commands that a command runs in turn.

// A runner runs the rest of its arguments as a command.
type runner struct {
	names    string // each is a program, with any subcommands after "+"
	valued   string // its options that take a value
	operands int    // that stand before the command, such as a host
}

const containerOptions = "-e -u -w -v -p -f -m -l -h --env --env-file --user --workdir --volume --publish --name --network --entrypoint " +
	"--platform --mount --file --project-name --profile --context --label --memory --index"

var runners = []runner{
	{names: "sudo", valued: "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir"},
	{names: "doas env", valued: "-u -C --unset --chdir"},
	{names: "nice watch", valued: "-n --adjustment"},
	{names: "timeout", valued: "-s -k --signal --kill-after", operands: 1},
	{names: "xargs", valued: "-a -d -E -I -L -n -P -s"},
	{names: "time", valued: "-f -o"},
	{names: "exec", valued: "-a"},
	{names: "command nohup setsid stdbuf rtk+proxy rtk bundle+exec pipenv+run pipx+run hatch+run rye+run pixi+run composer+exec yarn+exec yarn+dlx yarn+run"},
	{names: "uv+run uvx poetry+run pdm+run", valued: "-p -C -w --python --with --from --project --directory --package --env-file --extra --group"},
	{names: "npx bunx yarn npm+exec pnpm+exec pnpm+dlx pnpm", valued: "-p -w -C -F --package --workspace --filter --dir --cwd"},
	{names: "conda+run mamba+run micromamba+run", valued: "-n -p --name --prefix"},
	{names: "python py node ruby php perl", valued: "-W -X -r -I -d --require"},
	{names: "docker+compose+exec docker+compose+run docker-compose+exec docker-compose+run docker+exec docker+run podman+exec podman+run",
		valued: containerOptions, operands: 1},
	{names: "heroku+run", valued: "-a -r --app --remote"},
	{names: "ssh", valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W", operands: 1},
}

var (
	shells = strings.Fields("sh bash zsh dash ksh ash")

	// takeOnlyNames are the programs whose arguments after "--" are files or text, and no command.
	takeOnlyNames = strings.Fields("echo printf grep egrep rg ag git cat ls rm cp mv touch sed man set")
)

// unwrap adds the call that words make, and those that it would make in turn. input is the literal text that it is given to read.
func (s *Script) unwrap(words []string, input string, depth int) {
	if len(words) == 0 {
		return
	} else if depth > maxWrapped {
		s.Unread = errTooDeep
		return
	}
	call := newCall(words)
	program, arguments := call[0], call[1:]
	if input != "" {
		call = append(slices.Clip(call), input)
	}
	s.Calls = append(s.Calls, call)
	inner, isRunner := runBy(program, arguments)
	switch dashes := slices.Index(arguments, "--"); {
	case program == "eval":
		s.read(strings.Join(arguments, " "), depth+1)
	case slices.Contains(shells, program):
		s.readShell(arguments, input, depth+1)
	case program == "command" && len(arguments) > 0 && strings.EqualFold(arguments[0], "-v"):
	case program == "ssh" && len(inner) == 0:
		s.read(input, depth+1)
	case (program == "ssh" || program == "heroku") && input == "":
		s.read(strings.Join(inner, " "), depth+1)
	case isRunner:
		s.unwrap(inner, input, depth+1)
	case dashes >= 0 && !slices.Contains(takeOnlyNames, program):
		s.unwrap(arguments[dashes+1:], input, depth+1)
	}
}

// runBy returns the command that a runner is given.
func runBy(program string, arguments []string) (command []string, isRunner bool) {
	program = strings.TrimRight(program, "0123456789.")
	for _, r := range runners {
		for name := range strings.FieldsSeq(r.names) {
			if first, subcommands, _ := strings.Cut(name, "+"); first == program {
				if command, isIt := r.after(strings.Fields(strings.ReplaceAll(subcommands, "+", " ")), arguments); isIt {
					return command, true
				}
			}
		}
	}
	return nil, false
}

func (r runner) after(subcommands, arguments []string) (command []string, isIt bool) {
	for _, subcommand := range subcommands {
		arguments = r.afterOptions(arguments)
		if len(arguments) == 0 || arguments[0] != subcommand {
			return nil, false
		}
		arguments = arguments[1:]
	}
	arguments = r.afterOptions(arguments)
	return r.afterOptions(arguments[min(r.operands, len(arguments)):]), true
}

func (r runner) afterOptions(arguments []string) []string {
	for len(arguments) > 0 && (strings.HasPrefix(arguments[0], "-") || isAssignment(arguments[0])) {
		if slices.Contains(strings.Fields(r.valued), arguments[0]) && len(arguments) > 1 {
			arguments = arguments[1:]
		}
		arguments = arguments[1:]
	}
	return arguments
}

func isAssignment(word string) bool {
	name, _, hasValue := strings.Cut(word, "=")
	return hasValue && !strings.Contains(name, " ")
}

// readShell reads what a shell is told to run: the argument after -c, a file, or else its input.
func (s *Script) readShell(arguments []string, input string, depth int) {
	wantsScript := false
	for i, argument := range arguments {
		switch {
		case strings.HasPrefix(argument, "-"):
			wantsScript = wantsScript || !strings.HasPrefix(argument, "--") && strings.Contains(argument, "c")
		case i > 0 && strings.HasPrefix(arguments[i-1], "-") && strings.HasSuffix(arguments[i-1], "o"): // the name of an option
		case wantsScript:
			s.read(argument, depth)
			return
		default:
			s.unwrap(arguments[i:], input, depth)
			return
		}
	}
	s.read(input, depth)
}
