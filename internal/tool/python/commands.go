package python

import "github.com/greenproof/greenproof/internal/tool"

var programs = append([]*tool.Program{
	{Names: "pytest py.test", Tests: tool.Always, Runner: Pytest, Selection: pytestSelection, Flags: &tool.Flags{
		Selecting: "-k -m --deselect --ignore --ignore-glob --lf --last-failed --splits",
		Valued:    pytestValued,
		Related:   "--testmon --picked",
		Shards:    []func(tool.Args) string{splitGroup},
	}},
	{Names: "unittest", Tests: tool.Always, Runner: Unittest, Flags: unittestFlags, Selection: unittestSelection},
	{Names: "manage.py django-admin django", Tests: tool.Goal("test"), Runner: Unittest, Flags: unittestFlags},
	{Names: "nosetests nose nose2", Tests: tool.Always, Runner: Unittest, Flags: &tool.Flags{
		Selecting: "-a --attr -A --eval-attr -m --match -e --exclude --failed",
		Valued:    "-c --config -t -w --where --verbosity --processes --cover-package --coverage --plugin --xunit-file",
	}},
	{Names: "hatch", Targets: tool.Targets, Environments: true},
	{Names: "uv poetry", Chore: tool.Subcommand(tool.UsualChores)},
}, environmentPrograms...)

const pytestValued = "-n -c -p -o -W -r --junitxml --junit-xml --maxfail --tb --cov --cov-report --cov-config --cov-fail-under " +
	"--durations --timeout --dist --color --rootdir --reruns --verbosity"

var unittestFlags = &tool.Flags{Selecting: "-k --tag --exclude-tag", Valued: "-p --settings --verbosity --parallel --durations", Everything: "discover"}

const uvValued = "-p --python -w --with --with-editable --with-requirements --project --directory --env-file --resolution --prerelease --index --exclude-newer"

var wrappers = []tool.Wrapper{
	{Words: "python", Valued: "-W -X -c"},
	{Words: "py", Valued: "-W -X -c"},
	{Words: "uv run", Valued: uvValued + " --group --only-group --no-group --extra --no-extra --package"},
	{Words: "uvx", Valued: uvValued + " --from"},
	{Words: "uv tool run", Valued: uvValued + " --from"},
	{Words: "poetry run"},
	{Words: "pipenv run"},
	{Words: "pdm run"},
	{Words: "pipx run"},
	{Words: "conda run", Valued: "-n -p"},
	{Words: "micromamba run", Valued: "-n -p"},
	{Words: "coverage run", Valued: "--source --rcfile --omit --include --data-file"},
}

// splitGroup reads the flags of pytest-split.
func splitGroup(args tool.Args) string {
	group, splits := args.Values("--group"), args.Values("--splits")
	if len(group) == 0 || len(splits) == 0 {
		return ""
	}
	return group[len(group)-1] + "/" + splits[0]
}
