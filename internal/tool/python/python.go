// Package python knows Python, pytest, unittest and Django's runner.
package python

import (
	_ "embed"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names.
const (
	Pytest   evidence.Runner = "pytest"
	Unittest evidence.Runner = "unittest"
)

// siteCustomize turns Python's imports from the user's checkout to the sandbox.
//
//go:embed sitecustomize.py
var siteCustomize string

// Ecosystem is Python's.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: append([]*tool.Runner{{
		Name: Pytest, Language: Language, Logs: []*console.Format{pytestLog}, JUnit: pytestDialect,
		Advice: tool.Advice{
			Names:   "Run pytest with `-v`, or upload its JUnit report.",
			Reasons: "For the reasons, run pytest with `-rs` or upload its JUnit report.",
		},
	}, {
		Name: Unittest, Language: Language, Logs: []*console.Format{unittestLog},
		Advice: tool.Advice{Reasons: "For the reasons, run the tests with `-v` (`-v 2` in Django)."},
	}}, environmentRunners...),
	Marks:    environmentMarks,
	Programs: programs,
	Tokens:   []tool.Token{{Opening: "pypi-", Rest: `AgE[\w-]{20,}`}},
	Wrappers: wrappers,
	Chores: "pip pip3 ruff black isort flake8 mypy pyright pylint pip-audit safety bandit pyupgrade pydocstyle darglint " +
		"vulture deptry twine ty basedpyright mkdocs sphinx-build",

	Files: tool.Files{
		Installed: "site-packages", Copies: "site-packages", Private: ".venv venv __pycache__ .pytest_cache .mypy_cache", Scratch: ".tox .nox",
		Built: `htmlcov|__pycache__|\.[tn]ox|.*\.pyc`, Archives: ".whl .egg .npz",
		Sources: ".pyi .pyx", Manifests: "PKG-INFO", Suites: ".py", Helpers: "conftest",
	},
	Strictness: strictness,
	Settings: tool.Settings{
		Discovery: `pytest\.ini`, Commands: `pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py`,
		Linters:        `\.pylint(?:rc|ignore)(?:\.\w+)?|\.flake8|\.?(?:ruff|mypy)\.(?:toml|ini)`,
		ExcludingFlags: "--deselect", OtherTools: "ruff|flake8|mypy|black|coverage report",
		ExcludingKeys: "collect_ignore collect_ignore_glob norecursedirs",
	},
	Names: tool.Names{Tests: "pytest unittest", ChoreActions: "ruff black", Reports: "pytest", Builds: "sdist wheel wheels whl"},
	Prose: tool.Prose{
		Names: "pytest python", Versioned: "python", Checks: "ruff mypy pyright flake8",
		Launchers: `(?:uv|poetry|pipenv|pdm|hatch) run|python3? -m`,
		Commands:  `pytest|tox|nox|unittest(?: discover)?`, Tools: `python3? manage\.py`,
		Harmless: `PYTHONPATH=.*`,
		Summaries: []func(string) (tool.Pasted, bool){func(line string) (tool.Pasted, bool) {
			return tool.Pasted{Plain: "OK"}, strings.HasPrefix(line, "congratulations :)")
		}},
	},
	Sandbox: tool.Sandbox{
		Markers:  "pyvenv.cfg conda-meta",
		Pointers: `\.pth|\.egg-link|/_+editable[^/]*\.py|/direct_url\.json|/pyvenv\.cfg`, Stale: `editable[^/]*\.pyc`,
		Preloads:   []tool.Preload{{Variable: "PYTHONPATH", Name: "sitecustomize.py", Content: siteCustomize}},
		AbsentCode: `\bModuleNotFoundError\b|ImportError: Failed to import|: No module named |can't open file`,
		Crashes:    `AttributeError: '(?:NoneType|str|bytes|int|float|bool|list|tuple|dict|set)' object has no attribute`,
		MissingNames: `NameError: (?:global )?name '(?P<bare>\w+)' is not defined|ImportError: cannot import name '(?P<member>\w+)'|` +
			`AttributeError: .* (?:has no attribute|does not have the attribute) '(?P<member>\w+)'|` +
			`TypeError: .* got an unexpected keyword argument '(?P<member>\w+)'|\b(?:Attr|NameE|Impo)\w*(?::.*)?\.\.\.$`,
	},
	Outlook:  outlook,
	Coverage: measuring,
}
