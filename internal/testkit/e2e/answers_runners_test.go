package e2e

import (
	"testing"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestOraclesOfDotnetRubyPHPAndElixir(t *testing.T) {
	t.Parallel()
	csharp := project{fakehub.Files{
		"Api/Api.csproj": "", "Api/Cart.cs": "", "Api.Tests/Api.Tests.csproj": "", "Core.Tests/Core.Tests.csproj": "",
		"Api.Tests/CartTests.cs": "class CartTests {\n" + sourceOf("[Fact] void %s() => Assert.True(Ok());\n", "Adds", "Stores", "Rounds", "Absent") + "}",
	}, "Api/Cart.cs", "Api.Tests/CartTests.cs::Adds"}.under("dotnet test -v normal", "dotnet/normal")
	ruby := project{fakehub.Files{
		"Gemfile": "", "lib/calc.rb": "", "test/calc_test.rb": "class CalcTest < Minitest::Test\n" + sourceOf("  def %s = assert(ok)\n", "test_adds", "test_absent") + "end\n",
		"test/cart_test.rb": "describe Cart do\n  it('sums its lines') { assert ok }\nend\n",
	}, "lib/calc.rb", "test/calc_test.rb::test_adds"}.under("rake test", "minitest/spec-reporter-junit")
	php := project{fakehub.Files{
		"composer.json": "{}", "src/Calc.php": "",
		"tests/Green/CalcTest.php": "<?php class CalcTest {\nfunction testAdds() {}\nfunction testIsPositive($n) {}\n}",
		"tests/Skips/DbTest.php":   "<?php class DbTest { function testInserts() {} }",
	}, "src/Calc.php", "tests/Green/CalcTest.php::testAdds"}.under("php artisan test", "pest/skips")
	elixir := project{
		fakehub.Files{"mix.exs": "", "lib/calc.ex": "", "test/calc_test.exs": `test "adds" do`},
		"lib/calc.ex", "test/calc_test.exs",
	}.under("mix test", "exunit/all-pass")
	judgePulls(t, map[string]agentPull{
		"a C# test":             {on: csharp, says: "`dotnet test`: 4 passed, 1 skipped"},
		"a skipped C# test":     {on: csharp, oracle: "`Api.Tests.CartTests.Stores`", finding: "oracle-not-run block", words: "skipped"},
		"an absent C# test":     {on: csharp, oracle: "`Api.Tests/CartTests.cs::Absent`", finding: "oracle-not-run block", words: "did not run"},
		"a wrong count":         {on: csharp, says: "`dotnet test`: 40 passed", finding: "claim-contradicted block"},
		"a Minitest method":     {on: ruby},
		"a Minitest spec":       {on: ruby, oracle: "`test/cart_test.rb > Cart > sums its lines`"},
		"an absent Ruby test":   {on: ruby, oracle: "`test/calc_test.rb::test_absent`", finding: "oracle-not-run block", words: "did not run"},
		"a method as a phrase":  {on: php},
		"a method with data":    {on: php, oracle: "`tests/Green/CalcTest.php::testIsPositive`"},
		"a skipped PHP test":    {on: php, oracle: "`tests/Skips/DbTest.php::testInserts`", finding: "oracle-not-run block", words: "DATABASE_URL"},
		"ExUnit names no tests": {on: elixir, says: "`mix test`: 5 tests, 0 failures", finding: "oracle-not-run warn"},
	})
}
