package tool_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func TestCommandsOfNativeSwiftAndDart(t *testing.T) {
	t.Parallel()
	for want, lines := range map[string][]string{
		"all": {
			"ctest --test-dir build -C Release -j 4 --output-on-failure", "ctest --preset ci -T Test", "cmake --build build --target test",
			"cmake -E chdir build ctest", "ninja -C build check", "meson test -C build", "bazel --output_base /tmp/o test --config ci //...",
			"bazelisk coverage ...", "./build/unit_tests --gtest_brief=1",
			"swift test --parallel -c release --skip-build", "xcrun swift test", "bundle exec fastlane ios test",
			"xcodebuild clean test -scheme App -destination 'platform=iOS Simulator,name=iPhone 16'", "xcodebuild -xctestrun a.xctestrun test-without-building",
			"dart test -p chrome -r github", "dart run test test/", "fvm flutter test --coverage", "dart pub run build_runner test", "melos run test",
		},
		"some": {
			"ctest -R Calc", "ctest -LE slow", "ctest --rerun-failed", "meson test -C build --suite unit", "meson test parser",
			"bazel test //calc/...", "bazel test -- //... -//slow/...", "bazel test //... --test_filter=Calc.*", "./build/unit_tests --gtest_filter=Calc.*",
			"swift test --filter CalcTests", "swift test --skip Slow", "xcodebuild test -scheme App -only-testing:AppTests/CartTests",
			"dart test test/cart_test.dart", "flutter test --plain-name adds", "flutter test integration_test", "dart test -x slow",
		},
		"chore": {
			"cmake -S . -B build -DBUILD_TESTING=ON", "cmake --build build -j 4", "cmake --build build --target install", "ninja -C build", "ctest -N",
			"ctest -T Coverage", "meson setup build", "bazel build //test/...", "bazel query 'tests(//...)'", "clang-tidy -p build test/a.cc",
			"swift build --build-tests", "swift test list", "swift test --show-codecov-path", "swiftlint --strict", "pod install",
			"xcodebuild build-for-testing -scheme test", "dart analyze test", "dart format test", "flutter pub add test", "flutter build apk",
		},
		"unknown": {
			"cmake --build build --target unit_tests", "cmake --workflow --preset ci", "cmake -P ci.cmake", "ninja coverage", "bazel run //tools:gen",
			"xcodebuild clean $ACTION -scheme App", "swift run", "dart run tool/ci.dart",
		},
	} {
		for _, line := range lines {
			command := purpose.Parse(line, "").Commands[0]
			got := map[purpose.Kind]string{purpose.Tests: "all", purpose.Chore: "chore", purpose.UnknownScript: "unknown"}[command.Kind]
			if command.RunsTests() && command.Filtered() {
				got = "some"
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", line, got, want)
			}
		}
	}
	if index, total := purpose.CommandOf("flutter", "test", "--total-shards=3", "--shard-index", "0").Shard(); index != 1 || total != 3 {
		t.Errorf("the first of three shards is %d of %d", index, total)
	}
}

func TestPackagesOfNativeSwiftAndDart(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		tree change.MapTree
		// want gives each file's package, and the command that tests it if it has tests.
		want map[string]string
	}{
		"CMake": {
			change.MapTree{"CMakeLists.txt": "project(calc CXX)", "src/CMakeLists.txt": "", "tests/CMakeLists.txt": "", "tests/calc_test.cc": ""},
			map[string]string{"src/calc.cc": "calc: ctest --test-dir build", "include/calc.h": "calc: ctest --test-dir build"},
		},
		"tests that only the build tells": {
			change.MapTree{"lib/meson.build": "project('zip', 'c')\ntest('a', a)", "lib/test/inflate.c": ""},
			map[string]string{"lib/zip.c": "zip: meson test -C lib/build"},
		},
		"Bazel": {change.MapTree{"MODULE.bazel": "", "calc/calc_test.cc": ""}, map[string]string{"calc/calc.cc": ".: bazel test //..."}},
		"an extension of a Python package": {
			change.MapTree{
				"pyproject.toml": "[project]\nname = 'fast'", "tests/test_a.py": "", "CMakeLists.txt": "project(ext)",
				"third_party/zip/test/zip_test.c": "", "cmake/test_atomic.c": "",
			},
			map[string]string{"src/ext.cpp": "fast"},
		},
		"Swift packages in an app": {
			change.MapTree{
				"Shop.xcodeproj/project.pbxproj": "", "ShopTests/CartTests.m": "", "Kit/Package.swift": `Package(name: "Kit", targets: [.testTarget(name: "T")])`,
				"Icons/Package.swift": "Package(\n  name: \"Icons\") // no testTarget",
			},
			map[string]string{
				"Shop/Cart.swift": "Shop: xcodebuild test -project Shop.xcodeproj -scheme Shop", "Kit/Sources/a.swift": "Kit: swift test --package-path Kit",
				"Icons/Sources/a.swift": "Icons",
			},
		},
		"Flutter": {
			change.MapTree{
				"pubspec.yaml": "name: shop\ndependencies:\n  flutter:\n    sdk: flutter", "test/cart_test.dart": "", "linux/CMakeLists.txt": "",
				"ios/Runner.xcodeproj/project.pbxproj": "", "ios/RunnerTests/RunnerTests.swift": "",
				"pkgs/tax/pubspec.yaml": "name: tax", "pkgs/tax/test/tax_test.dart": "", "pkgs/ui/pubspec.yaml": "name: ui", "pkgs/ui/integration_test/a_test.dart": "",
			},
			map[string]string{
				"lib/cart.dart": "shop: flutter test", "ios/Runner/AppDelegate.swift": "", "linux/main.cc": "shop: flutter test",
				"pkgs/tax/lib/tax.dart": "tax: sh -c cd pkgs/tax && dart test", "pkgs/ui/lib/ui.dart": "ui",
			},
		},
	} {
		w, err := workspace.Load(t.Context(), c.tree, slices.Collect(maps.Keys(c.want)))
		for file, want := range c.want {
			p := w.Owner(file)
			if err != nil {
				t.Fatal(err)
			}
			if p == nil {
				wantEqual(t, name+", "+file, want, "")
				continue
			}
			got := p.Title()
			if p.Tests == tool.HasTests && p.Language != catalog.LanguageOf("a.py") {
				got += ": " + strings.Join(p.Language.Packaging.TestCommand([]*tool.Package{p}), " ")
			}
			wantEqual(t, name+", "+file, want, got)
		}
	}
}

func TestLayoutThatIsCodeInC(t *testing.T) {
	t.Parallel()
	same := func(a, b string) bool { return catalog.LanguageOf("a.c").Grammar.SameCode([]byte(a), []byte(b)) }
	wantEqual(t, "a comment and an indent", true, same("#define A 1\nif (a) b();", "#define A  1 // one\n\nif (a)\n  b();"))
	wantEqual(t, "a semicolon", false, same("if (a) b();", "if (a); b();"))
	wantEqual(t, "a character for a string", false, same(`f("a");`, `f('a');`))
	wantEqual(t, "the end of a macro", false, same("#define A\nb();", "#define A b();"))
}
