package runner

import (
	"bytes"
	"strings"
)

// goVerdict is the line that go test prints for a package.
type goVerdict struct {
	at   place
	path string
	// unbuilt is "build failed" or "setup failed".
	unbuilt                               string
	failed, cached, noFiles, noneSelected bool
}

// parseGoVerdict reads "ok  \tpath\t0.01s", "FAIL\tpath [build failed]" and
// "?   \tpath\t[no test files]". A terminal may have turned the tabs into spaces.
func parseGoVerdict(text []byte) (goVerdict, bool) {
	if !hasPrefix(text, "ok  ") && !hasPrefix(text, "FAIL\t") && !hasPrefix(text, "FAIL  ") && !hasPrefix(text, "?   ") {
		return goVerdict{}, false
	}
	fields := strings.Fields(string(text))
	if len(fields) < 3 {
		return goVerdict{}, false
	}
	verdict := goVerdict{path: keep(fields[1]), failed: fields[0] == "FAIL"}
	rest := strings.Join(fields[2:], " ")
	switch {
	case fields[0] == "?":
		verdict.noFiles = true
		return verdict, rest == "[no test files]"
	case rest == "[build failed]" || rest == "[setup failed]":
		verdict.unbuilt = keep(strings.Trim(rest, "[]"))
		return verdict, verdict.failed
	}
	verdict.cached, verdict.noneSelected = fields[2] == "(cached)", strings.HasSuffix(rest, "[no tests to run]")
	whole, decimals, _ := strings.Cut(fields[2], ".")
	_, unit, _ := cutNumber(decimals)
	timed := strings.Trim(whole, "0123456789") == "" && unit == "s" && (len(decimals) == len("001s") || bytes.IndexByte(text, '\t') >= 0)
	return verdict, verdict.cached || timed
}
