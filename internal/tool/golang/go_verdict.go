package golang

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/read/console"
)

// goVerdict is the line that go test prints for a package.
type goVerdict struct {
	at   console.Place
	path string
	// unbuilt is "build failed" or "setup failed".
	unbuilt                               string
	failed, cached, noFiles, noneSelected bool
}

// parseGoVerdict reads "ok  \tpath\t0.01s", "FAIL\tpath [build failed]" and
// "?   \tpath\t[no test files]". A terminal may have turned the tabs into spaces.
func parseGoVerdict(text []byte) (goVerdict, bool) {
	if !bytes.HasPrefix(text, []byte("ok  ")) && !bytes.HasPrefix(text, []byte("FAIL\t")) && !bytes.HasPrefix(text, []byte("FAIL  ")) && !bytes.HasPrefix(text, []byte("?   ")) {
		return goVerdict{}, false
	}
	word, rest := cutField(string(text))
	path, rest := cutField(rest)
	first, _ := cutField(rest)
	verdict := goVerdict{path: console.Keep(path), failed: word == "FAIL"}
	switch {
	case word == "?":
		verdict.noFiles = true
		return verdict, rest == "[no test files]"
	case rest == "[build failed]" || rest == "[setup failed]":
		verdict.unbuilt = console.Keep(strings.Trim(rest, "[]"))
		return verdict, verdict.failed
	}
	verdict.cached, verdict.noneSelected = first == "(cached)", strings.HasSuffix(rest, "[no tests to run]")
	whole, decimals, _ := strings.Cut(first, ".")
	_, unit, _ := console.CutNumber(decimals)
	timed := strings.Trim(whole, "0123456789") == "" && unit == "s" && (len(decimals) == len("001s") || bytes.IndexByte(text, '\t') >= 0)
	return verdict, verdict.cached || timed
}

// cutField splits text at its first run of spaces and tabs.
func cutField(text string) (field, rest string) {
	end := 0
	for end < len(text) && text[end] > ' ' {
		end++
	}
	next := end
	for next < len(text) && text[next] <= ' ' {
		next++
	}
	return text[:end], text[next:]
}
