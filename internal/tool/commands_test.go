package tool_test

import (
	"path"
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func TestCommandsOfDotnetRubyPHPAndElixir(t *testing.T) {
	t.Parallel()
	for want, lines := range map[string][]string{
		"tests": {
			"dotnet test", "dotnet test Shop.sln -c Release --no-build --verbosity normal", "dotnet test --solution Shop.slnx", "dotnet test backend",
			`dotnet test --logger "trx;LogFileName=a.trx" --results-directory TestResults /p:CollectCoverage=true`, "dotnet test -- RunConfiguration.X=1",
			"bundle exec rspec", "bin/rspec --format documentation", "bundle exec rake test TESTOPTS=-v", "bundle exec rake spec", "bin/rails test",
			"bin/rails db:test:prepare test test:system", "bundle exec cucumber -p ci", "bundle exec parallel_rspec -n 2 spec/",
			"vendor/bin/phpunit -c phpunit.xml --coverage-clover c.xml", "php -d memory_limit=-1 vendor/bin/phpunit tests", "php bin/phpunit",
			"./vendor/bin/pest --parallel --processes 4", "php artisan test", "composer test", "composer run-script test", "composer run phpunit",
			"mix test", "mix test --include slow --max-cases 2", "mix coveralls.github", "mix do deps.get + test", "mix do compile, test",
		},
		"some tests": {
			"dotnet test --filter Category=Unit", "dotnet test tests/Shop.Tests", "dotnet test tests/Shop.Tests/Shop.Tests.csproj", "dotnet test -- --filter-class A",
			"dotnet run --project tests/Shop.Tests", "rspec spec/models", "rake test TEST=test/a_test.rb", `rake test TESTOPTS="-n /cart/"`,
			"bin/rails test test/models/a_test.rb:5", "bin/rails test:system", "cucumber --tags @fast", "parallel_rspec --only-group 2",
			"phpunit --filter testAdds", "phpunit --testsuite=unit", "pest tests/Unit", "php artisan test --filter Cart", "composer test -- --filter Cart",
			"mix test test/cart_test.exs:4", "mix test --only slow", "mix test --failed",
		},
		"chore": {
			"dotnet format --verify-no-changes", "dotnet build tests/Shop.Tests", "dotnet restore", "dotnet tool restore", "dotnet test --list-tests", "dotnet --info",
			"bundle exec rubocop", "bin/brakeman", "bundle install", "bin/rails db:test:prepare", "bundle exec rake rubocop", "rails assets:precompile",
			"vendor/bin/phpstan analyse tests", "php vendor/bin/php-cs-fixer fix", "composer install", "composer validate --strict", "composer phpstan",
			"php artisan migrate", "phpunit --version", "mix format --check-formatted", "mix deps.get", "mix do deps.get, compile", "mix credo --strict",
		},
		"unknown": {"dotnet run --project build", "dotnet build -t:VSTest", "dotnet cake", "bundle exec rake", "composer ci", "php script.php", "mix ci"},
	} {
		for _, line := range lines {
			command, got := purpose.Parse(line, "").Commands[0], "unknown"
			if command.IsChore() {
				got = "chore"
			} else if command.RunsTests() {
				got = map[bool]string{false: "tests", true: "some tests"}[command.Filtered()]
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", line, got, want)
			}
		}
	}
}

func TestTestFilesOfDotnetRubyPHPAndElixir(t *testing.T) {
	t.Parallel()
	for want, files := range map[bool][]string{
		true: {
			"tests/Shop.Tests/CartTests.cs", "ShopTests/UnitTest1.cs", "src/Shop.Specs/CartSpecs.Totals.cs", "test/Shop/CartFacts.fs", "Shop.Tests/Issue12.cs",
			"spec/models/cart_spec.rb", "spec/lib/cart_spec.rb", "engines/shop/test/test_cart.rb", "test/helpers/cart_helper_test.rb",
			"tests/Unit/CartTest.php", "src/Cart/Tests/CartTest.php", "apps/api/test/cart_test.exs",
		},
		false: {
			"src/Shop/SplitTest.cs", "src/Contest/EntryTest.cs", "src/Shop.Testing/TestHost.cs", "tests/Shop.Tests/TestHelpers.cs",
			"test/Shop.TestUtils/DbFixture.cs",
			"app/models/blood_test.rb", "test/test_helper.rb", "spec/spec_helper.rb", "lib/rack/test/cookie_test.rb",
			"app/Models/BloodTest.php", "tests/TestCase.php", "test/test_helper.exs",
		},
	} {
		for _, file := range files {
			if catalog.IsTestFile(file) != want {
				t.Errorf("%s: want %v", file, want)
			}
		}
	}
}

func TestPastedTotalsAreClaims(t *testing.T) {
	t.Parallel()
	for line, failed := range map[string]int{
		"Tests: 8, Assertions: 7, Errors: 1, Failures: 1, Skipped: 2, Deprecations: 2.": 2,
		"Tests:    1 failed, 1 risky, 2 skipped, 4 passed (6 assertions)":               1,
		"Test summary: total: 6, failed: 0, succeeded: 4, skipped: 2, duration: 2.8s":   0,
		"1 doctest, 5 tests, 0 failures, 1 excluded, 2 skipped":                         0,
	} {
		found := claims.Extract("```\n" + line + "\n```")
		if len(found) != 1 || found[0].Failed == nil || found[0].Skipped == nil || *found[0].Failed != failed || *found[0].Skipped != 2 {
			t.Errorf("%s: got %+v", line, found)
		}
	}
}

func TestASourceThatLacksAPieceIsStillRead(t *testing.T) {
	t.Parallel()
	files := samples(t)
	for i := 0; i < len(files); i += 2 {
		name, src := files[i].Name, files[i].Data
		if !words.List(".rb .php .cs").Has(path.Ext(name)) {
			continue
		}
		for at := range src {
			for _, broken := range [][]byte{src[:at], src[at:], slices.Concat(src[:at], src[at+1:])} {
				for _, test := range catalog.Parse(name, broken).Tests {
					if test.Span.Start < 1 || test.Span.End < test.Span.Start {
						t.Fatalf("%s, broken at byte %d: %+v", name, at, test)
					}
				}
			}
		}
	}
}
