package python

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Displays: []tool.Display{{
		Runner: Pytest, Log: tool.Counts, Settings: "pyproject.toml pytest.ini setup.cfg tox.ini .coveragerc",
		Switches: []tool.Switch{
			{Flag: `-[sx]*v+[sx]*|--verbose`, Setting: addopts + `\s?(?:-v+|--verbose)\b`, Shows: tool.TestNames | tool.SkipReasons},
			{Flag: `-r ?\w*[saA]\w*`, Setting: addopts + `-r ?\w*[saA]`, Shows: tool.SkipReasons},
			{Flag: `-qq`, Hides: tool.Counts},
			missingLines,
		},
		Advice: map[tool.Detail]string{
			tool.TestNames: "Add `-v`.", tool.Coverage: "Add `--cov --cov-report=term-missing`, which needs pytest-cov.",
		},
	}, {
		Runner: Unittest, Log: tool.Counts,
		Switches: []tool.Switch{{Flag: `-v|--verbose|--verbosity[= ][23]`, Shows: tool.TestNames | tool.SkipReasons}, missingLines},
		Advice: map[tool.Detail]string{
			tool.TestNames: "Add `-v` (`-v 2` in Django).", tool.Coverage: "Start it with `coverage run`, and then run `coverage report -m`.",
		},
	}},
	Recipes: []tool.Recipe{
		{Programs: "tox", Files: "tox.ini tox.toml setup.cfg pyproject.toml"},
		{Programs: "nox", Files: "noxfile.py"},
		{Programs: "hatch pdm poe", Files: "hatch.toml pyproject.toml"},
	},
}

// addopts matches the start of the flags that a file gives pytest: a list, or lines that go on indented.
const addopts = `addopts\s*=(?:\s*\[[^\]]*|.*(?:\n[ \t]+.*)*)`

// missingLines gives the table of coverage.py its list of the lines that did not run.
var missingLines = tool.Switch{
	Flag: `--cov-report[= ]term-missing\S*`, Setting: addopts + `term-missing`,
	Beside: `coverage report.* (?:-m|--show-missing)\b`, Shows: tool.Coverage,
}
