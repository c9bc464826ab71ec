package read

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// shownCoverage writes each file as its name and its first lines: + ran, - did not, ? is unknown, and . has no statement.
func shownCoverage(set evidence.Set) string {
	var shown []string
	for _, report := range set.Coverage {
		if report.Fault != nil {
			return fmt.Sprintf("line %d: %s", report.Origin.Line, report.Fault.Detail)
		}
		for _, file := range report.Files {
			var marks strings.Builder
			marks.WriteString(file.Path + " ")
			for line := 1; line <= 6; line++ {
				marks.WriteString(string(".?-+"[file.At(line)]))
			}
			shown = append(shown, marks.String())
		}
	}
	return strings.Join(shown, ", ")
}

const (
	pythonHeader   = "Name   Stmts   Miss Branch BrPart  Cover   Missing\n-----\n"
	istanbulHeader = "File       | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s\n-----------|--|--|--|--|--\n"
)

var coverageSamples = map[string]struct{ text, want string }{
	"lcov with checksums and huge counts": {"TN:\nSF:a.c\nDA:1,1.2e+21,x9\nDA:2,0,x9\nDA:3,-1\nDA:0,1\nend_of_record\n", "a.c +-+..."},
	"lcov that names a file twice":        {"SF:a.c\nDA:1,0\nDA:2,1\nend_of_recordSF:a.c\nDA:1,1\nDA:2,0\nend_of_record", "a.c ++...."},
	"lcov with a bad line":                {"SF:a.c\nDA:1,1\nDA:two,1\nend_of_record\n", `line 3: "DA:two,1" does not give a line's number and count`},
	"lcov that is cut off":                {"SF:a.c\nDA:1,1\n", "line 0: it is cut off: the last file has no end_of_record"},
	"Cobertura with two classes in a file": {
		`<coverage><packages><class filename="a&amp;b.cs"><methods><method><lines><line number="1" hits="1"/></lines></method></methods>` +
			`<lines><line number="2" hits="0"/></lines></class><class filename="a&amp;b.cs"><lines><line number="3" hits="2"/></lines></class></packages></coverage>`,
		"a&b.cs .-+...",
	},
	"Cobertura that is cut off": {"<coverage><packages>\n<class filename=\"a.cs\"><lines>", "line 2: the XML is cut off inside <lines>"},
	"Cobertura without a count": {`<coverage><packages><class filename="a.cs"><line number="2"/>`, `line 1: a <line> lacks a number in its attribute "number" or "hits"`},
	"Clover of PHPUnit": {
		`<coverage generated="1"><project><file name="/a.php"><line num="1" type="method" count="0"/><line num="2" type="stmt" count="0"/></file></project></coverage>`,
		"/a.php .-....",
	},
	"JaCoCo in groups": {
		`<report><group name="core"><package name="x/y"><sourcefile name="A.java"><line nr="2" mi="1" ci="3"/></sourcefile></package></group></report>`,
		"x/y/A.java .+....",
	},
	"Istanbul before its source maps": {`{"a.ts":{"statementMap":{"0":{"start":{"line":1}}},"s":{"0":0},"inputSourceMap":{}}}`, "a.ts ??????"},
	"Istanbul with a wrapped entry":   {`{"a.js":{"data":{"statementMap":{"0":{"start":{"line":1}},"1":{"start":{"line":1}}},"s":{"0":0,"1":4}}}}`, "a.js +....."},
	"Istanbul that is cut off":        {`{"a.js":{"statementMap":{"0":`, "line 0: the JSON is cut off"},
	"SimpleCov before 0.18":           {`{"RSpec":{"coverage":{"/a.rb":[1,null,0]}},"Minitest":{"coverage":{"/a.rb":[0,null,0,2]}}}`, "/a.rb +.-+.."},
	"SimpleCov with its time first":   {`{"RSpec":{"timestamp":1,"coverage":{"/a.rb":{"lines":[1,0]}}}}`, "/a.rb +-...."},
	"SimpleCov with counts as text":   {`{"RSpec":{"coverage":{"/a.rb":["0"]}}}`, `line 0: the JSON is not a SimpleCov report: "0" is no count of a line`},
	"Istanbul in another order":       {`{"a.js":{"meta":{"seen":{}},"s":{"0":0},"statementMap":{"0":{"start":{"line":1}}}}}`, "a.js -....."},
	"coverage.py's totals first":      {`{"totals":{"num_statements":2},"files":{"a.py":{"missing_lines":[2],"executed_lines":[1]}}}`, "a.py +-...."},
	"SimpleCov's formatter":           {`{"meta":{"simplecov_version":"0.22.0"},"coverage":{"/a.rb":{"lines":["ignored",0]}},"groups":{}}`, "/a.rb .-...."},
	"Go profiles that were joined":    {"mode: set\nm/a.go:1.9,2.4 1 0\nm/a.go:5.1,5.1 0 0\nmode: set\nm/a.go:2.4,3.2 1 1\n", "m/a.go -++..."},
	"a Go profile that is cut off":    {"mode: set\nm/a.go:1.9,2.", `line 2: "m/a.go:1.9,2." is no block of a cover profile`},

	"coverage.py's branches":        {pythonHeader + "a b.py  9  3  4  2  60%   1->3, 2, 4-5, 6->exit\nTOTAL 9 3 4 2 60%\n", "a b.py +-+--+"},
	"coverage.py's rounding":        {pythonHeader + "a.py  900  1  0  0  100%   2\n", "a.py +-++++"},
	"coverage.py without its lines": {"Name  Stmts  Miss  Cover\na.py 4 1 75%\nb.py 4 4 0%\nc.py 4 0 100%\nd.py 0 0 100%\n", "a.py ??????, b.py ------, c.py ++++++, d.py ......"},
	"coverage.py's list cut short":  {pythonHeader + "a.py  9  5  0  0  44%   1-2\n", "a.py --????"},
	"Istanbul's branches":           {istanbulHeader + " a.js      | 90 | 50 | 100 | 100 | 2,4\n types.ts  | 0 | 0 | 0 | 0 |\n", "a.js ++++++, types.ts ......"},
	"Istanbul's list cut short":     {istanbulHeader + " src       | 9 | 9 | 9 | 9 |\n  a.js     | 9 | 9 | 9 | 9 | ...2,4-5\n", "src/a.js ???--?"},
	"Istanbul behind turbo's label": {
		"api:test: cache miss, executing 0123456789abcdef\napi:test: File   | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s\n" +
			"web:test: cache miss, executing 1123456789abcdef\napi:test:  a.js  | 9 | 9 | 9 | 9 | 2\n", "a.js +-++++",
	},
	"bun's table":             {"File       | % Funcs | % Lines | Uncovered Line #s\n src/a.ts  |   50.00 |   66.67 | 2-3\n", "src/a.ts +--+++"},
	"Go's percentages":        {"ok  \tm/a\t(cached)\tcoverage: 100.0% of statements\nok  \tm/b\t0.1s\tcoverage: 9.0% of statements\n\tm/c\t\tcoverage: 0.0% of statements\n", "m/a ++++++, m/b ??????, m/c ------"},
	"Go's, under -coverpkg":   {"\tm/c\t\tcoverage: 0.0% of statements\nok  \tm/a\t0.1s\tcoverage: 20.0% of statements in ./...\n", ""},
	"Go's, for each function": {"m/a.go:2:\tA\t\t0.0%\nm/a.go:4:\tB\t\t50.0%\nm/a.go:6:\tC\t\t100.0%\ntotal:\t(statements)\t50.0%\n", "m/a.go ?--??+"},
}

func TestCoverageIsRead(t *testing.T) {
	t.Parallel()
	for name, c := range coverageSamples {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			set := File(evidence.Origin{File: "input"}, strings.NewReader(text))
			if got := shownCoverage(set); got != c.want || len(set.Problems) > 0 {
				t.Errorf("%s: got %q with the problems %v, want %q", name, got, set.Problems, c.want)
			}
		}
	}
}

func TestAReportOfNoFilesIsNotBroken(t *testing.T) {
	t.Parallel()
	if set := File(evidence.Origin{File: "coverage-final.json"}, strings.NewReader("{}\n")); len(set.Coverage)+len(set.Problems) > 0 {
		t.Errorf("got %+v", set)
	}
}

func TestALargeReportKeepsTheChangedFiles(t *testing.T) {
	t.Parallel()
	const files = 3000
	for name, c := range map[string]struct{ start, file, between, end string }{
		"lcov":      {"", "SF:src/f%d.js\nDA:2,0\nend_of_record\n", "", ""},
		"Cobertura": {"<coverage><packages>", `<class filename="src/f%d.js"><lines><line number="2" hits="0"/></lines></class >`, "", "</packages></coverage>"},
		"Istanbul":  {"{", `"src/f%d.js":{"statementMap":{"0":{"start":{"line":2}}},"s":{"0":0}}`, ",", "}"},
	} {
		var entries []string
		for i := range files {
			entries = append(entries, fmt.Sprintf(c.file, i))
		}
		text := c.start + strings.Join(entries, c.between) + c.end
		set := Scope{Changed: []string{"web/src/f2900.js"}}.File(evidence.Origin{}, strings.NewReader(text))
		if kept := len(set.Coverage[0].Files); kept > files/2 || !strings.HasSuffix(shownCoverage(set), "src/f2900.js .-....") {
			t.Errorf("%s: kept %d files, and not the changed one last: %.100s", name, kept, shownCoverage(set))
		}
	}
}

// Whatever is sniffed, each format must bear any input.
func FuzzCoverage(f *testing.F) {
	for _, sample := range coverageSamples {
		f.Add(sample.text)
	}
	recorded, _ := filepath.Glob("../testkit/e2e/testdata/coverage/*/*.*")
	for _, path := range recorded {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(content))
	}
	f.Fuzz(func(t *testing.T, text string) {
		reports := Log(evidence.Origin{}, strings.NewReader(text)).Coverage
		for _, format := range catalog.All.Coverage.Reports {
			format.Sniff([]byte(text))
			reports = append(reports, format.Read(evidence.Origin{}, strings.NewReader(text), coverage.Wanted{}))
		}
		for _, report := range reports {
			if report.Fault != nil && (report.Fault.Detail == "" || len(report.Files) > 0) {
				t.Errorf("a bad report must say why, and tell of no file: %+v", report)
			}
		}
		for _, measured := range catalog.All.Coverage.Languages {
			if measured.Statements != nil {
				measured.Statements([]byte(text))
			}
		}
	})
}
