// Package common knows the tools that belong to no language: the shell's
// utilities, make and its like, containers, and what lints or deploys anything.
package common

import (
	"bytes"
	"unicode"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds those tools.
var Ecosystem = tool.Ecosystem{
	Programs: []*tool.Program{
		{Names: "make just task mise pixi", Targets: tool.Targets},
		{Names: "terraform", Chore: tool.Subcommand("init fmt validate plan apply")},
		{Names: "helm", Chore: tool.Subcommand("lint template upgrade install repo")},
		{Names: "docker", Chore: tool.Subcommand("login push pull tag")},
		// These start whatever they are told to, which can be the tests.
		{Names: "firebase netlify", Chore: unless("emulators:exec dev:exec")},
		{Names: "gcloud flyctl", Chore: unless("ssh builds test")},
		{Names: "brew", Chore: unless("test test-bot")},
	},
	Chores: "apt apt-get apk choco markdownlint markdownlint-cli2 cspell codespell typos pre-commit actionlint zizmor " +
		"shellcheck hadolint yamllint lychee vale buf trivy snyk semgrep gitleaks osv-scanner tflint coveralls " +
		"vercel wrangler aws az kubectl hugo codecov",
	Wrappers: []tool.Wrapper{
		{Words: "env", Valued: "-u -C"},
		{Words: "time"},
		{Words: "exec"},
		{Words: "nohup"},
		{Words: "nice", Valued: "-n"},
		{Words: "sudo", Valued: "-u -g"},
		{Words: "timeout", Valued: "-k -s", Operands: 1},
		{Words: "xvfb-run", Valued: "-s -n -e --server-args"},
		{Words: "docker run", Valued: dockerValued, Operands: 1},
		{Words: "docker exec", Valued: dockerValued, Operands: 1},
		{Words: "docker compose run", Valued: dockerValued, Operands: 1},
		{Words: "docker compose exec", Valued: dockerValued, Operands: 1},
		{Words: "docker-compose run", Valued: dockerValued, Operands: 1},
		{Words: "docker-compose exec", Valued: dockerValued, Operands: 1},
		{Words: "greenproof run", Valued: "--evidence"},
	},
	Linters: []junit.Linter{isLint},
	Marks: []func(output.Tools) output.Marks{func(output.Tools) output.Marks {
		return output.Marks{Prefixes: []output.Prefix{
			{Shape: output.Barred, Announces: isComposeReplica},
			// BuildKit
			{Shape: output.Numbered, Announces: func(_, _ []byte) bool { return true }},
		}}
	}},

	Files:      tool.Files{Sources: ".sh .sql .proto", Scripts: ".bash .zsh .bats .ps1 .cmd .bat", Archives: ".docx .xlsx .pptx"},
	Strictness: strictness,
	Settings: tool.Settings{
		Commands:   `Makefile|.*test.*\.sh`,
		Linters:    `\.?(?:cspell|codecov|markdownlint|yamllint|readthedocs|mergify|pre-commit-config)\.(?:json[c5]?|ya?ml|toml|ini)`,
		OtherTools: `^\s*#|lint|rsync|\btar\b`,
	},
	Names: tool.Names{
		Tests: "test tests spec specs e2e unit integration", Chores: tool.UsualChores,
		ChoreActions: "checkout setup install toolchain cache artifact upload download login auth credentials token harden filter changed " +
			"metadata label labeler labels title semantic conventional commitlint changelog cla dco assign stale comment notify slack " +
			"lint linter actionlint reviewdog shellcheck hadolint markdownlint typos codespell spell format zizmor codeql scorecard " +
			"review trivy gitleaks semgrep codecov deploy deployment preview pages vercel netlify wrangler cloudflare release drafter " +
			"audit autofix automerge wait await gatekeeper allcheckspassed alls",
		Reviewers: "review reviews reviewer codereviewer reviewdog danger danger-js claude claude-code codex gemini gemini-cli copilot " +
			"cursor-agent coderabbit pr-agent sourcery greptile openhands opencode aider chatgpt ai-inference",
		Builds: "dist build builds bin binary binaries bundle image docker release site pages docs cache " +
			"screenshot screenshots video videos trace traces dockerbuild exe dmg deb",
	},
	Prose: tool.Prose{Tools: "make|just"},
	Sandbox: tool.Sandbox{
		Pointers:   `/(?:bin|Scripts)/[^/]+|/\.env[^/]*`,
		AbsentCode: `: (?:command )?not found$|No rule to make target`,
	},
	Outlook:  outlook,
	Coverage: measuring,
}

// unless holds when none of these words is among the arguments.
func unless(subcommands words.List) func(tool.Args) bool {
	return func(args tool.Args) bool { return !subcommands.HasAny(args) }
}

const dockerValued = "-e --env --env-file -v --volume -w --workdir -u --user -p --name --network --platform --entrypoint --mount"

// isComposeReplica reports whether the name ends as "api-1" does.
func isComposeReplica(name, _ []byte) bool {
	service := bytes.TrimRight(name, "0123456789")
	n := len(service)
	return n < len(name) && n > 1 && bytes.ContainsAny(service[n-1:], "-_") && unicode.IsLower(rune(service[n-2]))
}
