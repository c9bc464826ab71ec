package e2e

import (
	"maps"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func (p project) changing(file string, more fakehub.Files) project {
	p.changed, p.files = file, maps.Clone(p.files)
	maps.Copy(p.files, more)
	return p
}

func TestChangesAndOraclesInNativeSwiftAndDart(t *testing.T) {
	t.Parallel()
	cmake := project{changed: "src/calc.cc", files: fakehub.Files{
		"CMakeLists.txt":     "project(calc)\n",
		"tests/calc_test.cc": sourceOf("TEST(Calc, %s) {}\n", "Adds", "Zero", "Unbuilt") + "TEST(Db, Inserts) { GTEST_SKIP(); }\nTEST_P(Sizes, Fit) {}\n",
		"tests/text_test.cc": sourceOf("TEST_CASE(%q) {}\n", "connects", "inserts a row"),
	}}
	python := fakehub.Files{"tools/pyproject.toml": "[project]\nname = \"tools\"\n", "tools/test_api.py": pyTests("test_api_0")}
	bazel := project{changed: "calc/calc.cc", files: fakehub.Files{"MODULE.bazel": "", "calc/calc_test.cc": "TEST(Calc, Adds) {}\n"}}
	swift := project{changed: "Sources/Calc/Calc.swift", files: fakehub.Files{
		"Package.swift":                   `let package = Package(name: "Calc", targets: [.testTarget(name: "CalcTests")])`,
		"Tests/CalcTests/CalcTests.swift": "class CalcTests: XCTestCase {\n  func testAdds() {}\n  func testUnbuilt() {}\n}\nclass StoreTests: XCTestCase { func testInserts() {} }\n",
		"Tests/CalcTests/TextTests.swift": "@Test(\"Trims a line\") func trims() {}\n@Test(arguments: [1]) func fits(size: Int) {}\n",
	}}
	xcode := project{changed: "ios/Shop/Cart.swift", files: fakehub.Files{
		"ios/Shop.xcodeproj/project.pbxproj": "", "ios/ShopTests/CartTests.swift": "class CartTests: XCTestCase { func testAdds() {} }\n",
	}}
	dart := project{changed: "lib/cart.dart", files: fakehub.Files{
		"pubspec.yaml":         "name: shop\n",
		"test/cart_test.dart":  "void main() { group('Cart', () {\n" + sourceOf("test('%s', () {});\n", "adds an item", "rounds a total", "connects") + "}); }\n",
		"test/store_test.dart": "void main() {\n" + sourceOf("test('%s', () {});\n", "inserts a row", "drops a table", "searches") + "}\n",
	}}
	tax := fakehub.Files{"tax/pubspec.yaml": "name: tax\n", "tax/test/tax_test.dart": "void main() { test('adds tax', () {}); }\n"}
	const unseen = "was not seen to run"
	for name, c := range map[string]struct {
		on            scene
		row           report.PackageStatus
		oracle, proof string
	}{
		"GoogleTest":                {cmake.under("./build/calc_test", "googletest/all-pass"), report.PackageRan, "tests/calc_test.cc::Calc.Adds", "passed"},
		"a test that is not built":  {cmake.under("./build/calc_test", "googletest/all-pass"), report.PackageRan, "tests/calc_test.cc::Unbuilt", "did not run"},
		"a test by its name alone":  {cmake.under("./build/calc_test", "googletest/skips"), report.PackageRan, "Db.Inserts", "was skipped"},
		"XCTest by its filter":      {swift.under("swift test", "swift-test/skips"), report.PackageRan, "StoreTests/testInserts", "was skipped"},
		"a test with parameters":    {cmake.under("./build/calc_test", "googletest/fail"), report.PackageRan, "tests/calc_test.cc::Fit", "failed"},
		"Catch2 names no passes":    {cmake.under("./build/text_test", "catch2/pass"), report.PackageRan, "tests/text_test.cc::connects", unseen},
		"CTest names programs":      {cmake.under("cd build && ctest", "ctest/all-pass"), report.PackageRan, "tests/calc_test.cc::Zero", unseen},
		"CTest shows their tests":   {cmake.under("ctest --test-dir build -V", "ctest/gtest-verbose"), report.PackageRan, "tests/calc_test.cc::Zero", "passed"},
		"C++ beside Python":         {cmake.changing("src/calc.cc", python).under("ctest", "ctest/all-pass"), report.PackageRan, "tests/calc_test.cc", unseen},
		"only Python ran":           {cmake.changing("src/calc.cc", python).under("pytest tools", "pytest/default"), report.PackageNeverStarted, "tests/calc_test.cc", "did not run"},
		"only C++ ran":              {cmake.changing("tools/api.py", python).under("ctest", "ctest/all-pass"), report.PackageNeverStarted, "tests/calc_test.cc", unseen},
		"Bazel":                     {bazel.under("bazel test //...", "bazel/all-pass"), report.PackageRan, "calc/calc_test.cc::Adds", unseen},
		"Bazel's cache":             {bazel.under("bazel test //...", "bazel/cached"), report.PackageCached, "calc/calc_test.cc::Adds", unseen},
		"Bazel names no target":     {bazel.under("bazel test //... --test_summary=terse", "bazel/terse"), report.PackageRan, "calc/calc_test.cc", unseen},
		"XCTest":                    {swift.under("swift test", "swift-test/skips"), report.PackageRan, "Tests/CalcTests/CalcTests.swift::testAdds", "passed"},
		"XCTest that did not run":   {swift.under("swift test", "swift-test/skips"), report.PackageRan, "Tests/CalcTests/CalcTests.swift::testUnbuilt", "did not run"},
		"XCTest in parallel":        {swift.under("swift test --parallel", "swift-test/parallel"), report.PackageRan, "Tests/CalcTests/CalcTests.swift::testAdds", unseen},
		"a display name":            {swift.under("swift test", "swift-test/skips"), report.PackageRan, "Tests/CalcTests/TextTests.swift::trims", "passed"},
		"a function with arguments": {swift.under("swift test", "swift-test/skips"), report.PackageRan, "Tests/CalcTests/TextTests.swift::fits", "passed"},
		"an Xcode project":          {xcode.under("xcodebuild test -project ios/Shop.xcodeproj", "xcodebuild/parallel"), report.PackageRan, "ios/ShopTests/CartTests.swift::testAdds", "passed"},
		"xcpretty":                  {xcode.under("xcodebuild test | xcpretty", "xcpretty/bundles"), report.PackageRan, "ios/ShopTests/CartTests.swift", "passed"},
		"Dart":                      {dart.under("dart test", "dart-test/github"), report.PackageRan, "test/cart_test.dart > Cart > connects", "passed"},
		"a skip in Dart":            {dart.under("dart test", "dart-test/expanded-skips"), report.PackageRan, "test/store_test.dart > inserts a row", "was skipped"},
		"a skip without a name":     {dart.under("dart test", "dart-test/expanded-skips"), report.PackageRan, "test/store_test.dart > drops a table", "did not run"},
		"another Dart package":      {dart.changing("tax/lib/tax.dart", tax).under("dart test", "dart-test/github"), report.PackageNeverStarted, "tax/test/tax_test.dart", "did not run"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := c.on.open(t, agentPull{oracle: "`" + c.oracle + "`"}.body()).check(t).report(t)
			if len(r.Packages) != 1 || r.Packages[0].Status != c.row {
				t.Errorf("want one package that is %q, got %+v", c.row, r.Packages)
			}
			if !strings.HasPrefix(r.Answers.Proof, c.proof) {
				t.Errorf("want the proof %q, got %q", c.proof, r.Answers.Proof)
			}
		})
	}
}
