// Package php knows PHP, Composer and their test runners.
package php

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// PHPUnit is the runner's name, also under Pest, ParaTest and "artisan test".
const PHPUnit evidence.Runner = "PHPUnit"

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{Language},
	Runners: []*tool.Runner{{
		Name: PHPUnit, Language: Language, Logs: []*console.Format{collisionLog, phpunitLog}, JUnit: dialect, ReportOmitsSkips: true,
		Advice: tool.Advice{
			Names:   "Add `--log-junit junit.xml`, and upload that file.",
			Reasons: "For the reasons, add `--display-skipped`, or `--verbose` under PHPUnit 9.",
		},
	}},
	Programs: []*tool.Program{
		{Names: "phpunit phpunit.phar simple-phpunit paratest pest", Runner: PHPUnit, Tests: tool.Always, Chore: runsNoTests, Filtered: flags.Selects, Selection: selection},
		{
			Names: "artisan", Runner: PHPUnit, Tests: tool.Subcommand("test dusk"), Chore: isArtisanChore,
			Filtered: func(args tool.Args) bool { return args.Has("dusk") || flags.Selects(args) },
		},
		{Names: "codecept", Runner: PHPUnit, Tests: tool.Subcommand("run"), Chore: tool.Subcommand("build"), Filtered: flags.Selects},
		{Names: "composer composer.phar", Targets: composerScripts, Chore: isComposerChore},
	},
	// An interpreter that is given one of these programs starts it.
	Wrappers: []tool.Wrapper{
		{Words: "php", Valued: "-d -c", Starts: isProgram},
		{Words: "phpdbg", Valued: "-d -c", Starts: isProgram},
		{Words: "composer exec"},
		{Words: "symfony php", Valued: "-d"},
	},
	Chores: linters + " pecl phive",

	Coverage:   measuring,
	Files:      tool.Files{Suites: ".php .phpt", Archives: ".phar", Built: `\.phpunit\.(?:result\.)?cache`, Helpers: "testcase|pest"},
	Strictness: strictness,
	Settings: tool.Settings{
		Discovery: `phpunit(?:\.dist)?\.xml(?:\.dist)?`, Commands: `composer\.json`, ExcludingFlags: `--exclude-(?:group|testsuite|filter)`,
		Linters: `(?:phpstan(?:-baseline)?\.neon|psalm(?:-baseline)?\.xml|\.?phpcs\.xml|pint\.json|\.styleci\.yml)(?:\.dist)?|\.php-cs-fixer(?:\.dist)?\.php`,
	},
	Names: tool.Names{Tests: "phpunit pest paratest", Chores: "phpstan psalm phpcs pint rector analyse", ChoreActions: "phpstan psalm phpcs pint composer"},
	Prose: tool.Prose{
		Names: "php phpunit pest laravel", Versioned: "php phpunit laravel", Checks: "phpstan psalm phpcs pint rector",
		Commands: `(?:(?:\./)?vendor/bin/)?phpunit|(?:\./)?vendor/bin/(?:pest|paratest)|php artisan test`, Tools: "composer",
		Summaries: []func(string) (tool.Pasted, bool){pastedTotals},
	},
	Sandbox: tool.Sandbox{
		MissingNames: `Call to undefined (?:method \S+::(?P<member>\w+)|function (?:\S+\\)?(?P<bare>\w+))|Class "(?:[^"]*\\)?(?P<bare>\w+)" not found`,
	},
	Outlook: outlook,
}

const linters words.List = "phpstan psalm phan phpcs phpcbf php-cs-fixer pint rector ecs phpmd parallel-lint phplint deptrac composer-require-checker twigcs"

var flags = &tool.Flags{
	Selecting: "--filter --exclude-filter --group --exclude-group --testsuite --exclude-testsuite --covers --uses --dirty --todos --shard",
	Valued: "-c --configuration -d --bootstrap --log-junit --log-teamcity --log-events-text --coverage-clover --coverage-cobertura --coverage-html " +
		"--coverage-php --coverage-xml --coverage-crap4j --coverage-filter --order-by --cache-directory --printer --runner --env",
	Everything: "./tests/",
}

func isProgram(file string) bool {
	return (linters + " phpunit simple-phpunit paratest pest artisan codecept composer behat").Has(slash.Stem(file))
}

func runsNoTests(args tool.Args) bool {
	return args.HasFlag("--version --help -h --list-tests --list-tests-xml --list-test-files --list-groups --list-suites " +
		"--migrate-configuration --generate-configuration --warm-coverage-cache --check-version --init --type-coverage")
}

func isArtisanChore(args tool.Args) bool {
	group, _, _ := strings.Cut(slices.Concat(args.Operands(""), []string{""})[0], ":")
	return words.List("key migrate db config cache route view event storage optimize package vendor passport").Has(group)
}

// composerScripts returns the script that is asked for. What follows it are its own arguments.
func composerScripts(args tool.Args) []string {
	names := slices.DeleteFunc(args.Operands("-d --working-dir"), words.List("run run-script").Has)
	return names[:min(1, len(names))]
}

func isComposerChore(args tool.Args) bool {
	const commands words.List = "install i update u upgrade require remove validate config dump-autoload dumpautoload show outdated audit normalize " +
		"self-update selfupdate global check-platform-reqs diagnose licenses clear-cache"
	return commands.HasAny(composerScripts(args))
}

var dialect = &junit.Dialect{
	Wrote: func(t *junit.Tag) bool {
		return t.Raw("assertions") != nil && t.Raw("class") != nil && !strings.HasSuffix(t.Get("file"), ".rb")
	},
	Locate: func(class, file string) junit.Place {
		// Pest puts the test's name behind its file, and for a class a sentence in place of the file.
		if file, _, _ = strings.Cut(file, "::"); !strings.HasSuffix(file, ".php") && !strings.HasSuffix(file, ".phpt") {
			file = ""
		}
		return junit.Place{File: file, Suite: strings.ReplaceAll(class, ".", `\`), OwnFile: true}
	},
	// PHPUnit 9 writes a risky test as an error, though it passes.
	Harmless: func(r junit.Result) bool {
		return words.List("RiskyTestError OutputError UnintentionallyCoveredCodeError CoveredCodeNotExecutedException MissingCoversAnnotationException").
			Has(strings.TrimPrefix(r.Type, `PHPUnit\Framework\`))
	},
	// The text starts with the test's name.
	Message: func(r junit.Result) string {
		first, rest, _ := strings.Cut(r.Text(), "\n")
		if strings.Contains(first, "::") && strings.TrimSpace(rest) != "" {
			return rest
		}
		return r.Message + "\n" + first
	},
}

// pastedTotals reads the totals of PHPUnit and Pest in a description.
func pastedTotals(line string) (tool.Pasted, bool) {
	if totals, _ := parseTotals(line); totals != nil && strings.HasPrefix(line, "Tests: ") {
		plain := fmt.Sprintf("%d tests, %d failed, %d skipped", totals["Tests"], totals["Failures"]+totals["Errors"], totals["Skipped"])
		return tool.Pasted{Plain: plain}, true
	}
	_, counts, certain := collisionCounts(line)
	return tool.PastedCounts(counts), certain
}
