package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var programs = []*tool.Program{
	{
		Names: "mvn mvnw mvnd", Runner: Maven, Tests: mavenTests, Chore: mavenChore, Filtered: mavenFiltered, Selection: mavenSelection,
		Upload: uploadSurefire + ", under a name such as `test-results`. The log shows no result under `-q`, or if the build skips its tests.",
	},
	{
		Names: "gradle gradlew", Runner: Gradle, Tests: gradleRunsTests, Chore: gradleChore, Filtered: gradleFiltered, Selection: gradleSelection,
		Upload: uploadGradle + ", under a name such as `test-results`.",
	},
	{
		Names: "sbt sbtn", Runner: Sbt,
		Tests: func(args tool.Args) bool { return slices.ContainsFunc(sbtCommands(args), isSbtTest) },
		Chore: func(args tool.Args) bool { return list.SomeAndAll(sbtCommands(args), isSbtChore) },
		Filtered: func(args tool.Args) bool {
			return list.SomeAndAll(list.Filter(sbtCommands(args), isSbtTest), func(command string) bool {
				return !words.List("test Test/test testFull").Has(command)
			})
		},
		Upload: "Upload `**/target/test-reports/*.xml` with `actions/upload-artifact`, under a name such as `test-results`.",
	},
	{
		Names: "ant", Runner: Ant,
		Tests: func(args tool.Args) bool { return slices.ContainsFunc(antTargets(args), isAntTest) },
		Chore: func(args tool.Args) bool {
			return list.SomeAndAll(antTargets(args), words.List("clean compile init resolve javadoc checkstyle").Has)
		},
		Filtered: func(args tool.Args) bool { return args.HasFlag("-Dtest -Dtestcase -Dtest.name -Dtest.entry") },
		Upload:   "Set `printsummary` on the `junit` or `junitlauncher` task, or upload its XML reports with `actions/upload-artifact`.",
	},
}

const (
	mavenValued words.List = "-f --file -pl --projects -P --activate-profiles -s --settings -gs --global-settings -T --threads " +
		"-rf --resume-from -t --toolchains -l --log-file -b --builder -D --define"
	testPhases  words.List = "test prepare-package package integration-test post-integration-test verify install deploy"
	chorePhases words.List = "clean validate initialize generate-sources process-sources generate-resources process-resources compile " +
		"process-classes generate-test-sources process-test-resources test-compile site site-deploy"
	chorePlugins words.List = "spotless checkstyle pmd spotbugs formatter fmt impsort sortpom license rat apache-rat enforcer dependency " +
		"dependency-check versions javadoc source help wrapper sonar jacoco coveralls site cyclonedx flatten japicmp revapi ktlint detekt " +
		"editorconfig spring-javaformat prettier rewrite jib gpg nexus-staging deploy install jar assembly compiler resources clean surefire-report"
)

// mavenGoal parts "org.acme:maven-surefire-plugin:3.2.5:test@id" into "surefire" and "test". A phase has no plugin.
func mavenGoal(operand string) (plugin, goal string) {
	operand, _, _ = strings.Cut(operand, "@")
	parts := strings.Split(operand, ":")
	if goal = parts[len(parts)-1]; len(parts) > 1 {
		plugin = parts[min(1, len(parts)-2)]
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(plugin, "maven-"), "-plugin"), "-maven"), goal
}

// isSet reports whether one of these properties is given, and is not false.
func isSet(args tool.Args, properties words.List) bool {
	for i, arg := range args {
		definition, ok := strings.CutPrefix(arg, "-D")
		if i > 0 && words.List("-D --define").Has(args[i-1]) {
			definition, ok = arg, true
		}
		// A variable may hold either value.
		if name, value, _ := strings.Cut(definition, "="); ok && properties.Has(name) && value != "false" && !strings.Contains(value, "$") {
			return true
		}
	}
	return false
}

func mavenTests(args tool.Args) bool {
	return slices.ContainsFunc(args.Operands(mavenValued), func(operand string) bool {
		plugin, goal := mavenGoal(operand)
		return plugin == "" && testPhases.Has(goal) || goal == "test" || goal == "integration-test"
	})
}

func mavenChore(args tool.Args) bool {
	if isSet(args, "skipTests maven.test.skip maven.test.skip.exec") || args.Has("-v --version") {
		return true
	}
	return list.SomeAndAll(args.Operands(mavenValued), func(operand string) bool {
		plugin, goal := mavenGoal(operand)
		return plugin == "" && chorePhases.Has(goal) || chorePlugins.Has(plugin) && operand != "surefire-report:report"
	})
}

func mavenFiltered(args tool.Args) bool {
	const selecting = "-Dtest -Dit.test -Dgroups -DexcludedGroups -Dsurefire.includesFile -Dsurefire.includes -Dcucumber.filter.tags " +
		"-Dsuites -pl --projects -rf --resume-from"
	return args.HasFlag(selecting) || slices.ContainsFunc(args.Values("-D"), func(property string) bool { return strings.HasPrefix(property, "test=") })
}

const (
	excluding    words.List = "-x --exclude-task"
	gradleValued words.List = excluding + " --tests -p --project-dir -b --build-file -c --settings-file -g --gradle-user-home -I --init-script " +
		"-P -D --console --warning-mode --max-workers --include-build --project-cache-dir --configuration --dependency --gradle-version"
	// gatheringTasks depend on the tests.
	gatheringTasks words.List = "check build buildNeeded buildDependents connectedCheck deviceCheck"
	// choreTasks are the first words of tasks that no tests are made to precede.
	choreTasks words.List = "assemble bundle clean compile classes jar shadow boot war dist install lint spotless checkstyle pmd spotbugs " +
		"detekt ktlint ktfmt format license javadoc dokka dependencies dependency wrapper tasks help properties projects publish " +
		"sign jib generate process api sonar sonarqube"
)

func gradleTasks(args tool.Args) []string {
	return list.Map(args.Operands(gradleValued), func(task string) string { return task[strings.LastIndexByte(task, ':')+1:] })
}

// excluded returns the tasks that Gradle is told to leave out everywhere.
func excluded(args tool.Args) []string {
	var tasks []string
	for i, arg := range args {
		if task, joined := strings.CutPrefix(arg, "--exclude-task="); joined {
			tasks = append(tasks, task)
		} else if task, joined := strings.CutPrefix(arg, "-x"); joined && task != "" {
			tasks = append(tasks, task)
		} else if i > 0 && excluding.Has(args[i-1]) {
			tasks = append(tasks, arg)
		}
	}
	return tasks
}

func gradleRunsTests(args tool.Args) bool {
	left := excluded(args)
	gathers := !slices.Contains(left, "test") && !slices.Contains(left, "check")
	return !args.Has("-m") && slices.ContainsFunc(gradleTasks(args), func(task string) bool {
		return !slices.Contains(left, task) && (isTestTask(task) || gathers && gatheringTasks.Has(task))
	})
}

func gradleChore(args tool.Args) bool {
	if args.Has("-m --dry-run -v --version --stop --status") {
		return true
	}
	return !gradleRunsTests(args) && list.SomeAndAll(gradleTasks(args), func(task string) bool {
		return gatheringTasks.Has(task) || isTestTask(task) || task == "testClasses" || choreTasks.Has(camelWord.FindString(task))
	})
}

// gradleFiltered holds when a call names tests, or only the tasks of some projects.
func gradleFiltered(args tool.Args) bool {
	asked := list.Filter(args.Operands(gradleValued), func(task string) bool { return gradleRunsTests(tool.Args{task}) })
	return args.HasFlag("--tests") || list.SomeAndAll(asked, func(task string) bool { return strings.LastIndexByte(task, ':') > 0 })
}

// sbtCommands returns each command without its arguments: "core/testOnly" of "+core / testOnly *Cart*".
func sbtCommands(args tool.Args) []string {
	var commands []string
	for _, operand := range args.Operands("-java-home -mem -sbt-version -sbt-dir -ivy -jvm-debug") {
		for command := range strings.SplitSeq(strings.ReplaceAll(operand, " / ", "/"), ";") {
			fields := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return strings.Trim(word, "+^~0123456789.x!") == "" })
			if len(fields) > 0 {
				commands = append(commands, strings.TrimLeft(fields[0], "+^~"))
			}
		}
	}
	return commands
}

func sbtTaskName(command string) string { return command[strings.LastIndexAny(command, "/:")+1:] }

func isSbtTest(command string) bool {
	name := sbtTaskName(command)
	return words.List("test-only test-quick").Has(name) || isTestTask(name)
}

func isSbtChore(command string) bool {
	const chores words.List = "clean compile update doc unidoc package publish scalafmt scalafix scalastyle header mima github project dependency"
	return chores.Has(camelWord.FindString(sbtTaskName(command)))
}

func antTargets(args tool.Args) []string {
	return args.Operands("-f -file -buildfile -lib -logfile -l -logger -propertyfile")
}

func isAntTest(target string) bool {
	parts := words.Of(target)
	return words.List("test tests junit unittest unittests").HasAny(parts) && !words.List("compile build clean init jar").HasAny(parts)
}
